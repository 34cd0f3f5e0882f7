import { expect, test, vi } from "vitest";
import { runPhases } from "../../src/fuzz/phases.js";
import { rewriteOf, textOf } from "../../src/rtk/reply.js";
import { Store } from "../../src/rtk/store.js";
import { loadClassifier } from "../../src/shell/classify.js";
import { folder, release } from "../support/index.js";

const classify = await loadClassifier();
const rtk = await release("0.50.0");
const FEW = { seed: 1, runs: 24 };

const found = ({ counterexamples }, kind) =>
  counterexamples
    .filter(({ finding }) => finding.kind === kind && finding.severity === "error")
    .map(({ finding, result }) => [finding.cause, result.command]);

/** Real RTK behind `fault(rewrite, surface, command)`, which sees a batch as one command. Its cache starts empty. */
function wrapped(fault) {
  vi.stubEnv("XDG_CACHE_HOME", folder());
  const store = new Store("answers");
  vi.unstubAllEnvs();
  const through = (surface, command, reply) => rewriteOf(command, fault(textOf(reply) ?? command, surface, command));
  return {
    ...rtk,
    store,
    hook: async (command) => through("hook", command, await rtk.hook(command)),
    check: async (command) => through("check", command, await rtk.check(command)),
    call: async (surface, command) => through(surface, command, await rtk[surface](command)),
  };
}

test("the grammar alone shows many causes on 0.50.0, each once, short, valid and confirmed alone", async () => {
  const known = new Map([["producer-before-head-tail", "we never count on the lines"]]);
  const outcome = await runPhases(rtk, { seed: 1, runs: 80, known, familiar: new Set(["assignment-value-split"]) });
  expect(outcome).toMatchObject({ runs: 80, compared: 80 });
  expect(found(outcome, "broken-rewrite").length).toBeGreaterThanOrEqual(8);
  expect(found(outcome, "model-wrong")).toEqual([]);
  for (const { result, shrunk } of outcome.counterexamples) {
    expect(result.command.length).toBeLessThanOrEqual(60);
    expect([classify(result.command).error, shrunk]).toEqual([null, true]);
    expect(result.actual).toEqual({ ...(await rtk.hook(result.command)), decision: null, evidence: "alone" });
  }
  const findings = outcome.counterexamples.map(({ finding }) => finding);
  expect(new Set(findings.map(({ cause }) => cause)).size).toBe(findings.length);
  expect(findings.findLast(({ severity, known }) => severity === "error" && !known).cause).toBe(
    "assignment-value-split",
  );
  expect(findings.at(-1)).toMatchObject({
    cause: "producer-before-head-tail",
    known: true,
    reason: "we never count on the lines",
  });
});

test("the same seed and runs give the same outcome, whatever the cache holds; another seed does not", async () => {
  const same = wrapped((text) => text);
  const [cold, warm] = [await runPhases(same, FEW), await runPhases(same, FEW)];
  expect(warm).toEqual(cold);
  expect((await runPhases(same, { seed: 2, runs: 2 })).coverage).not.toEqual(
    (await runPhases(same, { seed: 1, runs: 2 })).coverage,
  );
});

test("against 0.45.0 it finds that producers are now rewritten; against itself, nothing", async () => {
  const outcome = await runPhases(rtk, { ...FEW, against: await release("0.45.0") });
  expect(found(outcome, "release-changed")).toEqual(
    expect.arrayContaining([
      ["gained-producer", expect.stringMatching(/^ls ?\| ?(head|tail|cat)$/)],
      ["gained-timeout", "timeout 5 ls"],
    ]),
  );
  expect(found(await runPhases(rtk, { ...FEW, against: rtk }), "release-changed")).toEqual([]);
});

test.each([
  ["broken-rewrite", "redirect-dropped", /^\S+ \|\| \S+ 2>&1$/, (text) => text.replace(/(\|\|[^;&|\n]*?) 2>&1/g, "$1")],
  ["model-wrong", "mispredicted", /^\S+ \|\| \S+ 2>&1$/, (text) => text.replace(/(\|\| )rtk ([^;&|\n]*2>&1)/g, "$1$2")],
  [
    "surface-mismatch",
    "rewrite",
    /^ls >&2.{0,6}$/,
    (text, surface) => (surface === "check" ? text.replace(/rtk (\w+ >&2)/g, "$1") : text),
  ],
  [
    "broken-rewrite",
    "rewritten-twice",
    /^A=1 ls$/,
    (text, _, command) => (command.includes("A=1 rtk") ? text.replaceAll("A=1 rtk", "A=1 rtk rtk") : text),
  ],
])("a planted %s is found as %s", async (kind, cause, command, fault) => {
  const outcome = await runPhases(wrapped(fault), FEW);
  expect(found(outcome, kind)).toContainEqual([expect.stringContaining(cause), expect.stringMatching(command)]);
});

test("a fault that only a batch shows is not reported", async () => {
  const inBatches = (text, _, command) => (command.includes("rtk_conform_next") ? text.replace(" >&2", "") : text);
  expect(found(await runPhases(wrapped(inBatches), FEW), "broken-rewrite")).toEqual(
    found(await runPhases(rtk, FEW), "broken-rewrite"),
  );
});

test("an interrupt ends an endless search, and what it had is confirmed", async () => {
  const interrupt = new AbortController();
  // Only the second stage of a round asks `hook check`, so by then the first has its findings.
  const watched = wrapped((text, surface) => {
    if (surface === "check") interrupt.abort();
    return text;
  });
  const outcome = await runPhases(watched, { seed: 1, interrupt: interrupt.signal });
  expect(outcome).toMatchObject({ runs: 64, compared: 0 });
  expect(outcome.counterexamples.length).toBeGreaterThan(3);
  expect(outcome.counterexamples.filter(({ shrunk, result }) => shrunk || result.actual.evidence !== "alone")).toEqual(
    [],
  );
});

test("a run with no time for one command is no pass", async () => {
  await expect(runPhases(rtk, { seed: 1, seconds: 1e-9 })).rejects.toThrow("no command was tried within");
});
