// What Claude Code does beyond its rules, which it does not publish in full. `npm run reports:claude-code` measures
// these tables on the real program. A key that a table lacks was not measured, unless the table says otherwise.

import { packageFile } from "../../base/package-file.js";
import { readText } from "../../base/text-file.js";

/** `number-apart` and `text-apart` take their value only as the next word: `-n 5`, and not `-n5`. `format`: `--format=%h`. */
export type OptionKind = "flag" | "refused" | "format" | `${"number" | "text"}${"" | "-apart"}`;

/** The forms in which a program, or a subcommand such as `git log`, needs no rule. */
export interface ReadOnlyForms {
  /** With no operand. */
  bare: boolean;
  operands: "none" | "one" | "many";
  /** Its options are not checked. */
  anyOption: boolean;
  /** With an unquoted `*.ts`. */
  globs: boolean;
  /** With a quoted word that looks like shell syntax, such as `'a{1,2}'` or `'a$'`. */
  anyText: boolean;
  options: Record<string, OptionKind>;
}

/** When Claude Code prompts for a program although an allow rule matches it. */
export interface ProgramGuard {
  /** `outside`: for an operand that is a path outside the project. */
  asks: "always" | "outside" | "outside-or-option";
  /** 1 if the first operand is no path, as with grep's pattern. */
  firstPath?: number;
  writes?: boolean;
  obeysReadRules?: boolean;
}

/** Which checks look past a wrapper such as `timeout 5`, to the command behind it. */
export type WrapperPasses = Record<"allow" | "readOnly" | "deny" | "paths", boolean>;

interface MeasuredTables {
  /** Null for a program that always needs a rule. */
  readOnly: ReadOnlyForms | null;
  /** Whether a command such as `node --version` needs no rule. */
  wholeCommands: boolean;
  /** It has rows only for the programs that were found to have a guard. */
  guards: ProgramGuard;
  /** Whether `Bash(find *)` covers the option. */
  findOptions: boolean;
  /** Whether a file or folder of this name may be written to under an allow rule. */
  writableNames: boolean;
  /** Whether an allow rule matches past `NAME=value`. */
  variables: boolean;
  wrappers: WrapperPasses;
  /** Whether a call with this construct can be allowed by rules. */
  constructs: boolean;
}

const { schema, version, ...recorded } = JSON.parse(readText(packageFile("reports/claude-code.json")));

/** The version of Claude Code on which this model was measured. */
export const measuredVersion: string = version;

const tables = Object.fromEntries(
  Object.entries(recorded).map(([name, table]) => [name, new Map(Object.entries(table as object))]),
) as { [Name in keyof MeasuredTables]: Map<string, MeasuredTables[Name]> };

export const measured = <Name extends keyof MeasuredTables>(
  table: Name,
  key: string,
): MeasuredTables[Name] | undefined => tables[table].get(key);
