// Asks each of RTK's handlers the same questions, with one generic stub in place of every tool. A stub's output is not the
// tool's, so only those answers count that cannot depend on its format.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../base/digest.js";
import { once, uniqueBy } from "../../base/lists.js";
import { makeScratch } from "../../base/scratch.js";
import { readIfThere } from "../../base/text-file.js";
import type { Classify } from "../../shell/classify.js";
import { plainQuote } from "../../shell/edit.js";
import { onPath } from "../binary.js";
import type { Rtk } from "../open.js";
import { textOf } from "../reply.js";
import { Store } from "../store.js";
import { subcommandsOf } from "../subcommands.js";
import { headingOf, knownCommands } from "../vocabulary.js";
import { hintsIn, isAnnounced } from "./oracles.js";
import { probeSet } from "./probes.js";
import type { HandlerAnswers, HandlerSign } from "./results.js";
import { argumentsOf, stubCalls, stubNamed, stubNames } from "./run.js";
import { launcherIn, putFile, putFiles, putScript } from "./scratch.js";

const LONG_LINES = 3000;
const LONG_OUTPUT = Array.from({ length: LONG_LINES }, (_, at) => `entry ${at + 1}x in the tool's own words\n`).join(
  "",
);
const [INPUT, COMPLAINT] = ["pear7x", "error: the quota7x is used up"];
const SUCCESS = /\b(ok|success\w*|correctly|no (issues|errors|problems|offenses)|up.to.date|(?<!\b0 )passed)\b|✓/i;

/** Words that are added to a command, each of which must reach the tool. */
const ADDED = { word: "pear", path: "pkg/pear.txt", option: "--pear=1" };

/**
 * What the stub does, by STUB_JOB. `long` fills the pipe twice over, so RTK must have read the first lines before the
 * stub goes on. It then looks whether RTK has printed anything yet.
 */
const jobsOf = (root: string, cat: string, sleep: string): string => `case $STUB_JOB in
long) read -r line; echo "$line" >> "$STUB_LOG.input"; ${cat} ${plainQuote(join(root, "long.txt"))}
  [ -s "$STUB_LOG.out" ] || ${sleep} 0.1; [ -s "$STUB_LOG.out" ] && : > "$STUB_LOG.early";;
fail) echo Checking...; echo '${COMPLAINT}' >&2; exit 2;;
esac`;

/** RTK's built-in filters stand in its binary as text: `match_command = "^brew\\s+(install|upgrade)"` gives two commands. */
function commandsOfFilters(path: string): string[] {
  const patterns = readFileSync(path, "latin1").matchAll(
    /^match_command = "\^([a-z][\w-]+)(?:\\\\s\+\(?([a-z|-]+))?/gm,
  );
  return [...patterns].flatMap(([, tool, names = ""]) => names.split("|").map((name) => `${tool} ${name}`.trim()));
}

/** One command for each handler that the binary may have. The hook never writes `rtk format`, but agents type it. */
async function candidatesFor(rtk: Rtk): Promise<string[]> {
  const named = [...knownCommands(), ...commandsOfFilters(rtk.path), ...(await subcommandsOf(rtk)).names];
  const plain = named.filter((command) => /^[\w+ -][\w ./:+-]*$/.test(command) && !/^(rtk|\S*\/)/.test(command));
  return [...uniqueBy(plain, headingOf), "rtk format prettier --check pkg"];
}

interface StubRun {
  /** Standard output and standard error together. */
  text: string;
  code: number | null;
  calls: string[][];
  gotInput: boolean;
  wasEarly: boolean;
}

type Ask = (args: string[], job: string, through?: "to-file" | "to-closed-pipe") => Promise<StubRun>;

async function openHandlers(rtk: Rtk, root: string, tools: string[]): Promise<Ask> {
  // The stubs' PATH has a stub named cat, which would call itself without end. `command -p` searches the system's PATH.
  const [cat = "", sleep = ""] = ["cat", "sleep"].map((name) => {
    const path = onPath(name);
    return path ? plainQuote(path) : `command -p ${name}`;
  });
  for (const name of new Set([...stubNames(), ...tools]))
    if (name !== "rtk") putScript(join(root, "bin", name), stubNamed(name, jobsOf(root, cat, sleep)));
  putScript(join(root, "bin", "to-file"), 'exec rtk "$@" > "$STUB_LOG.out" 2>&1');
  putScript(join(root, "bin", "to-closed-pipe"), 'rtk "$@" 2> "$STUB_LOG.out" | true');
  putFile(join(root, "long.txt"), LONG_OUTPUT);
  putFiles(join(root, "project"), probeSet().files);
  const launch = await launcherIn(root, rtk, "stubs");
  let logs = 0;
  return async (args, job, through = "to-file") => {
    const log = join(root, `${logs++}.log`);
    const env = { STUB_LOG: log, STUB_JOB: job, STUB_EXIT: "0" };
    const end = await launch(through, args, { input: `${INPUT}\n`, cwd: join(root, "project"), env });
    const [text = "", input = ""] = [".out", ".input"].map((ending) => readIfThere(log + ending) ?? "");
    const [code, wasEarly] = ["code" in end ? end.code : null, existsSync(`${log}.early`)];
    return { text, code, calls: stubCalls(log), gotInput: input.includes(INPUT), wasEarly };
  };
}

/**
 * A handler may drop our lines just because they are not in its tool's format. So it counts as a cap only if the first
 * lines get through, and some later ones do not.
 */
function signsOfLongOutput({ text, wasEarly }: StubRun): Pick<HandlerAnswers, "signs" | "cap"> {
  const kept = new Set([...text.matchAll(/entry (\d+)x/g)].map(([, number]) => Number(number)));
  // A handler that could not parse the output may show its start. That says nothing of real output.
  const isCapped =
    !/pars(e|ing)|passthrough/i.test(text) &&
    [1, 2, 3, 4, 5].every((number) => kept.has(number)) &&
    kept.size < LONG_LINES;
  const signs: (HandlerSign | false)[] = [
    kept.has(1) && !wasEarly && "held-back",
    isCapped && hintsIn(text).length === 0 && (isAnnounced(text) ? "cut-for-good" : "cut-silently"),
  ];
  return { signs: signs.filter((sign) => sign !== false), cap: isCapped ? kept.size : undefined };
}

const signsOfFailure = ({ text, code }: StubRun): (HandlerSign | false)[] => [
  code === 0 && "exit-lost",
  SUCCESS.test(text) && "false-success",
  !text.includes("quota7x") && hintsIn(text).length === 0 && "error-lost",
];

/** Null for a handler that calls no tool, as `rtk read` does: a stub shows nothing of that. */
async function askHandler(ask: Ask, command: string, args: string[]): Promise<HandlerAnswers | null> {
  const long = await ask(args, "long");
  if (long.calls.length === 0) return null;
  const passes = ({ calls }: StubRun, word: string): boolean => calls.some((call) => call.includes(word));
  // A word must not take the tool's place: `npx eslint pear` would become `npx pear`.
  const kept = headingOf(command)
    .split(" ")
    .filter((word) => passes(long, word));
  // The word is tried in place of the operands that the command has, since the first one may be treated apart.
  const operands =
    command
      .slice(headingOf(command).length)
      .match(/( [^- ]\S*)*$/)?.[0]
      .split(" ").length ?? 1;
  const bare = args.slice(0, args.length - operands + 1);
  const added = Object.entries(ADDED).map(async ([kind, word]): Promise<HandlerSign | false> => {
    const run = await ask([...(kind === "option" ? args : bare), word], "");
    return ![word, ...kept].every((one) => passes(run, one)) && (`${kind}-lost` as HandlerSign);
  });
  const [failure, closed] = await Promise.all([ask(args, "fail"), ask([...args, "-"], "long", "to-closed-pipe")]);
  const { signs, cap } = signsOfLongOutput(long);
  // A handler may pass its input on only if an operand is `-`, as it is in the last run.
  const others = [
    !long.gotInput && !closed.gotInput && "input-lost",
    ...(await Promise.all(added)),
    ...signsOfFailure(failure),
    /panicked/.test(closed.text) && "pipe-crash",
  ];
  return { command, handler: args[0] ?? "", signs: [...signs, ...(others.filter(Boolean) as HandlerSign[])], cap };
}

/** The answers of each handler whose tool `isWanted`. The commands are our own, and RTK's hook chooses the handler. */
export async function askHandlers(
  rtk: Rtk,
  classify: Classify,
  isWanted = (_tool: string): boolean => true,
): Promise<HandlerAnswers[]> {
  const commands = await candidatesFor(rtk);
  const tools = commands.map((command) => command.split(" ")[0] ?? "");
  const store = new Store(
    "handlers-1",
    sha256(JSON.stringify([rtk.sha256, jobsOf("", "", ""), ADDED, COMPLAINT])).slice(0, 32),
  );
  const scratch = makeScratch();
  const opened = once(() => openHandlers(rtk, scratch.path, tools));
  const answer = async (command: string): Promise<HandlerAnswers | null> => {
    const rewrite = command.startsWith("rtk ") ? command : textOf(await rtk.hook(command));
    const args = argumentsOf(rewrite ?? "", classify);
    if (!args) return null;
    return askHandler(await opened(), command.replace(/^rtk /, ""), args);
  };
  const wanted = commands.filter((command) => isWanted(command.replace(/^rtk /, "").split(" ")[0] ?? ""));
  const answers = await Promise.all(wanted.map((command) => store.remember(command, () => answer(command)))).finally(
    () => {
      store.save();
      scratch.remove();
    },
  );
  return answers.filter((one) => one !== null);
}
