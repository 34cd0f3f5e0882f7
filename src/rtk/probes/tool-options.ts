import { readFileSync } from "node:fs";
import { memoize, once } from "../../base/lists.js";
import { packageFile } from "../../base/package-file.js";
import { parseToml } from "../../base/toml.js";
import type { ParsedCommand, SimpleCommand } from "../../shell/parsed-command.js";
import { programName, unquote } from "../../shell/word.js";
import { withoutWrappers } from "../../shell/wrappers.js";
import { isRenamedTo, spell, withoutRunners } from "../equivalents.js";

const FILE = "grammars/tool-options.toml";

/** What a tool's options mean. The file explains each list. */
export type ToolOptions = Record<"valued" | "format" | "selecting" | "leading" | "operand" | "scope", string[]> & {
  unbundled: boolean;
  same: Record<string, string>;
};

/** An option with any value, or else an operand. */
export interface ToolArgument {
  option?: string;
  value?: string;
  /** The words that it was written in. */
  written: string;
}

const rowsOfFile = once(
  () => parseToml(readFileSync(packageFile(FILE), "utf8"), FILE) as Record<string, Partial<ToolOptions>>,
);

/** For a tool and its subcommand, such as "git log". */
export const optionsOf = memoize((heading: string): ToolOptions => {
  const rows = Object.entries(rowsOfFile()).flatMap(([name, row]) => (`${heading} `.startsWith(`${name} `) ? row : []));
  const list = (key: Exclude<keyof ToolOptions, "same" | "unbundled">): string[] =>
    rows.flatMap((row) => row[key] ?? []);
  return {
    valued: list("valued"),
    format: list("format"),
    selecting: list("selecting"),
    leading: list("leading"),
    operand: list("operand"),
    scope: list("scope"),
    unbundled: rows.some(({ unbundled }) => unbundled),
    same: Object.assign(Object.create(null), ...rows.map(({ same }) => same)),
  };
});

/** Reads words much as getopt does, so that `-rm1` equals `-r -m 1`, and `--depth=2` equals `--depth 2`. */
export function readArguments(words: string[], { valued, same, unbundled }: ToolOptions): ToolArgument[] {
  const [left, read] = [words.values(), [] as ToolArgument[]];
  for (const word of left) {
    const [, name, joined] = /^(-[^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    /** Returns whether the option took a value, which `rest` is unless it is empty. */
    const add = (spelling: string, rest = ""): boolean => {
      const option = same[spelling] ?? spelling;
      const isValued = valued.includes(option);
      const next = isValued && !rest && joined === undefined ? left.next().value : undefined;
      const value = isValued ? rest || next : joined;
      read.push({ option, value, written: next === undefined ? word : `${word} ${next}` });
      return isValued;
    };
    if (name === undefined && same[word]) add(word);
    else if (name === undefined) read.push({ value: word, written: word });
    else if (word === "--")
      return [...read, { option: word, written: word }, ...[...left].map((value) => ({ value, written: value }))];
    else if (unbundled || joined !== undefined || valued.includes(name) || /^(--|-\d+$)/.test(name)) add(name, joined);
    else [...name.slice(1)].some((letter, at) => add(`-${letter}`, name.slice(at + 2)));
  }
  return read;
}

/** Whether the first operands are the subcommand of this heading: `log` for "git log". */
export function startsWithSubcommand(heading: string, all: ToolArgument[]): boolean {
  const operands = all.filter(({ option }) => !option);
  return heading
    .split(" ")
    .slice(1)
    .every((word, index) => operands[index]?.value === word);
}

/** An option's name, or else the operand. Every number, as in `git log -10`, has the name `-N`. */
export const nameOf = ({ option, value = "" }: ToolArgument): string => option?.replace(/^-\d+$/, "-N") ?? value;

/** Undoes `spell`, which keeps the `-n` in `git commit -m 'drop -n'` from becoming a word. */
const unspell = (word: string): string => word.replace(/\0(\d+)\0/g, (_, code) => String.fromCharCode(Number(code)));

/** The command's words from this tool's name on, past any wrapper, runner or `rtk`, if it calls the tool. */
export function wordsFrom(tool: string, command: SimpleCommand): string[] | undefined {
  const [first = "", ...rest] = withoutWrappers(spell(command.words)).split(" ");
  const isPrefixed = programName(first) === "rtk";
  const typed = isPrefixed ? rest : [programName(first), ...rest];
  const isTool = typed[0] === tool || (isPrefixed && isRenamedTo(tool, typed[0] ?? ""));
  const words = isTool ? typed.with(0, tool) : withoutRunners(typed.join(" ")).split(" ");
  return words[0] === tool ? words.map((word) => unquote(unspell(word))) : undefined;
}

/** The command's arguments, if it calls this tool and subcommand, such as "git log". */
export function argumentsUnder(heading: string, command: SimpleCommand): ToolArgument[] | undefined {
  const names = heading.split(" ");
  // A command is held against every heading, so most are ruled out before any option is read.
  if (!names.every((name) => command.words.some(({ text }) => text === "rtk" || text.includes(name)))) return undefined;
  const words = wordsFrom(names[0] ?? "", command);
  const all = words && readArguments(words.slice(1), optionsOf(heading));
  return all && startsWithSubcommand(heading, all) ? all : undefined;
}

/** The probes of the tools and subcommands that these calls use. */
export function probesLike<Probe extends { heading: string }>(probes: Probe[], calls: ParsedCommand[]): Probe[] {
  const commands = calls.flatMap((call) => call.commands);
  const isCalled = memoize((heading: string) => commands.some((command) => argumentsUnder(heading, command)));
  return probes.filter(({ heading }) => isCalled(heading));
}
