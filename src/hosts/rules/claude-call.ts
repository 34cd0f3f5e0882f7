import type { Classify } from "../../shell/classify.js";
import type { ParsedCommand } from "../../shell/parsed-command.js";
import { programName } from "../../shell/word.js";
import { isWrapper } from "../../shell/wrappers.js";
import { measured } from "./claude-habits.js";
import type { Objection } from "./claude-objection.js";
import { behindWrappers, type Part, splitIntoParts } from "./claude-parts.js";
import { type PathUse, pathsUsedBy } from "./claude-paths.js";
import { syntaxObjections } from "./claude-syntax.js";

/** All that the model reads from a call before it looks at any rule or setting. */
export interface AnalysedCall {
  text: string;
  parts: Part[];
  paths: PathUse[];
  syntax: Objection[];
  hasPipeline: boolean;
  /** Each spelling that deny and ask rules are matched against: `A=1 sudo git 'push'` also gives `git push`. */
  spellings: string[];
  /** Spellings that they may be matched against, behind a wrapper whose options the model cannot read. */
  possibleSpellings: string[];
}

const MOST_WORDS_SKIPPED = 8;

function addSpellings({ spellings, possibleSpellings }: AnalysedCall, { assignments, words, unquoted }: Part): void {
  const layers = behindWrappers(unquoted, "deny");
  const inner = layers.at(-1) ?? [];
  const name = inner[0] ?? "";
  const program = programName(name);
  const add = (command: string): unknown => command === spellings.at(-1) || spellings.push(command);
  add(assignments.concat(words).join(" "));
  for (const layer of layers) add(layer.join(" "));
  if (program !== name) spellings.push(inner.with(0, program).join(" "));
  if (name.startsWith("-") || name.includes("=") || (isWrapper(name) && measured("wrappers", program)?.deny !== false))
    possibleSpellings.push(
      ...inner.slice(1, MOST_WORDS_SKIPPED + 1).map((_, index) => inner.slice(index + 1).join(" ")),
    );
}

export function analyseCall(call: ParsedCommand, classify: Classify): AnalysedCall {
  const parts = splitIntoParts(call, classify);
  const text = call.text.trim();
  const analysed: AnalysedCall = {
    text,
    parts,
    paths: [],
    syntax: syntaxObjections(call),
    hasPipeline: call.constructs.some(({ kind }) => kind === "pipeline"),
    spellings: [text],
    possibleSpellings: [],
  };
  for (const part of parts) {
    addSpellings(analysed, part);
    for (const use of pathsUsedBy(part)) analysed.paths.push(use);
  }
  return analysed;
}
