import { mkdtempSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import pMap from "p-map";
import { spread } from "../../dist/observe/bulk/sample.js";
import { probeSet } from "../../dist/rtk/probes/probes.js";
import { STUB_EXITS } from "../../dist/rtk/probes/results.js";
import { askOnce, RULES, time } from "./timing.js";

const BASELINE_SAMPLE = 300;

// Loaded into the measured process: it prints the peak memory and the number of calls to RTK.
const PROBE = `data:text/javascript,import { subscribe } from "node:diagnostics_channel"; let calls = 0;
  subscribe("rtk-conform:call", () => calls++);
  process.on("exit", () => console.error(JSON.stringify({ calls, kib: process.resourceUsage().maxRSS })));`;

const emptyCache = ({ scratch }) => mkdtempSync(join(scratch, "cache-"));

async function run(context, args, cache = emptyCache(context)) {
  const { ms, stderr } = await time(process.execPath, ["--import", PROBE, context.bin, ...args], {
    env: { ...process.env, XDG_CACHE_HOME: cache },
  });
  return { ms, ...JSON.parse(stderr.trim().split("\n").at(-1)) };
}

/** One `rtk hook claude` call a command, with all cores busy, scaled up from a sample. */
async function baseline(context) {
  const sample = spread(context.commands, BASELINE_SAMPLE);
  const start = performance.now();
  await pMap(sample, (command) => askOnce(context, command), { concurrency: availableParallelism() + 1 });
  return ((performance.now() - start) * context.commands.length) / sample.length;
}

export async function bulk(context) {
  const { rtk, old, files, commands } = context;
  const cache = emptyCache(context);
  const test = await run(context, ["test", "--rtk", rtk, ...files], cache);
  const base = await baseline(context);
  const ruled = await run(context, ["test", "--rtk", rtk, "--permissions", RULES, ...files]);
  const gate = await run(context, ["gate", "--from", old, "--rtk", rtk, ...files]);
  const warm = await run(context, ["test", "--rtk", rtk, ...files], cache);
  return [
    [
      `Cold \`test\` of ${commands.length.toLocaleString("en-US")} commands, times the baseline's speed`,
      base / test.ms,
    ],
    ["The same under 50 permission rules", base / ruled.ms],
    ["Cold `gate` of the same, times the speed of two baselines", (2 * base) / gate.ms],
    ["Calls to RTK in a cold `test`", test.calls],
    ["Calls to RTK in a warm one", warm.calls],
  ];
}

/** Ten times the commands: each with nine copies that differ in an argument, so that no answer is shared. */
export async function scale(context) {
  const { rtk, old, files, commands, scratch } = context;
  const copies = Array.from({ length: 10 }, (_, copy) => {
    const path = join(scratch, `copy-${copy}.jsonl`);
    const vary = (command) => command.replace(/(?<=[\w.]\/)(?=\w)/g, `c${copy}/`);
    const distinct = (command) =>
      copy === 0 ? command : vary(command) === command ? `C${copy}=1 ${command}` : vary(command);
    writeFileSync(path, commands.map((command) => `${JSON.stringify({ command: distinct(command) })}\n`).join(""));
    return path;
  });
  const rows = [];
  for (const args of [
    ["test", "--json"],
    ["gate", "--from", old],
  ]) {
    const [small, large] = [
      await run(context, [...args, "--rtk", rtk, ...files]),
      await run(context, [...args, "--rtk", rtk, ...copies]),
    ];
    rows.push(
      [`\`${args[0]}\` on ten times the input, times as long`, large.ms / small.ms],
      ["Its peak memory, in MiB", large.kib / 1024],
    );
  }
  return rows;
}

/** The whole of a cold `test --run-probes` on one command, so that start-up and measuring the binary count against it. */
export async function probes(context) {
  const one = join(context.scratch, "one.jsonl");
  writeFileSync(one, JSON.stringify({ command: "ls" }));
  const commands = probeSet().probes.map(({ command }) => command);
  const { ms } = await run(context, ["test", "--run-probes", "--rtk", context.rtk, one]);
  const lone = (await baseline({ ...context, commands })) * STUB_EXITS.length;
  return [[`All ${commands.length} probes, cold, times one lone call for each probe and exit code`, ms / lone]];
}

const CHAIN_LENGTH = 4000;

/** One command of many segments, and one of ten times as many. */
export async function chain(context) {
  const timeOf = async (length) => {
    const path = join(context.scratch, `chain-${length}.jsonl`);
    writeFileSync(path, JSON.stringify({ command: Array.from({ length }, (_, n) => `ls d${n}`).join(" && ") }));
    const cache = emptyCache(context);
    // The binary is measured first, so that this fixed cost does not flatter the ratio.
    await run(context, ["check", "--rtk", context.rtk, "ls"], cache);
    return (await run(context, ["test", "--rtk", context.rtk, path], cache)).ms;
  };
  const [short, long] = [await timeOf(CHAIN_LENGTH), await timeOf(10 * CHAIN_LENGTH)];
  return [["`test` on a chain of 40,000 segments, times one of 4,000", long / short]];
}

const SECTION = `## RTK

The hook rewrites \`git log -n %\` to \`rtk git log -n %\`, and \`npm test\` → \`rtk npm test\`. A call with a heredoc is
never rewritten. Use \`rtk proxy\` for raw output.

| You type | What runs |
| --- | --- |
| \`cat <file>\` | \`rtk cat <file>\` |

## Reviews

Keep each change small, and say in the description why it is needed. Ask before you add a dependency.

`;

/** A document of 5 MB, with true and false statements throughout, and one a tenth its size. */
export async function document(context) {
  const cache = emptyCache(context);
  const timeOf = async (bytes) => {
    const path = join(context.scratch, `document-${bytes}.md`);
    const sections = Array.from({ length: bytes / SECTION.length }, (_, n) => SECTION.replaceAll("%", n % 20));
    writeFileSync(path, sections.join(""));
    return (await run(context, ["handbook", "--rtk", context.rtk, path], cache)).ms;
  };
  // The first run fills the cache, so that RTK's fixed cost does not flatter the ratio.
  const [, small, large] = [await timeOf(5e4), await timeOf(5e5), await timeOf(5e6)];
  return [["`handbook` on a document of 5 MB, times one a tenth its size", large / small]];
}
