import type { Option } from "commander";
import { SetupError } from "../base/errors.js";
import type { Session } from "../commands/session.js";
import type { Report } from "../report/report.js";
import { check } from "./check-input.js";
import {
  flag,
  RTK_FLAGS,
  RUN_PROBES,
  repeated,
  SET_UP_FLAGS,
  secondsNumber,
  seedNumber,
  startOfDay,
  wholeNumber,
} from "./flags.js";

type Run = (args: string[], flags: never, session: Session) => Report | Promise<Report | undefined>;

export interface CommandSpec {
  summary: string;
  argument?: [name: string, help: string];
  flags: Option[];
  /** Each follows the command's name. */
  examples: string[];
  /** On GitHub Actions it also writes annotations and the step summary. */
  publishes?: boolean;
  /** It is the first thing that is run in a fresh clone, so it runs no program of the project's. */
  distrustsProject?: boolean;
  /** Which config file it reads. By default the nearest. */
  config?: "here" | "none";
  /** A command is loaded only when it runs. */
  load(): Promise<Run>;
}

const FILES: CommandSpec["argument"] = [
  "[files...]",
  "case files, command lists, histories or transcripts: as files, folders, globs or - for standard input",
];
const LABEL = flag("--label <text>", 'the words that your RTK paragraph starts with (default: "Automatic RTK:")');
const BUDGET = flag(
  "--max-bytes <n>",
  "the most UTF-8 bytes that the text for subagents may have (default: 3500)",
  wholeNumber,
);
const DRY_RUN = flag("--dry-run", "show the diff, and change nothing");
const TARGET = [
  flag("--user", "use your own Claude Code settings, not the project's").conflicts("settings"),
  flag("--settings <file>", "use this Claude Code settings file, not the project's"),
];

/** The two hooks are listed for their help. main.ts runs them. */
const misplaced = (): never => {
  throw new SetupError("put nothing between `hook` and the hook's name");
};

export const COMMANDS: Record<string, CommandSpec> = {
  doctor: {
    summary: "find commands that RTK breaks or lets past your permission rules in this project, and offer fixes",
    flags: [
      ...RTK_FLAGS,
      RUN_PROBES,
      flag(
        "--live",
        "start your Claude Code or Codex against a scripted model, to see whether the hook works. This runs your hooks, and costs nothing",
      ),
      flag("--write", "apply the remedies that it shows"),
      flag("--share", "also list the project's exclusions in a file for the team, if rtk-conform.toml names none"),
      flag("--only <id>", "show or apply just this remedy, or those for this cause; may be repeated", repeated),
    ],
    distrustsProject: true,
    examples: ["", "--write"],
    publishes: true,
    load: async () => (await import("../commands/doctor/index.js")).doctor,
  },
  test: {
    summary: "check RTK's rewrites of many commands: those in your files, or the built-in cases",
    argument: FILES,
    flags: [...RTK_FLAGS, RUN_PROBES],
    examples: ["--rtk 0.50.0", "--format junit cases/ history.jsonl"],
    publishes: true,
    load: async () => (await import("../commands/test.js")).test,
  },
  check: {
    summary: "explain what RTK does with one command, and why; the command is never run",
    argument: [
      "[command...]",
      "a bash command in quotes, or - for standard input; leave it out to type commands at a prompt",
    ],
    flags: [
      flag(
        "--rtk <version|path>",
        "the RTK to check; to compare releases, give a range A..B or all, or repeat the flag",
        repeated,
      ),
      ...SET_UP_FLAGS,
      RUN_PROBES,
    ],
    examples: ["'git status && echo $(date)'", "--rtk 0.45.0..0.51.0 'git diff | head'"],
    load: async () => check,
  },
  handbook: {
    summary: "check and fix what files such as AGENTS.md say about RTK, or generate that text",
    argument: ["[files...]", "instruction files to check: as files, folders or globs"],
    flags: [
      ...RTK_FLAGS,
      flag("--write", "fix each false statement that has only one possible correction, and update an outdated guide"),
      flag("--whole-file", "also fail on false statements outside the RTK paragraph, in a file that has one"),
      flag("--guide", "print a guide for agents: how to get exact output, which output misleads, what RTK skips"),
      flag(
        "--add <file>",
        "add the RTK paragraph, which says what RTK rewrites, to this file; with --guide, add the guide",
      ).conflicts(["write", "print"]),
      flag("--print", "print the RTK paragraph, even if rtk-conform.toml lists files"),
      LABEL,
      flag("--max-bytes <n>", "the most UTF-8 bytes that each file, or the printed text, may have", wholeNumber),
      flag("--checksums <file>", "a SHA256SUMS file to verify, and to update with --write"),
      flag("--receipt <file>", "save the commands that were tried, and RTK's answers, to this JSON file"),
    ],
    examples: [".", "AGENTS.md --rtk 1.1.0 --write", "--guide --add AGENTS.md"],
    publishes: true,
    load: async () => (await import("../commands/handbook/index.js")).handbook,
  },
  gate: {
    summary: "show what an RTK upgrade changes, compared with the lock file or another release",
    argument: FILES,
    flags: [
      ...RTK_FLAGS,
      RUN_PROBES,
      flag("--from <version|path>", "the RTK to compare with, instead of the lock").conflicts(["update", "lock"]),
      flag("--lock <file>", "the lock file (default: rtk-conform.lock.json, beside the config file)"),
      flag(
        "--base <ref>",
        "report the change from the lock at this git revision; the exit code stays the same",
      ).conflicts(["from", "update"]),
      flag("--update", "accept this RTK: record what it does in the lock file"),
    ],
    examples: ["--from 0.50.0 --rtk 0.51.0 ~/.claude/projects", "--rtk 0.51.0 --update"],
    publishes: true,
    load: async () => (await import("../commands/gate/index.js")).gate,
  },
  fuzz: {
    summary: "generate commands to find faults in RTK, and show a short example of each",
    argument: ["[files...]", "commands to mutate as well: case files, command lists, histories or transcripts"],
    flags: [
      ...RTK_FLAGS,
      flag("--seed <number>", "the same seed and runs give the same report (default: random)", seedNumber),
      flag("--runs <number>", "how many commands to try (default: 1000, or all that --time allows)", wholeNumber),
      flag("--time <seconds>", "stop after this long, shrinking included", secondsNumber),
      flag("--against <version|path>", "also search for commands on which this other RTK differs"),
      flag("--save <file>", "append the findings that you have not accepted to this case file"),
      flag("--run-probes", "also generate files and read-only commands of our own, and run those with and without RTK"),
    ],
    examples: ["--time 40", "--rtk 1.1.0 --against 0.50.0 --save found.sh history.jsonl", "--run-probes --time 120"],
    publishes: true,
    load: async () => (await import("../commands/fuzz/index.js")).fuzz,
  },
  audit: {
    summary: "show what RTK rewrote and missed in your agents' past sessions",
    argument: ["[paths...]", "transcripts, as files, folders, globs or - for standard input (default: your own)"],
    flags: [
      ...RTK_FLAGS,
      flag("--since <date>", "only calls from that day on, as in 2026-03-31", startOfDay),
      flag("--counts-only", "show counts and no commands, which may hold secrets"),
    ],
    examples: ["", "--counts-only --json ~/.claude/projects"],
    publishes: true,
    load: async () => (await import("../commands/audit/index.js")).audit,
  },
  releases: {
    summary: "list the known releases of RTK, and show which are already downloaded",
    flags: [],
    examples: [""],
    config: "none",
    load: async () => (await import("../commands/releases.js")).releases,
  },
  init: {
    summary: "create rtk-conform.toml, the lock file and a GitHub workflow; skip any that exists",
    flags: [
      ...RTK_FLAGS,
      LABEL,
      flag("--action <address>", "where the workflow gets rtk-conform: OWNER/REPO@COMMIT, or a git URL with #COMMIT"),
    ],
    examples: ["--rtk 0.50.0"],
    config: "here",
    load: async () => (await import("../commands/init/index.js")).init,
  },
};

export const HOOK_COMMANDS: Record<string, CommandSpec> = {
  install: {
    summary: "check the text for subagents (the block), and add hooks to Claude Code's settings that deliver it",
    flags: [
      ...TARGET,
      ...RTK_FLAGS,
      flag(
        "--block <file>",
        "the text that subagents receive (default: the RTK paragraph that handbook --print prints)",
      ),
      flag("--guide", "give subagents the guide, as handbook --guide prints it").conflicts("block"),
      flag("--block-for <type=file>", "a different text for one type of subagent; may be repeated", repeated),
      flag("--checksums <file>", "a SHA256SUMS file that the --block file must match"),
      LABEL,
      BUDGET,
      DRY_RUN,
    ],
    examples: ["", "--block hooks/block.md --checksums hooks/SHA256SUMS"],
    load: async () => (await import("../commands/hook/install.js")).install,
  },
  uninstall: {
    summary: "remove what hook install added",
    flags: [...TARGET, DRY_RUN],
    examples: ["--user"],
    config: "none",
    load: async () => (await import("../commands/hook/install.js")).uninstall,
  },
  status: {
    summary: "show what is installed, and how many rewrites each type of subagent missed",
    flags: TARGET,
    examples: [""],
    config: "none",
    load: async () => (await import("../commands/hook/status.js")).status,
  },
  probe: {
    summary: "run Claude Code to prove that subagents receive the text; needs no account",
    flags: [
      ...TARGET,
      flag("--claude <path>", "the Claude Code program to run").default("claude"),
      flag("--block <file>", "try the text in this file, instead of the installed hook").conflicts([
        "user",
        "settings",
      ]),
      BUDGET,
      flag("--receipt <file>", "where to save the result, as JSON (default: in rtk-conform's state folder)"),
    ],
    examples: ["--receipt probe.json"],
    config: "none",
    load: async () => (await import("../commands/hook/prove.js")).probe,
  },
  "subagent-start": {
    summary: "the SubagentStart hook: give the text to a subagent as it starts",
    flags: [
      flag("--block <file>", "what subagents receive"),
      flag("--roles <folder>", "a folder with TYPE.md for each type of subagent that gets its own text"),
      BUDGET,
    ],
    examples: ["--block block.md < payload.json"],
    load: misplaced,
  },
  "subagent-stop": {
    summary: "the SubagentStop hook: log which of the subagent's Bash calls RTK did not rewrite",
    flags: [
      flag("--rtk <version|path>", "the RTK to ask, which is never downloaded"),
      flag("--rtk-config <file>", "the config.toml that RTK runs with"),
      flag("--scope <user>", "marks a hook in your own settings, whose launcher takes no program from a project"),
    ],
    examples: ["< payload.json"],
    load: misplaced,
  },
};
