import { formOf, type Named } from "./constructs.js";
import { scopeOf } from "./judge.js";
import { asFilter, asSource } from "./programs.js";
import type { Effect } from "./rule.js";
import type { Statement } from "./statement.js";

/** `plain` drops the examples, and `terse` every word that it can. */
export const LENGTHS = ["full", "plain", "terse"] as const;
export type Length = (typeof LENGTHS)[number];

const list = (items: string[], conjunction: string): string =>
  [items.slice(0, -1).join(", "), ...items.slice(-1)].filter(Boolean).join(` ${conjunction} `);

function nameAll(constructs: Named[], conjunction: string): string {
  const names = constructs.map((construct) => formOf(construct).name);
  const chains = names.filter((name) => name.endsWith(" chains")).map((name) => name.replace(" chains", ""));
  const bothWays = constructs.includes("redirect-to-file") && constructs.includes("redirect-from-file");
  const rest = names.filter((name) => !name.endsWith(" chains") && !(bothWays && name.endsWith(" a file")));
  const merged = [
    chains.length > 0 && `${list(chains, conjunction)} chains`,
    ...rest,
    bothWays && "a redirect to or from a file",
  ];
  return list(
    merged.filter((name) => name !== false),
    conjunction,
  );
}

const FORMS: [effect: Effect, isSeparator: boolean, conjunction: string, full: string, terse: string][] = [
  ["blocks", false, "or", "A Bash call containing % is never rewritten.", "RTK skips calls with %."],
  ["allows", false, "or", "A call containing % is still rewritten.", "RTK rewrites calls with %."],
  ["splits", true, "and", "% are rewritten segment by segment.", "% go by segment."],
  ["blocks", true, "and", "% are never rewritten.", "RTK skips %."],
  ["leads", true, "and", "In % only the first segment is rewritten.", "In % only the first segment is rewritten."],
  ["joins", true, "and", "% are not rewritten segment by segment.", "% are not split."],
  ["enters", false, "or", "RTK also rewrites inside %.", "RTK rewrites inside %."],
  ["hides", false, "or", "RTK does not rewrite inside %.", "RTK never rewrites inside %."],
];

function wordConstructs(facts: Statement[], length: Length): string[] {
  const said = facts.filter((fact) => fact.about === "construct");
  return FORMS.flatMap(([effect, isSeparator, conjunction, full, terse]) => {
    const group = said.filter((fact) => fact.effect === effect && "operator" in formOf(fact.construct) === isSeparator);
    const names = nameAll(
      group.map(({ construct }) => construct),
      conjunction,
    );
    return group.length > 0 ? [(length === "terse" ? terse : full).split("%").join(names)] : [];
  });
}

function wordPipelines(facts: Statement[], length: Length, producer: string): string[] {
  const { consumers, finals, middle, denied } = scopeOf(facts);
  const isTerse = length === "terse";
  const only = facts.some(({ about }) => about === "only");
  const names = (programs: string[]): string => (isTerse ? programs.join("/") : list(programs, "or"));
  const example = (source: string, filter: string, fate = ""): string =>
    length === "full" ? ` (${source} | ${asFilter(filter)}${fate})` : "";
  const consumer = consumers === "any" ? "sort" : consumers.includes("head") ? "head" : consumers[0];
  const [final] = finals === "any" ? [] : finals;
  const feeds = consumers === "any" ? "any command" : names(consumers);
  const items = [
    consumer && `a ${isTerse ? "" : "supported "}producer feeding ${feeds}${example(producer, consumer)}`,
    middle && "a middle stage",
    final && `a final ${names([...finals])}${isTerse ? "" : " stage"}${consumer ? "" : example(producer, final)}`,
  ].filter((item) => typeof item === "string");
  if (items.length === 0) return only ? ["Pipelines are never rewritten."] : [];
  const [program] = denied.producers;
  const denial = program && (isTerse ? `, not ${program}` : `; ${program} is no such producer`);
  const ending = program
    ? denial + example(asSource(program), consumers === "any" ? "head" : (consumer ?? "head"), " is not rewritten")
    : !consumer && only && !isTerse
      ? ", never the producer"
      : "";
  const joined = items.join(isTerse ? " or " : ", or ");
  return [`In a ${isTerse ? "pipe" : "pipeline"} RTK rewrites ${only ? "only " : ""}${joined}${ending}.`];
}

function wordExample({ command, rewritten, becomes }: Statement & { about: "example" }): string {
  const code = (text: string): string => (text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``);
  return `${code(command)} ${becomes ? `becomes ${code(becomes)}` : rewritten ? "is rewritten" : "is not rewritten"}.`;
}

/** Sentences that say the facts. `producer` is a command for the examples. */
export const word = (facts: Statement[], length: Length, producer: string): string[] => [
  ...wordConstructs(facts, length),
  ...wordPipelines(facts, length, producer),
  ...facts.filter((fact) => fact.about === "example").map(wordExample),
];

/** For the first sentence after the label's colon. */
export const lowerFirst = (sentence: string): string =>
  sentence.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase());

export const upperFirst = (sentence: string): string => sentence.replace(/^[a-z]/, (first) => first.toUpperCase());
