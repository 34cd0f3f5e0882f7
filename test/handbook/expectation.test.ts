import { join } from "node:path";
import { expect, test } from "vitest";
import { expectByRule } from "../../src/handbook/expectation.js";
import { readRule } from "../../src/handbook/read/index.js";
import { readParagraph } from "../../src/handbook/read/read-paragraph.js";
import { ruleOf } from "../../src/handbook/read/rule-of.js";
import { namedConstructs, REFERENCE_RULE, sentenceAbout } from "../../src/handbook/rule.js";
import { withFrames } from "../../src/rtk/frames.js";
import { loadClassifier } from "../../src/shell/classify.js";
import { folder, release } from "../support/index.js";
import { LINE, PIPES } from "./support.js";

async function expected(rule, command, version = "0.50.0") {
  const [rtk, classify] = await Promise.all([release(version), loadClassifier()]);
  const voice = (parsed, frames) => expectByRule(rule, parsed, frames);
  const [answer] = await withFrames([classify(command)], voice, rtk.control, (texts) =>
    Promise.all(texts.map(rtk.hook)),
  );
  return answer.text ?? answer.kind;
}

test.each([
  ["git status\necho $(date)", "unchanged"],
  ["git status && ls > f", "unchanged"],
  ["git status && echo '$(x)' 2>&1 >/dev/null", "rtk git status && echo '$(x)' 2>&1 >/dev/null"],
  ["git status; sort < f", "rtk git status; sort < f"],
  ["for f in a; do git status; done", "for f in a; do rtk git status; done"],
  ["git diff | cat | head -n 5", "rtk git diff | cat | head -n 5"],
  ["cargo build | tail", "rtk cargo build | tail"],
  ["docker ps | head", "unchanged"],
  ["gh pr view 1 | head", "unchanged"],
  ["git diff | wc -l", "unchanged"],
  ["git log | grep fix | sort", "unchanged"],
  ["git log | xargs grep fix", "unchanged"],
  ["git log | grep fix", "git log | rtk grep fix"],
  ["git diff | head | wc", "unsure"],
  ["git diff | tail -f", "unsure"],
  ["echo a | tail -f", "unchanged"],
  ["git log | grep -f patterns", "unsure"],
  ["git diff | /usr/bin/head", "unsure"],
  ["git diff | timeout 5 head", "unsure"],
  ["git status &&", "unsure"],
])("by the reference rule, %j is expected to be %j", async (command, text) => {
  expect(await expected(REFERENCE_RULE, command)).toBe(text);
});

test("git is a supported producer even where RTK rewrites none", async () => {
  expect(await expected(REFERENCE_RULE, "git diff | head", "0.45.0")).toBe("rtk git diff | head");
  expect(await expected(REFERENCE_RULE, "cargo build | head", "0.45.0")).toBe("unchanged");
});

test.each([
  ["A producer feeding sed is rewritten.", "git diff | sed 1d", "rtk git diff | sed 1d"],
  ["A producer feeding sed is rewritten.", "git diff | head", "unchanged"],
  ["In a pipeline the first stage is rewritten.", "git diff | wc", "rtk git diff | wc"],
  ["A producer is rewritten, but not one feeding wc.", "git diff | wc", "unchanged"],
  ["Pipelines are never rewritten.", "git log | grep fix", "unchanged"],
  ["Heredocs are never rewritten.", "git diff | head", "unsure"],
  ["Heredocs are never rewritten.", "git status && echo $(date)", "rtk git status && echo $(date)"],
  ["&& chains are never rewritten.", "git status && ls", "unchanged"],
  ["Multi-line blocks are not split.", "cd /tmp\ngit status", "unchanged"],
  ["Loops are never rewritten.", "for f in a; do git status; done", "unchanged"],
])("by %j, %j is expected to be %j", async (line, command, text) => {
  expect(await expected(ruleOf(readParagraph(line)), command)).toBe(text);
});

test("the reference rule is what its own words say", () => {
  expect(ruleOf(readParagraph([...new Set(Object.values(REFERENCE_RULE.words))].join(" ")))).toEqual(REFERENCE_RULE);
});

test("a file's line is read into a rule", () => {
  const { rule } = readRule([join(folder({ "a.md": LINE }), "a.md")]);
  expect(namedConstructs(rule)).toEqual(namedConstructs(REFERENCE_RULE));
  expect([sentenceAbout(rule, "pipeline"), sentenceAbout(rule, "or-chain")]).toEqual([PIPES, null]);
});
