import { type ConstructKind, constructRow } from "../../../shell/constructs.js";
import type { Span } from "../../../shell/parsed-command.js";
import { isWrapper, withoutWrappers } from "../../../shell/wrappers.js";
import { asFilter, isFilter } from "../../programs.js";
import { ANY_COMMAND, type Code } from "../../statement.js";
import { readPhrases } from "../grammar/phrases.js";
import { CODE, kindOf, matchesOf, type Skeleton } from "./skeleton.js";

// Finds what a clause is about: commands, such as `git log`, and shell forms, such as "a heredoc" or `sudo`.

/** With its place in the skeleton's text. A `form` is a call with a slot for any command, as in `sudo ‹command›`. */
export type Topic = Span & ({ command: Code; form?: never } | { form: string; command?: never });

const withSlot = (template: string): string => template.replace("%", ANY_COMMAND);

/** Shell forms that have a name in English, and none in the grammar's vocabulary. */
const NAMED_FORMS: [RegExp, string][] = [
  [/\b(?:full|absolute)(?: binary)? paths?\b/g, "/usr/bin/%"],
  [/\bbackslash(?:es)?\b/g, "\\%"],
  [/\benv(?:ironment)?(?:[ -]var(?:iable)?s?)(?: (?:assignments?|prefix(?:es)?))?|\bvariable assignments?/g, "A=1 %"],
  [/\b(?:stderr redirect(?:ion)?s?|redirect(?:s|ing)? stderr)/g, "% 2>&1"],
  [/\bparenthes[ei]s\b/g, "(%)"],
];

function formOfConstruct(construct: ConstructKind, isInside: boolean): string | undefined {
  const { around, fragment, operator } = constructRow(construct);
  if (construct === "background") return "% &";
  if (operator) return `cd /tmp${operator}%`;
  return around && (isInside || !fragment) ? around : fragment && `% ${fragment}`;
}

const STANDS_FOR_COMMAND = /<(?:your[ -])?(?:cmd|command)>|(?<![\w/.-])(?:cmd|command(?!$| \.)|\.{3})(?![\w/.-])/i;
const ENDS_IN_INSIDE = /\b(?:in|inside|within)(?: of)?(?: an?| the)? $/;
const ENDS_IN_PIPE = /\bpip(?:e[sd]?|ing)\b[a-z ]{0,24} (?:to|into|through) (?:[\ue000-\uf7ff](?:,? or |, |\/))*$/;

/** `RTK_OFF=1` gives `RTK_OFF=1 %`, and `| tee log` gives `% | tee log`. `before` is the text ahead of the code. */
function formOfCode(code: string, before: string): string | undefined {
  if (ENDS_IN_PIPE.test(before) && isFilter(code)) return `% | ${asFilter(code)}`;
  if (/^(?:ba|z|da)?sh -l?c(?: ["']?(?:\.{3}|<?\w*(?:cmd|command)>?)["']?)?$/.test(code))
    return `${code.split(" ", 2).join(" ")} '%'`;
  if (/^(?:\| ?\w|[12&]?>>? ?[\w/&])/.test(code)) return `% ${code.replace(/(?<=^\| ?)\w+$/, asFilter)}`;
  // The grammar is slow, and every construct that is written as code has one of these marks.
  const [phrase, another] = /[$<>&|;`/]/.test(code) ? readPhrases(`\`${code}\``) : [];
  if (phrase?.constructs?.[0] && !another) return formOfConstruct(phrase.constructs[0], ENDS_IN_INSIDE.test(before));
  if (/^(?:\\|(?:\/\w+)*\/bin\/)$/.test(code)) return `${code}%`;
  const template = STANDS_FOR_COMMAND.test(code) ? code.replace(STANDS_FOR_COMMAND, "%") : `${code} %`;
  const rest = template.replace(/^(?:\w+=\S* )+/, "");
  if (/^(?:\\|\S*\/)?%(?: [|>&2]|$)/.test(withoutWrappers(rest))) return template;
  // `timeout` needs an operand, and `xargs` reads its arguments anew.
  return isWrapper(code) ? `${code === "timeout" ? "timeout 5" : code} %` : undefined;
}

/** Also `\ls -la`, `'git' log` and `/usr/bin/git`. */
const isCommand = (code: string): boolean => kindOf(code.replace(/^\\|^(?:\/\w+)*\/bin\/|["']/g, "")) === "command";

/** The topics in a part of a skeleton's text, in order. Code that is neither a command nor a form is left out. */
export function topicsIn(text: string, { codesIn }: Skeleton): Topic[] {
  const inCode = matchesOf(new RegExp(CODE, "g"), text).flatMap(({ 0: mark, index: start }): Topic[] => {
    const [code] = codesIn(mark, CODE);
    // What `export` does to later calls cannot be asked of the hook.
    if (!code || kindOf(code.text) === "rewrite" || code.text.startsWith("export ")) return [];
    const [form, end] = [formOfCode(code.text, text.slice(0, start)), start + 1];
    return form ? [{ start, end, form: withSlot(form) }] : isCommand(code.text) ? [{ start, end, command: code }] : [];
  });
  const named = NAMED_FORMS.flatMap(([pattern, form]) =>
    matchesOf(pattern, text).map(({ 0: words, index }) => ({ start: index, end: index + words.length, form })),
  );
  const constructs = readPhrases(text.replace(new RegExp(`[(),]|${CODE}`, "g"), " ")).flatMap(
    ({ constructs: [kind] = [], start, end }) => {
      const form = kind && formOfConstruct(kind, ENDS_IN_INSIDE.test(text.slice(0, start)));
      return form && !named.some((one) => one.start < end && start < one.end) ? { start, end, form } : [];
    },
  );
  const inWords = [...named, ...constructs].map((one) => ({ ...one, form: withSlot(one.form) }));
  return [...inCode, ...inWords].sort((a, b) => a.start - b.start);
}
