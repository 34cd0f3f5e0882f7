import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../base/digest.js";
import { memoize, once } from "../../base/lists.js";
import type { ProcessResult } from "../../base/process.js";
import { makeScratch } from "../../base/scratch.js";
import type { Classify } from "../../shell/classify.js";
import { programName, unquote } from "../../shell/word.js";
import type { Rtk } from "../open.js";
import { textOf } from "../reply.js";
import { Store } from "../store.js";
import { type CallProbe, probeSet } from "./probes.js";
import { type ProbedCall, type ProbeRun, STUB_EXITS } from "./results.js";
import { launcherIn, leavesScratch, putFiles, putScript } from "./scratch.js";

/**
 * The script of a stub. It logs its arguments, calls nothing, and exits with STUB_EXIT. If STUB_ONLY numbers a call,
 * the other calls succeed.
 */
export const stubNamed = (name: string, job = ""): string => `printf '%s\\0' "$#" '${name}' "$@" >> "$STUB_LOG"
${job}
[ -z "$STUB_ONLY" ] && exit "$STUB_EXIT"
echo >> "$STUB_LOG.count"; n=0
while read -r line; do n=$((n + 1)); done < "$STUB_LOG.count"
exit $((n == STUB_ONLY ? STUB_EXIT : 0))`;

export function stubCalls(log: string): string[][] {
  const words = existsSync(log) ? readFileSync(log, "utf8").split("\0").slice(0, -1) : [];
  const calls: string[][] = [];
  while (words.length > 0) calls.push(words.splice(0, Number(words[0]) + 2).slice(1));
  return calls;
}

export function stubNames(): string[] {
  const { stubs, probes } = probeSet();
  const named = probes.flatMap(({ heading, command }) => [heading, command].map((text) => text.split(" ")[0] ?? ""));
  return [...new Set([...stubs, ...named.filter((name) => !name.includes("/"))])];
}

/** `only` is the number of the one call that exits with `exit`, counted from 1. With 0, every call does. */
type Start = (
  args: string[],
  row: CallProbe["row"],
  exit: number,
  only?: number,
) => Promise<[ProcessResult, string[][]]>;

async function openStubs(rtk: Rtk, root: string): Promise<Start> {
  const { files } = probeSet();
  for (const name of stubNames()) putScript(join(root, "bin", name), stubNamed(name));
  const launch = await launcherIn(root, rtk, "stubs");
  const projectWith = memoize((stub: string): string => {
    const project = join(root, sha256(stub).slice(0, 8));
    putFiles(project, files);
    if (stub) putScript(join(project, stub), stubNamed(`./${stub}`));
    return project;
  });
  let logs = 0;
  return async (args, { stub = "", input = "" }, exit, only) => {
    const log = join(root, `${logs++}.log`);
    const env = { STUB_LOG: log, STUB_EXIT: String(exit), STUB_ONLY: String(only || "") };
    return [await launch("rtk", args, { input: files[input], cwd: projectWith(stub), env }), stubCalls(log)];
  };
}

/** What follows `rtk`, if the rewrite is one command that names nothing outside the scratch folder. */
export function argumentsOf(rewrite: string, classify: Classify): string[] | null {
  const parsed = classify(rewrite);
  const [name = "", ...args] = parsed.commands[0]?.words.map(({ text }) => unquote(text)) ?? [];
  const isConfined = parsed.commands.length === 1 && !args.some(leavesScratch);
  return isConfined && programName(name) === "rtk" ? args : null;
}

/** Runs each probe's rewrite. It asks for the rewrites itself, so that a caller cannot slip other text in. */
export async function runRewritesOf(rtk: Rtk, probes: CallProbe[], classify: Classify): Promise<ProbedCall[]> {
  const setting = [rtk.sha256, rtk.version, probeSet().files, stubNames(), STUB_EXITS];
  const store = new Store("probes-1", sha256(JSON.stringify(setting)).slice(0, 32));
  const scratch = makeScratch();
  const opened = once(() => openStubs(rtk, scratch.path));
  const measure = async (args: string[], { row }: CallProbe): Promise<ProbeRun> => {
    const start = await opened();
    const [first, calls] = await start(args, row, 0);
    const only = 1 + calls.findLastIndex((call) => row.onlyFails && call.join(" ").includes(row.onlyFails));
    const others = await Promise.all(
      calls.length > 0 ? STUB_EXITS.slice(1).map((exit) => start(args, row, exit, only)) : [],
    );
    const ends = [first, ...others.map(([end]) => end)];
    return { calls, exits: ends.map((end) => ("code" in end ? end.code : null)) };
  };
  const run = async (probe: CallProbe): Promise<ProbedCall> => {
    const rewrite = textOf(await rtk.hook(probe.command));
    const args = argumentsOf(rewrite ?? "", classify);
    if (!args) return { probe, rewrite, run: null };
    const key = JSON.stringify([args, probe.row.stub, probe.row.input, probe.row.onlyFails]);
    const cached = store.get<ProbeRun>(key);
    const found = cached ?? (await measure(args, probe));
    if (!cached && !found.exits.includes(null)) store.set(key, found);
    return { probe, rewrite, run: found };
  };
  return Promise.all(probes.map(run)).finally(() => {
    store.save();
    scratch.remove();
  });
}
