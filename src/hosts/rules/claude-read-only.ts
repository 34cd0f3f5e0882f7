import { unquote } from "../../shell/word.js";
import { measured, type ReadOnlyForms } from "./claude-habits.js";
import { behindWrappers, hasGlob, splitName } from "./claude-parts.js";

type Answer = boolean | "unsure";

/** `sed -n '1,5p;9p' FILE`, and `sed s/a/b/` with no file. Claude Code takes any other use of sed for a write. */
export function isReadOnlySed(args: string[]): Answer {
  const options = args.filter((word) => word.startsWith("-")).join(" ");
  const [script = "", ...files] = args.filter((word) => !word.startsWith("-"));
  if (/^\d+(,\d+)?p(; ?\d+(,\d+)?p)*$/.test(script)) return options === "-n" || (!/-[ie]/.test(options) && "unsure");
  if (/^[\d,p; ]*$/.test(script)) return "unsure";
  if (files.length > 0 || !script.startsWith("s/") || !/^(-[Er])?$/.test(options)) return false;
  return /^s\/[\w ^.*:=-]*\/[\w .:=-]*\/g?$/.test(script) || "unsure";
}

/** Whether one option is on the list, and how many words it takes up with its value. */
function checkOption(word: string, next: string | undefined, { options }: ReadOnlyForms): [Answer, number] {
  const name = /^-\d+$/.test(word)
    ? "-1"
    : Object.hasOwn(options, word)
      ? word
      : (/^--[^=]*|^-./s.exec(word)?.[0] ?? word);
  const [kind, rest] = [options[name], name === "-1" ? "" : word.slice(name.length)];
  if (kind === undefined) return ["unsure", 1];
  if (kind === "refused") return [rest ? "unsure" : false, 1];
  if (kind === "flag") return [[...rest].every((letter) => options[`-${letter}`] === "flag") || "unsure", 1];
  if (kind === "format") return [/^=(format:)?(%([hHs]|[ac][nde])[ |]*)+$/.test(rest) || "unsure", 1];
  if (rest && kind.endsWith("apart")) return [false, 1];
  const value = rest ? rest.replace(/^=/, "") : (next ?? "");
  // Of a value that is joined to a short option, as in `-d/`, only numbers were measured.
  const isText = kind.startsWith("text") && (!rest || name.startsWith("--"));
  return [(isText ? /^[^-]/ : /^\d+$/).test(value) || "unsure", rest ? 1 : 2];
}

function checkArguments(args: string[], forms: ReadOnlyForms): Answer {
  let [operands, isUnsure, hasOptions] = [0, false, false];
  for (let at = 0; at < args.length; ) {
    const word = args[at] as string;
    if (word === "--") operands += args.length - at - 1;
    if (word === "--") break;
    const isOption = /^-./s.test(word);
    const [answer, length] = isOption && !forms.anyOption ? checkOption(word, args[at + 1], forms) : [true, 1];
    if (answer === false) return isUnsure && "unsure";
    isUnsure ||= answer === "unsure";
    hasOptions ||= isOption;
    operands += Number(!isOption);
    at += length;
  }
  const fits = operands === 0 ? forms.bare : forms.operands === "many" || (forms.operands === "one" && operands === 1);
  // An option may make room for an operand, as in `git branch --list a`. So may its form, as in `date +%s`.
  if (!fits) return (hasOptions || !args.every((word) => /^[a-z]/i.test(word))) && "unsure";
  return !isUnsure || "unsure";
}

/** Whether a command, given as typed words, is on Claude Code's list of those that need no rule. */
export function isReadOnly(typed: string[]): Answer {
  const words = behindWrappers(typed, "readOnly").at(-1) ?? [];
  const argv = words.map(unquote);
  const [name, args] = splitName(argv);
  if (args.length <= 1) {
    const whole = measured("wholeCommands", argv.join(" "));
    if (whole !== undefined) return whole;
  }
  if (name === "sed") return !words.some(hasGlob) && isReadOnlySed(args);
  if (name === "[") return "unsure";
  const forms = measured("readOnly", name);
  if (!forms) return forms === undefined && /^(docker|gh)$/.test(name) && args[0] === "compose" ? "unsure" : false;
  if (!forms.globs && words.some(hasGlob)) return false;
  if (!forms.anyText && args.some((word) => /[$`\n]|\{.*(,|\.\.)/s.test(word)))
    return args.some((word) => /[$`]|\{\d*,\d*\}/.test(word)) ? false : "unsure";
  // These read their words as a small language, of which only the simplest forms were measured.
  if (name === "test")
    return (args.length === 2 && forms.options[args[0] ?? ""] !== undefined && checkArguments(args, forms)) || "unsure";
  if (name === "ps" && args.some((word) => /^[a-z]*e/i.test(word))) return "unsure";
  if (name === "jq" && args.some((word, at) => at > 0 && word[0] === "-" && args[at - 1]?.[0] !== "-")) return "unsure";
  if (name === "printf" && args.some((word) => /^-|%[^s]|\\[^nt]/.test(word))) return "unsure";
  return checkArguments(args, forms);
}
