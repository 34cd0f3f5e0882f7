import { subscribe, unsubscribe } from "node:diagnostics_channel";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { generatorsOf } from "../../../src/fuzz/generate.js";
import { loadGrammar } from "../../../src/fuzz/grammar.js";
import { askerFor } from "../../../src/observe/bulk/asker.js";
import { examine } from "../../../src/observe/examine.js";
import { openRtk } from "../../../src/rtk/open.js";
import { outputProbeSet, sizeProbes } from "../../../src/rtk/probes/output-probes.js";
import { probeSet } from "../../../src/rtk/probes/probes.js";
import { textOf } from "../../../src/rtk/reply.js";
import { everydayCommands } from "../../../src/rtk/vocabulary.js";
import { builtInCases } from "../../../src/subjects/commands/read.js";
import { plantFault, RELEASES, release } from "../../support/index.js";
import { listOf, seededSample } from "../../support/inputs.js";
import { expectBulkToEqualExact, kindsOf } from "./asker.support.js";

const numbered = (size, make) => Array.from({ length: size }, (_, n) => make(n));
async function faulty(fault) {
  const rtk = await openRtk({ rtk: await plantFault("0.50.0", fault) });
  onTestFinished(() => rtk.close());
  return rtk;
}

test("batched answers to everyday commands, alone and in chains, equal the lone ones", async () => {
  const some = seededSample([...everydayCommands()], 20);
  await expectBulkToEqualExact("0.50.0", [...some, ...some.map((command) => `cd a && ${command} | head`)]);
});

test("so do those to a sample of the probes' commands", async () => {
  const probes = [...probeSet().probes, ...outputProbeSet().probes, ...sizeProbes()];
  await expectBulkToEqualExact("1.1.0", seededSample([...new Set(probes.map(({ command }) => command))], 60));
});

test("so do those to commands that end in the word rtk and a blank", async () => {
  await expectBulkToEqualExact(
    "0.50.0",
    numbered(12, (n) => `${n % 2 ? "ls" : "which"} a${n} rtk `),
  );
});

test("batched answers to the built-in cases equal the lone ones", async () => {
  await expectBulkToEqualExact(
    "0.50.0",
    (await builtInCases()).map(({ command }) => command),
  );
});

test.each(RELEASES)("on %s, bulk answers to generated commands equal the lone ones", async (version) => {
  const generated = fc.sample(generatorsOf(loadGrammar())("script"), { seed: 1, numRuns: 120 });
  await expectBulkToEqualExact(version, [...new Set(generated.map(({ text }) => text))]);
});

test("a long list is batched and inferred, and a second run does not call RTK", async () => {
  const rtk = await release("0.50.0");
  const commands = [...numbered(500, (n) => `git log -n ${n} | head`), ...numbered(100, (n) => `git log > ${n}.txt`)];
  const first = await examine(rtk, listOf(commands));
  expect(kindsOf(first.map(({ actual }) => actual))).toEqual(new Set(["alone", "batch", "inferred"]));
  let calls = 0;
  const count = () => calls++;
  subscribe("rtk-conform:call", count);
  onTestFinished(() => unsubscribe("rtk-conform:call", count));
  expect(await examine(rtk, listOf(commands))).toEqual(first);
  expect(calls).toBe(0);
  expect(kindsOf((await examine(rtk, listOf(commands, "case"))).map(({ actual }) => actual))).not.toContain("inferred");
});

test("a binary that treats one program differently in a batch is noticed, and gets lone calls", async () => {
  const asker = await askerFor(await faulty(`(command, ask) => command.startsWith("docker") ? null : ask(command)`));
  const answers = await asker.hook([...numbered(14, (n) => `git log -n ${n}`), "docker ps", "docker ps -a"]);
  expect([kindsOf(answers), answers.at(-1).kind, asker.trustsBatches]).toEqual([
    new Set(["alone"]),
    "unchanged",
    false,
  ]);
});

test("a blocked group is asked in full when its sample surprises", async () => {
  const asker = await askerFor(
    await faulty(`(command, ask) => command.startsWith("ls") ? "rtk " + command : ask(command)`),
  );
  const commands = [
    ...numbered(500, (n) => `git log -n ${n}`),
    ...numbered(12, (n) => `${n === 7 ? "ls" : "git log"} > ${n}.txt`),
  ];
  const answers = (await asker.hook(commands, { mayInfer: () => true })).slice(500);
  expect([kindsOf(answers), textOf(answers[7])]).toEqual([new Set(["alone"]), "rtk ls > 7.txt"]);
});
