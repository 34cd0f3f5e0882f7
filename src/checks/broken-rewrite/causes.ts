import type { Span } from "../../shell/parsed-command.js";
import type { Fault } from "../check.js";

/** Causes in which RTK parses the text differently from bash. */
const MISREADINGS = {
  "case-terminator": "the terminator of a case arm is split, which bash cannot parse",
  "case-pattern": "a case pattern is taken for a command",
  "function-name": "the name in a function definition is taken for a command",
  "operator-split": "an operator is split in two",
  "continuation-in-comment": "a backslash that ends a comment pulls the next line into the comment",
  "continuation-in-single-quotes": "a backslash and a newline are removed from single-quoted text",
  "continuation-becomes-space": "a continuation inside a word becomes a space",
  "backslash-crlf": "a backslash before CRLF does not continue the line in bash, but the lines are joined",
  "escaped-backslash": "an escaped backslash at the end of a line is taken for a continuation",
  "escaped-space-trimmed": "an escaped space or tab is trimmed from the end of a word",
  "unicode-trim": "a character that bash keeps in a word is treated as whitespace",
  "apostrophe-in-comment": "a quote mark in a comment is taken to open a string, so quoted text after it is edited",
  "ansi-c-quote": "an escaped quote is taken to end a $'…' string, so quoted text is edited",
  "nested-quotes": "quotes inside a quoted expansion are taken to end it, so quoted text is edited",
  "assignment-value-split": "part of an assignment's value is taken for a command",
  "array-value-split": "an element of an array is taken for a command",
  "assignment-as-path": "an assignment is taken for a program's path, so the variable is never set",
  "bracket-as-path": "the bracket that opens a subshell is taken for part of a program's path",
  "operators-in-expansion": "text inside ${…} is taken for a shell operator",
  "operators-in-test": "text inside [[ ]] is taken for a shell operator",
  "operators-in-arithmetic": "an arithmetic operator is taken for a shell operator",
};

/** Causes in which the rewrite runs another program, or loses part of what the command asked for. */
const OTHER_PROGRAMS = {
  "package-script": "the project's script is replaced by RTK's handler of the same name",
  biome: "biome is dropped, and its arguments go to RTK's ESLint handler",
  yadm: "yadm becomes git, which acts on another repository",
  "cat-late-option": "an option goes to rtk read, which lacks it or gives it another meaning",
  "read-without-file": "a command that reads standard input becomes rtk read with no file",
  "line-count-dropped": "head or tail becomes a read of the whole file",
  "shell-function": "a name that this call binds to a function, an alias or a path now runs the program of that name",
  "golangci-redirect": "the redirect of golangci-lint is dropped",
};

/** Causes in which RTK's filtered output reaches a program or a file, and not the agent. */
const FILTERED_INPUTS = {
  "producer-into-pipe": "a command is wrapped although a program reads its output",
  "compound-into-pipe": "a command is wrapped although a program reads the output of the loop or group around it",
  "function-into-pipe": "a command is wrapped although a program reads the output of its function",
  "output-into-file": "a command is wrapped although its output goes to a file",
  "output-substituted": "a command is wrapped although a substitution takes its output",
};

/** General descriptions of what differs, for when no cause above explains it. */
const DIFFERENCES = {
  "syntax-corruption": "the rewrite is not valid bash",
  "structure-changed": "an operator, a keyword or a command is added, dropped or replaced",
  "redirect-dropped": "a redirect is dropped",
  "redirect-changed": "a redirect is added or changed",
  "assignment-changed": "an assignment is added, dropped or changed",
  "word-changed": "a word is added, dropped or changed",
  "wrong-program": "the program is replaced by one that is not in the table of equivalents",
  "rtk-as-argument": "rtk is inserted among the arguments of a program that is not known to run them",
};

const ERRORS = { ...MISREADINGS, ...OTHER_PROGRAMS, ...FILTERED_INPUTS, ...DIFFERENCES };

/** Whether the cause comes from the call's shell structure and not from one program, so that no exclusion fixes it. */
export const isOfStructure = (cause: string): boolean => cause in MISREADINGS || cause in FILTERED_INPUTS;

const OF_SCRIPTS: string[] = ["package-script", "script-or-tool"] satisfies BreakCause[];

/** Whether the cause is that RTK runs a tool in place of a package script. */
export const isOfScript = (cause: string): boolean => OF_SCRIPTS.includes(cause);

const WARNINGS = {
  "operators-in-comment": "a comment is edited, which changes nothing that runs",
  "producer-before-head-tail": "head or tail sees RTK's shortened output, not the real one, as RTK intends",
  "descriptor-redirect": "filtered output goes to a descriptor that may not be the agent's",
  "path-prefix": "rtk is looked up on a PATH that was chosen for another program",
  "gradle-wrapper": "the system's Gradle gets the rewrite of the project's wrapper",
  "jest-run": "Jest has no run subcommand, so the dropped word was a test filter",
  "script-or-tool": "the tool runs, although a project's script of that name would come first",
  "several-files": "the operand can be several files, and rtk read drops the banner that names each",
  "rails-as-rake": "rails becomes RTK's rake handler, which chooses for itself what to run",
  "operators-in-subscript": "a subscript is respaced, which changes the key if the array is associative",
  "rtk-before-builtin": "rtk is a process of its own, so a builtin behind it cannot change this shell",
  "exclusion-escaped": "your config excludes this program, and RTK rewrites this spelling of it all the same",
  "git-in-worktree": "Claude Code refuses `rtk git` in an agent's worktree; exclude git, or use a newer RTK",
  "other-install": "RTK looks the tool up again, and may find another installation of it",
};

export type BreakCause = keyof typeof ERRORS | keyof typeof WARNINGS;

const MESSAGES: Record<BreakCause, string> = { ...ERRORS, ...WARNINGS };

/** RTK does this on purpose, and to a fifth of real commands, so a report mentions this cause only when asked. */
export const BY_DESIGN: BreakCause = "producer-before-head-tail";

export const CAUSES = Object.keys(MESSAGES) as BreakCause[];

/** A cause, at its place in the command. */
export interface Break extends Span {
  cause: BreakCause;
}

export const breakAt = (cause: BreakCause, { start, end }: Span): Break => ({ cause, start, end });

export const faultOf = (found: Break): Fault => ({
  cause: found.cause,
  severity: found.cause in ERRORS ? "error" : "warning",
  message: MESSAGES[found.cause],
  span: { start: found.start, end: found.end },
});
