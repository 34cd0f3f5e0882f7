import { InvalidArgumentError, Option } from "commander";
import { AGENTS } from "../hosts/index.js";
import { PERMISSION_MODES } from "../hosts/rules/host.js";
import { FORMATS } from "../report/formats.js";
import { EDITIONS } from "../rtk/releases.js";

/** A timer holds no more than 24 days. */
const MOST_SECONDS = 1_000_000;

const parser =
  (pattern: RegExp, rule: string, holds: (value: number) => boolean = () => true) =>
  (text: string): number => {
    if (pattern.test(text) && holds(Number(text))) return Number(text);
    throw new InvalidArgumentError(`It must be ${rule}.`);
  };

export const wholeNumber = parser(/^\d{1,15}$/, "a whole number above 0", (value) => value > 0);
export const seedNumber = parser(/^-?\d{1,15}$/, "a whole number");
export const secondsNumber = parser(
  /^[\d.]+$/,
  `a number of seconds, above 0 and at most ${MOST_SECONDS}`,
  (value) => value > 0 && value <= MOST_SECONDS,
);

/** The start of that day in the user's time zone. */
export function startOfDay(text: string): Date {
  const day = new Date(`${text}T00:00`);
  // Date would turn 30 February into 2 March.
  if (/^\d{4}-\d\d-\d\d$/.test(text) && day.getDate() === Number(text.slice(-2))) return day;
  throw new InvalidArgumentError("It must be a date such as 2026-03-31.");
}

export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function flag<T>(names: string, help: string, parse?: (text: string, earlier: T) => T): Option {
  const option = new Option(names, help);
  return parse ? option.argParser(parse) : option;
}

export const OUTPUT_FLAGS = [
  flag("--format <format>", "how to print the report (default: text)").choices(Object.keys(FORMATS)),
  flag("--json", "print one JSON document"),
  flag("--verbose", "also show details that need no action"),
];

/** What RTK runs with, and how it is asked. */
export const SET_UP_FLAGS = [
  flag("--rtk-config <file>", "the config.toml that RTK runs with (default: RTK's own defaults)"),
  flag("--rtk-pipeline <file>", "the pipeline.toml that RTK runs with"),
  flag(
    "--permissions <file>",
    "your permission rules: Claude Code's settings, or Codex's .rules; may be repeated",
    repeated,
  ),
  flag("--permission-mode <mode>", "Claude Code's mode (default: its settings' defaultMode)").choices(PERMISSION_MODES),
  flag("--here", "use your real set-up: the RTK config and permission rules that apply in this folder"),
  flag("--agent <agent>", "the coding agent whose RTK hook is checked (default: claude)").choices(
    AGENTS.map(({ name }) => name),
  ),
  flag("--edition <edition>", "which RTK 1.x to fetch (default: standard)").choices(Object.keys(EDITIONS)),
  flag("--exact", "ask RTK about each command separately, not in batches (slower)"),
];

export const RUN_PROBES = flag(
  "--run-probes",
  "also run built-in harmless commands through RTK, to see what each tool receives and prints; yours are never run",
);

export const RTK_FLAGS = [
  flag(
    "--rtk <version|path>",
    "the RTK to check: a version, a path or latest (default: the config file's, else rtk on PATH, else 0.50.0)",
  ),
  ...SET_UP_FLAGS,
];
