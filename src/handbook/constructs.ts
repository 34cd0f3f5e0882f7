import type { ConstructKind } from "../shell/shape.js";

/**
 * The constructs that a line can name. `name` is how a generated line writes one. A probe puts `fragment` after
 * a command, `operator` between two, or a command in place of the `%` in `around`.
 */
const CONSTRUCTS = {
  "command-substitution": { name: "$(...)", fragment: "$(pwd)", around: "echo $(%)" },
  backticks: { name: "backticks", fragment: "`pwd`", around: "echo `%`" },
  "process-substitution": { name: "<(...)", fragment: "<(pwd)", around: "echo <(%)" },
  "output-substitution": { name: ">(...)", fragment: ">(pwd)" },
  "arithmetic-expansion": { name: "$((...))", fragment: "$((1+1))" },
  "parameter-expansion": { name: "a variable", fragment: "$NAME" },
  "redirect-to-file": { name: "a redirect to a file", fragment: "> out.txt" },
  "redirect-from-file": { name: "a redirect from a file", fragment: "< in.txt" },
  "redirect-null": { name: "a redirect to /dev/null", fragment: "> /dev/null" },
  "redirect-descriptor": { name: "2>&1", fragment: "2>&1" },
  heredoc: { name: "a heredoc", fragment: "<<EOF\ntext\nEOF" },
  "here-string": { name: "a here-string", fragment: "<<< text" },
  comment: { name: "a comment", fragment: "# note" },
  "and-chain": { name: "&& chains", operator: " && " },
  "or-chain": { name: "|| chains", operator: " || " },
  sequence: { name: "; chains", operator: "; " },
  background: { name: "& chains", operator: " & " },
  "multi-line": { name: "multi-line blocks", operator: "\n" },
  "for-loop": { name: "a for loop", around: "for f in a b; do %; done" },
  "while-loop": { name: "a while loop", around: "while true; do %; done" },
  subshell: { name: "a subshell", around: "(%)" },
  "shell-wrapper": { name: "bash -c", around: "bash -c '%'" },
} satisfies Partial<Record<ConstructKind, Form>>;

interface Form {
  name: string;
  fragment?: string;
  operator?: string;
  around?: string;
}

export type Named = keyof typeof CONSTRUCTS;

export const formOf = (construct: Named): Form => CONSTRUCTS[construct];
