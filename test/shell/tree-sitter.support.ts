import { createRequire } from "node:module";
import { Language, Parser } from "web-tree-sitter";
import { loadClassifier } from "../../src/shell/classify.js";

await Parser.init();
export const wasm = createRequire(import.meta.url).resolve("tree-sitter-bash/tree-sitter-bash.wasm");
export const parser = new Parser().setLanguage(await Language.load(wasm));
export const classify = await loadClassifier();

export const NODES = {
  command_substitution: /^(command-substitution|backticks)$/,
  process_substitution: /^(process|output)-substitution$/,
  subshell: /^subshell$/,
  if_statement: /^if$/,
  case_statement: /^case$/,
  while_statement: /^while-loop$/,
  function_definition: /^function$/,
  heredoc_redirect: /^heredoc$/,
  herestring_redirect: /^here-string$/,
  comment: /^comment$/,
  "&&": /^and-chain$/,
  "|&": /^stderr-pipe$/,
};

/** Where tree-sitter-bash 0.25.1 is known to read otherwise than bash. */
export const TRAPS = {
  "backticks in a heredoc or in ${…} are no substitution": /(<<|\$\{)[^`]*`/,
  "more after a heredoc's word is an error, as is a second heredoc": /<<-?\s*\S+[^\n]*[;|&<>]|<<[\s\S]*<</,
  "<> is an error": /<>/,
  "`;&` in the last arm of a case is an error": /;& esac/,
  "a stray keyword, `;;` or bracket is no error": /(^|; )fi$|^[^(]*;;|^\w+ \(/,
  "a backslash joins lines that bash keeps apart, or parts what bash joins": /\\[\r\n ]|\n\\/,
  "a closing quote is sought through a comment or in $'…'": /#.*['"]|\$'/,
  "an && inside a test or a sum is a chain": /(\[\[|\(\().*&&/,
  "a pipeline or an assignment runs on into the next line": /[|=].*\n/,
};

export function readings(text) {
  const tree = parser.parse(text);
  const count = (type) => tree.rootNode.descendantsOfType(type).length;
  const theirs = tree.rootNode.hasError ? null : Object.keys(NODES).map(count);
  tree.delete();
  const { error, constructs } = classify(text);
  const ours = Object.values(NODES).map((kinds) => constructs.filter(({ kind }) => kinds.test(kind)).length);
  return [String(theirs), String(error ? null : ours)];
}

export const differingAmong = (commands) => commands.filter((text) => new Set(readings(text)).size > 1);
export const trapOf = (text) => Object.keys(TRAPS).find((name) => TRAPS[name].test(text));
