import { inWords } from "../../base/words.js";
import { type ConstructKind, constructRow } from "../../shell/constructs.js";
import { asFilter, asSource } from "../programs.js";
import type { Effect } from "../rule.js";
import { ANY, type StructureStatement } from "../statement.js";
import { scopeOf } from "../verify/try-statement.js";

/** `plain` drops the examples, and `terse` every word that it can. */
export const LENGTHS = ["full", "plain", "terse"] as const;
export type Length = (typeof LENGTHS)[number];

function nameAll(constructs: ConstructKind[], conjunction: string): string {
  const names = constructs.map((construct) => constructRow(construct).name);
  const chains = names.filter((name) => name.endsWith(" chains")).map((name) => name.replace(" chains", ""));
  const bothWays = constructs.includes("redirect-to-file") && constructs.includes("redirect-from-file");
  const rest = names.filter((name) => !name.endsWith(" chains") && !(bothWays && name.endsWith(" a file")));
  const merged = [
    chains.length > 0 && `${inWords(chains, conjunction)} chains`,
    ...rest,
    bothWays && "a redirect to or from a file",
  ];
  return inWords(
    merged.filter((name) => name !== false),
    conjunction,
  );
}

/** The sentence for each effect. `%` stands for the names of the constructs that have it. */
const FORMS: [effect: Effect, isSeparator: boolean, conjunction: string, full: string, terse: string][] = [
  ["blocks", false, "or", "A Bash call containing % is never rewritten.", "RTK skips calls with %."],
  ["allows", false, "or", "A call containing % is still rewritten.", "RTK rewrites calls with %."],
  ["splits", true, "and", "% are rewritten segment by segment.", "% go by segment."],
  ["blocks", true, "and", "% are never rewritten.", "RTK skips %."],
  ["leads", true, "and", "In % only the first command is rewritten.", "% are not split."],
  ["joins", true, "and", "% are not rewritten segment by segment.", "% are not split."],
  ["enters", false, "or", "RTK also rewrites inside %.", "RTK rewrites inside %."],
  ["hides", false, "or", "RTK does not rewrite inside %.", "RTK never rewrites inside %."],
];

function wordConstructs(facts: StructureStatement[], length: Length): string[] {
  const said = facts.filter((fact) => fact.about === "construct");
  const sentences = FORMS.flatMap(([effect, isSeparator, conjunction, full, terse]) => {
    const group = said.filter(
      (fact) => fact.effect === effect && "operator" in constructRow(fact.construct) === isSeparator,
    );
    const names = nameAll(
      group.map(({ construct }) => construct),
      conjunction,
    );
    return group.length > 0 ? [(length === "terse" ? terse : full).split("%").join(names)] : [];
  });
  return sentences.map((sentence) => sentence.replace(/^(In multi-line blocks only the first) command/, "$1 line"));
}

function wordPipelines(facts: StructureStatement[], length: Length, producer: string): string[] {
  const { consumers, finals, middles, denied } = scopeOf(facts);
  const isTerse = length === "terse";
  const only = facts.some(({ about }) => about === "only");
  const names = (programs: string[] | "any"): string =>
    programs === "any" ? ANY : isTerse ? programs.join("/") : inWords(programs, "or");
  const example = (source: string, filter: string | undefined, verdict = ""): string =>
    length === "full" && filter ? ` (${source} | ${asFilter(filter)}${verdict})` : "";
  const fed = consumers === "any" ? ["sort"] : consumers;
  // A consumer that is also rewritten as a final stage would blur an example about the producer.
  const consumer = ["head", ...fed].find((name) => fed.includes(name) && !finals.includes(name));
  const feeds = fed.length > 0;
  const items = [
    feeds && `a ${isTerse ? "" : "supported "}producer feeding ${names(consumers)}${example(producer, consumer)}`,
    middles.length > 0 && "a middle stage",
    finals.length > 0 &&
      `a final ${names(finals)}${isTerse ? "" : " stage"}${feeds ? "" : example(producer, finals[0])}`,
  ].filter((item) => item !== false);
  if (items.length === 0) return only ? ["Pipelines are never rewritten."] : [];
  const denials = denied.producers.map((name) =>
    isTerse
      ? `, not ${name}`
      : `; ${name} is no such producer${example(asSource(name), consumer, " is not rewritten")}`,
  );
  const ending = only && !feeds && !isTerse ? ", never the producer" : denials.join("");
  const joined = items.join(isTerse ? " or " : ", or ");
  return [`In a ${isTerse ? "pipe" : "pipeline"} RTK rewrites ${only ? "only " : ""}${joined}${ending}.`];
}

function wordExample({ command, rewritten, becomes }: StructureStatement & { about: "example" }): string {
  const code = (text: string): string => (text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``);
  return `${code(command)} ${becomes ? `becomes ${code(becomes)}` : rewritten ? "is rewritten" : "is not rewritten"}.`;
}

/** Sentences that say the facts. `producer` is a command for the examples. */
export const wordFacts = (facts: StructureStatement[], length: Length, producer: string): string[] => [
  ...wordConstructs(facts, length),
  ...wordPipelines(facts, length, producer),
  ...facts.filter((fact) => fact.about === "example").map(wordExample),
];
