import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { sha256 } from "../base/digest.js";
import { SetupError } from "../base/errors.js";
import { memoize } from "../base/lists.js";
import { makeScratch } from "../base/scratch.js";
import { onPath } from "../rtk/binary.js";
import type { Rtk } from "../rtk/open.js";
import { type ProcessResult, runInTurn } from "../rtk/process.js";
import { textOf } from "../rtk/reply.js";
import { isolatedEnv, timeLimit } from "../rtk/sandbox.js";
import { Store } from "../rtk/store.js";
import type { Classify } from "../shell/classify.js";
import { programName, unquote } from "../shell/word.js";
import { type CallProbe, probeSet } from "./probes.js";

/** What the stubs exit with, in turn: success, the usual failure, and the usual code for trouble. */
export const STUB_EXITS = [0, 1, 2];

/** What came of running a probe's rewrite. */
export interface ProbeRun {
  /** What reached the stubs while they succeeded: each program, with its arguments. */
  calls: string[][];
  /** RTK's exit code for each of `STUB_EXITS`, or just one if it called no stub. Null if it hung or crashed. */
  exits: (number | null)[];
}

/** It notes how many words it has, and the words. It calls nothing. */
const stubNamed = (name: string): string =>
  `#!/bin/sh\nprintf '%s\\0' "$#" '${name}' "$@" >> "$STUB_LOG"\nexit "$STUB_EXIT"\n`;

function readCalls(log: string): string[][] {
  const words = existsSync(log) ? readFileSync(log, "utf8").split("\0").slice(0, -1) : [];
  const calls: string[][] = [];
  while (words.length > 0) calls.push(words.splice(0, Number(words[0]) + 2).slice(1));
  return calls;
}

function put(path: string, text: string, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
}

function stubNames(): string[] {
  const { stubs, probes } = probeSet();
  const named = probes.flatMap(({ heading, command }) => [heading, command].map((text) => text.split(" ")[0] ?? ""));
  return [...new Set([...stubs, ...named.filter((name) => !name.includes("/"))])];
}

/** How to start the binary. A wrapper's `#!/usr/bin/env bash` would not find bash among the stubs. */
function launchOf({ path, pinned }: Rtk): [string, ...string[]] {
  const [, name] = (!pinned && /^#! ?\S*\/env (\w\S*)\n/.exec(readFileSync(path).toString("utf8", 0, 200))) || [];
  return name ? [onPath(name) ?? name, path] : [path];
}

type Start = (args: string[], exit: number, row?: CallProbe["row"]) => Promise<[ProcessResult, string[][]]>;

/** Makes the scratch home, the stubs and the fixtures, and proves that RTK starts there. */
async function openScratch(rtk: Rtk, root: string): Promise<Start> {
  const { files } = probeSet();
  const [bin, home] = [join(root, "bin"), join(root, "home")];
  for (const name of stubNames()) put(join(bin, name), stubNamed(name), 0o755);
  symlinkSync(rtk.path, join(bin, "rtk"));
  mkdirSync(home);
  const projectWith = memoize((stub: string): string => {
    const project = join(root, sha256(stub).slice(0, 8));
    for (const [name, text] of Object.entries(files)) put(join(project, name), text);
    if (stub) put(join(project, stub), stubNamed(`./${stub}`), 0o755);
    return project;
  });
  const [[path, ...lead], seconds] = [launchOf(rtk), timeLimit()];
  let logs = 0;
  const start: Start = async (args, exit, { stub = "", input = "" } = { run: "" }) => {
    const log = join(root, `${logs++}.log`);
    // RTK keeps its statistics in SQLite, for which the runs would queue.
    const env = { ...isolatedEnv(home, bin), RTK_DB_PATH: ":memory:", STUB_LOG: log, STUB_EXIT: String(exit) };
    const request = { path, args: [...lead, ...args], input: files[input], cwd: projectWith(stub), env, seconds };
    return [await runInTurn(request, new AbortController().signal), readCalls(log)];
  };
  const [control] = await start(["--version"], 0);
  if ("stdout" in control && control.stdout.includes(rtk.version)) return start;
  const why = "failure" in control ? `it ${control.failure}` : control.stderr.trim() || "it gives no version";
  throw new SetupError(`RTK at ${rtk.path} does not run with only stubs on its PATH, as probes need: ${why}`);
}

/** What follows `rtk`, if the rewrite is one command that names nothing outside the scratch folder. */
function argumentsOf(rewrite: string, classify: Classify): string[] | null {
  const parsed = classify(rewrite);
  const [name = "", ...args] = parsed.commands[0]?.words.map(({ text }) => unquote(text)) ?? [];
  const isConfined = parsed.commands.length === 1 && !args.some((word) => /^[/~]|(^|\/)\.\.(\/|$)/.test(word));
  return isConfined && programName(name) === "rtk" ? args : null;
}

/** Runs each probe's rewrite. It asks for the rewrites itself, so that a caller cannot slip other text in. */
export async function runRewritesOf(
  rtk: Rtk,
  probes: CallProbe[],
  classify: Classify,
): Promise<Map<CallProbe, ProbeRun | null>> {
  const setting = [rtk.sha256, rtk.version, probeSet().files, stubNames(), STUB_EXITS];
  const store = new Store("probes-1", sha256(JSON.stringify(setting)).slice(0, 32));
  const scratch = makeScratch();
  let opening: Promise<Start> | undefined;
  const measure = async (args: string[], { row }: CallProbe): Promise<ProbeRun> => {
    opening ??= openScratch(rtk, scratch.path);
    const start = await opening;
    const [first, calls] = await start(args, 0, row);
    const others = await Promise.all(calls.length > 0 ? STUB_EXITS.slice(1).map((exit) => start(args, exit, row)) : []);
    const ends = [first, ...others.map(([end]) => end)];
    return { calls, exits: ends.map((end) => ("code" in end ? end.code : null)) };
  };
  const run = async (probe: CallProbe): Promise<ProbeRun | null> => {
    const args = argumentsOf(textOf(await rtk.hook(probe.command)) ?? "", classify);
    if (!args) return null;
    const key = JSON.stringify([args, probe.row.stub, probe.row.input]);
    const cached = store.get<ProbeRun>(key);
    const found = cached ?? (await measure(args, probe));
    if (!cached && !found.exits.includes(null)) store.set(key, found);
    return found;
  };
  const runs = await Promise.all(probes.map(run)).finally(() => {
    store.save();
    scratch.remove();
  });
  return new Map(probes.map((probe, index) => [probe, runs[index] ?? null]));
}
