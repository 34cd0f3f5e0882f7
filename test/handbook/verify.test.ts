import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { verifyParagraph } from "../../src/handbook/edit/generate-paragraph.js";
import { folder, release } from "../support/index.js";
import { LINE, OLD_PROFILE, POLICY, textsWith, withProfile } from "./support.js";

const excluding = (...programs) =>
  release("0.50.0", {
    rtkConfig: join(folder({ "c.toml": `[hooks]\nexclude_commands = ${JSON.stringify(programs)}\n` }), "c.toml"),
  });

test.each(["0.49.0", "0.50.0", "1.1.0"])("a true line holds on %s, and its policy is unchecked", async (version) => {
  const claims = await verifyParagraph(await release(version), LINE);
  expect(textsWith(claims, "holds")).toHaveLength(14);
  expect(textsWith(claims, "contradicted", "vacuous", "unchecked")).toEqual([POLICY]);
});

test("on 0.45.0 the producer claims are contradicted, and the denial of gh is vacuous", async () => {
  const claims = await verifyParagraph(await release("0.45.0"), LINE);
  expect(claims.filter(({ verdict }) => verdict === "contradicted").map(({ failure }) => failure.command)).toEqual([
    "git diff | cat",
    "git diff | head -n 5",
    "git diff | tail -n 5",
    "git diff | head",
  ]);
  expect(textsWith(claims, "vacuous")).toEqual(["gh as a producer is not rewritten"]);
});

test("on a release that behaves as the old ones, other sentences are false", async () => {
  const claims = await verifyParagraph(await withProfile(OLD_PROFILE), LINE);
  expect(textsWith(claims, "holds")).toEqual([
    "a call containing a heredoc is never rewritten",
    "&& chains are rewritten segment by segment",
    "the example git diff | head is rewritten",
  ]);
  expect(textsWith(claims, "vacuous")).toEqual(
    ["cat", "head", "tail"].map((c) => `a producer that feeds ${c} is rewritten`),
  );
});

describe.each([
  ["0.50.0", "A call with $(...) is still rewritten.", "contradicted", "git status $(pwd)"],
  ["0.50.0", "A call with 2>&1 is never rewritten.", "contradicted", "git status 2>&1"],
  ["0.50.0", "2>&1 and /dev/null are fine.", "holds"],
  ["0.50.0", "|| chains are never rewritten.", "contradicted", "cd /tmp || git status"],
  ["0.50.0", "Only the first line of a multi-line block is rewritten.", "contradicted", "cd /tmp\ngit status"],
  ["0.50.0", "A producer feeding sed is rewritten.", "contradicted", "git diff | sed -n 1p"],
  ["0.50.0", "A producer feeding head is rewritten, but not `tail -f` or wc.", "holds"],
  ["0.50.0", "A producer is rewritten only if it feeds head or tail.", "contradicted", "git diff | cat"],
  ["0.50.0", "The first stage of a pipeline is rewritten.", "contradicted", "git diff | jq ."],
  ["0.50.0", "Pipelines are never rewritten.", "contradicted", "git diff | cat"],
  ["0.50.0", "In a pipeline only a final grep or rg is rewritten.", "contradicted", "git diff | cat"],
  ["0.45.0", "In a pipeline only a final grep or rg is rewritten.", "holds"],
  ["0.45.0", "In a pipeline only a final grep is rewritten.", "contradicted", "git diff | rg fix"],
  ["0.45.0", "In a pipeline only a final grep is rewritten. A final rg fares no worse.", "holds"],
  ["0.45.0", "A producer is never rewritten, and git is no exception to that.", "unchecked"],
  ["0.45.0", "In a pipeline git is never rewritten as the producer.", "holds"],
  ["0.50.0", "Pipelines are left alone unless a producer feeds cat, head or tail, or they end in grep or rg.", "holds"],
  [
    "0.50.0",
    "In a pipeline only git feeding cat, head or tail, or a final grep or rg, is rewritten.",
    "contradicted",
    "ls -la | cat",
  ],
  ["0.50.0", "cargo feeding head is rewritten, but not docker.", "holds"],
  ["0.50.0", "gh feeding head is rewritten.", "contradicted", "gh pr view 1 | head -n 5"],
  ["0.50.0", "A producer feeding head is rewritten, but not cargo.", "contradicted", "cargo build | head -n 5"],
  ["0.50.0", "A producer feeding head is rewritten, but not echo.", "vacuous", "echo a"],
  ["0.50.0", "`swift` is a supported producer.", "unchecked"],
  ["0.50.0", "A final sort is rewritten.", "contradicted", "git diff | sort"],
  ["0.50.0", "A middle stage of a pipeline is never rewritten.", "holds"],
  ["0.50.0", "RTK rewrites inside bash -c.", "contradicted", "bash -c 'git status'"],
  ["1.1.0", "RTK rewrites inside bash -c.", "holds"],
  ["0.50.0", "`git status` becomes `rtk git status`.", "holds"],
  ["0.50.0", "`cat a.txt` becomes `rtk cat a.txt`.", "contradicted", "cat a.txt"],
])("on %s, %s", (version, sentence, verdict, command) => {
  test(verdict, async () => {
    const claims = await verifyParagraph(await release(version), sentence);
    const worst = ["contradicted", "vacuous", "holds", "unchecked"].flatMap((v) =>
      claims.filter((c) => c.verdict === v),
    )[0];
    expect([worst.verdict, worst.failure?.command]).toEqual([verdict, command]);
  });
});

test("a counterexample that needs a second construct is an exception, and the claim holds", async () => {
  const [claim] = await verifyParagraph(await release("0.50.0"), "Multi-line blocks go line by line.");
  expect(claim.verdict).toBe("holds");
  expect(claim.exceptions.map(({ when }) => when)).toContain("a comment has an apostrophe");
});

test("claims are tried under the user's config", async () => {
  const claims = await verifyParagraph(await excluding("rg", "gh", "git status"), LINE);
  expect(textsWith(claims, "contradicted")).toEqual(["a final rg stage is rewritten"]);
  expect(textsWith(claims, "vacuous")).toEqual(["gh as a producer is not rewritten"]);
});
