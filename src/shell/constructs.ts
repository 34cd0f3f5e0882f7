// The table of shell constructs that the classifier marks, with the words and examples that describe each.

export interface ConstructRow {
  /** How a report refers to the construct: "a heredoc". */
  what: string;
  /** How the RTK paragraph refers to the construct, where that is shorter than `what`. */
  name?: string;
  /** An example that can follow a command's words. */
  fragment?: string;
  /** An example that can stand between two commands. */
  operator?: string;
  /** An example with a command in place of the `%`. */
  around?: string;
}

const CONSTRUCTS = {
  "command-substitution": { what: "a command substitution", name: "$(...)", fragment: "$(pwd)", around: "echo $(%)" },
  backticks: { what: "a backtick substitution", name: "backticks", fragment: "`pwd`", around: "echo `%`" },
  "process-substitution": { what: "a process substitution", name: "<(...)", fragment: "<(pwd)", around: "echo <(%)" },
  "output-substitution": { what: "a process substitution for output", name: ">(...)", fragment: ">(pwd)" },
  "arithmetic-expansion": { what: "an arithmetic expansion", name: "$((...))", fragment: "$((1+1))" },
  "parameter-expansion": { what: "a `${…}` expansion", name: "a variable", fragment: "$NAME" },
  "redirect-to-file": { what: "a redirect to a file", fragment: "> out.txt" },
  "redirect-from-file": { what: "a redirect from a file", fragment: "< in.txt" },
  "redirect-null": { what: "a redirect to /dev/null", fragment: "> /dev/null" },
  "redirect-descriptor": { what: "a redirect to a descriptor", name: "2>&1", fragment: "2>&1" },
  heredoc: { what: "a heredoc", fragment: "<<EOF\ntext\nEOF" },
  "here-string": { what: "a here-string", fragment: "<<< text" },
  comment: { what: "a comment", fragment: "# note" },
  "and-chain": { what: "`&&`", name: "&& chains", operator: " && " },
  "or-chain": { what: "`||`", name: "|| chains", operator: " || " },
  sequence: { what: "`;`", name: "; chains", operator: "; " },
  background: { what: "`&`", name: "& chains", operator: " & " },
  "multi-line": { what: "a line break", name: "multi-line blocks", operator: "\n" },
  "for-loop": { what: "a for loop", around: "for f in a b; do %; done" },
  "while-loop": { what: "a while loop", around: "while true; do %; done" },
  subshell: { what: "the `(` of a subshell", name: "a subshell", around: "(%)" },
  "shell-wrapper": { what: "a script in `bash -c`", name: "bash -c", around: "bash -c '%'" },
  group: { what: "the `{` of a group" },
  if: { what: "an `if`" },
  case: { what: "a `case`" },
  function: { what: "a function" },
  test: { what: "a `[[ ]]`" },
  "arithmetic-command": { what: "a `(( ))`" },
  pipeline: { what: "a pipeline" },
  "stderr-pipe": { what: "a `|&` pipe" },
  negation: { what: "`!`" },
  timed: { what: "`time`" },
  coprocess: { what: "a coprocess" },
  assignment: { what: "an assignment" },
  array: { what: "an array" },
  "ansi-c-quote": { what: "a `$'…'` quote" },
  "quoted-newline": { what: "a quoted string over several lines" },
  continuation: { what: "a line continuation" },
} satisfies Record<string, ConstructRow>;

export type ConstructKind = keyof typeof CONSTRUCTS;

export const isConstruct = (name: string): name is ConstructKind => Object.hasOwn(CONSTRUCTS, name);

export function constructRow(kind: ConstructKind): ConstructRow & { name: string } {
  return { name: CONSTRUCTS[kind].what, ...CONSTRUCTS[kind] };
}
