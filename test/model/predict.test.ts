import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { explainCommand } from "../../src/commands/check/explain.js";
import { REFERENCE_RULE } from "../../src/handbook/rule.js";
import { layoutOf } from "../../src/model/layout.js";
import { predict } from "../../src/model/predict.js";
import { measureProfile } from "../../src/model/profile.js";
import { TRAITS } from "../../src/model/traits.js";
import { askerFor } from "../../src/observe/bulk/asker.js";
import { examine } from "../../src/observe/examine.js";
import { framesOver } from "../../src/rtk/frames.js";
import { openRtk } from "../../src/rtk/open.js";
import { folder, plantFault, release } from "../support/index.js";
import { listOf } from "../support/inputs.js";
import { classify } from "./predict.support.js";

test.each(TRAITS)("the specimen of $name is valid bash that holds the trait", ({ specimen, find }) => {
  const parsed = classify(specimen.replace(/[§¤¶]/g, "git status"));
  expect(parsed.error).toBeNull();
  expect(find(layoutOf(parsed))).not.toEqual([]);
});

test("the predictor never asks about the whole of a compound command", async () => {
  const { profile, rtk } = await askerFor(await release("0.50.0"));
  for (const command of ["git diff | head", "git status | grep x", "git status && ls", "ls\nls"]) {
    const asked = [];
    predict(
      classify(command),
      profile,
      framesOver(rtk.control, (frame) => void asked.push(frame)),
    );
    expect(asked).not.toEqual([]);
    expect(asked).not.toContain(command);
  }
});

test("exclusions leave the profile as it is, so it is not measured again; a prefix can change it", async () => {
  const under = (hooks) => release("0.50.0", { rtkConfig: join(folder({ "c.toml": `[hooks]\n${hooks}` }), "c.toml") });
  const { profile } = await askerFor(await release("0.50.0"));
  const excluding = await under('exclude_commands = ["git", "true", "echo", "^date"]');
  const asked = vi.spyOn(excluding, "hook");
  expect([(await askerFor(excluding)).profile, asked.mock.calls]).toEqual([profile, []]);
  expect(await measureProfile(excluding, classify)).toEqual(profile);
  expect((await askerFor(await under('transparent_prefixes = ["do"]'))).profile).toEqual({
    ...profile,
    "loop-body": "nothing",
  });
});

test("a binary with other habits gets another profile, and the predictions follow it", async () => {
  // As in early releases: a newline is a blank, the first stage is rewritten whatever reads it, and the rest is left.
  const early = `(command, ask) => {
    if (command.includes("<<")) return null;
    const pipe = command.search(/(?<!\\|)\\|(?!\\|)/);
    const [head, rest] = pipe < 0 ? [command, ""] : [command.slice(0, pipe).trimEnd(), " " + command.slice(pipe)];
    const text = head.replace(/(^|&&\\s*|\\|\\|\\s*|;\\s*|& )(git |ls )/g, "$1rtk $2");
    return text === head ? null : text + rest;
  }`;
  const rtk = await openRtk({ rtk: await plantFault("0.45.0", early) });
  onTestFinished(() => rtk.close());
  expect((await askerFor(rtk)).profile).toMatchObject({
    "multi-line": "segment",
    "after-pipeline": "rest-of-call",
    "command-substitution": "nothing",
    heredoc: "call",
  });
  const commands = [
    "cd a\ngit log",
    "git log\ngit diff && ls -l",
    "git log | wc -l && git diff",
    "git log $(x) && ls -l > f",
    "git log | grep x",
    "echo ${a} && git log | wc",
    "a=$(b | c) && git log",
  ];
  const { segments } = await explainCommand(rtk, commands[0], { rule: REFERENCE_RULE });
  expect(segments[1].reasons[0].cause).toBe("multi-line");
  const results = await examine(rtk, listOf(commands));
  expect(results.map(({ predicted }) => predicted.text ?? predicted.kind)).toEqual(
    results.map(({ actual }) => actual.text ?? actual.kind),
  );
});
