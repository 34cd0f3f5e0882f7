import { groupBy } from "../base/lists.js";
import { type Row, rowsOf } from "../base/rows.js";
import { upperFirst } from "../base/words.js";
import { CHECKS, type Finding, needsAction } from "../checks/index.js";
import type { Remedy } from "../checks/remedy.js";
import { type ListedRemedy, remediesOf } from "../remedies/index.js";
import { isCodexRules } from "../rtk/permissions.js";

const MOST_LISTED = 8;

/** What to add, and where. The remedies share their file and their list. */
export function describeRemedies(remedies: Remedy[]): string {
  const { kind, file, list } = remedies[0] as Remedy;
  const texts = remedies.map(({ text }) => (isCodexRules(file) ? text : JSON.stringify(text)));
  const many = kind === "rule" ? "rules" : "patterns";
  const what = texts.length > MOST_LISTED ? `${texts.length} ${many}, such as ${texts[0]},` : texts.join(", ");
  if (isCodexRules(file)) return `add ${what} to ${file}`;
  return `add ${what} to ${kind === "rule" ? `permissions.${list}` : `${list}, under [hooks]`} in ${file}`;
}

/** An edit of a document is shown as a diff, and so gets no words. */
export const inSets = (remedies: Remedy[]): Remedy[][] => [
  ...groupBy(
    remedies.filter(({ kind }) => kind !== "edit"),
    ({ kind, file, list, beside, text }) => [file, list, kind === "rule" ? beside : text].join(),
  ).values(),
];

export function remedyRows({ remedies, respelling }: Finding): Row[] {
  if (remedies?.length !== 0)
    return inSets(remedies ?? []).map((set) => ["remedy", describeRemedies(set), { prose: true }]);
  if (!respelling) return [["remedy", "none was found", { prose: true }]];
  return [
    ["remedy", `${respelling.title}:`, { prose: true }],
    ...respelling.command.split("\n").map((line): Row => ["", line, { pasted: true }]),
  ];
}

/** What to do about the errors among these findings of commands. */
export function mendingSteps(findings: readonly Finding[]): string[] {
  const errors = findings.filter(needsAction);
  const remedies = remediesOf(errors);
  const mended = new Set(remedies.flatMap(({ causes }) => causes));
  const stepFor = (same: Finding[]): string => {
    const { kind, cause, respelling, remedies } = same.find((one) => one.remedies) ?? (same[0] as Finding);
    if (respelling) return `${respelling.title}, as the remedy for ${cause} shows.`;
    return remedies
      ? `Avoid this form of command, or try a newer RTK: no harmless remedy was found for ${cause}.`
      : CHECKS[kind].nextStep;
  };
  const open = groupBy(
    errors.filter(({ cause }) => !mended.has(cause)),
    ({ cause }) => cause,
  );
  return [
    ...inSets(remedies).map((set) => upperFirst(describeRemedies(set))),
    ...new Set([...open.values()].map(stepFor)),
  ];
}

export function nextSteps(findings: readonly Finding[]): string[] {
  const steps = mendingSteps(findings);
  return steps.length > 0
    ? [
        ...steps,
        "Or accept a finding: add its cause (the name in brackets) and your reason under [known] in rtk-conform.toml.",
      ]
    : [];
}

const SCOPES = { project: "this project", user: "every project of yours" };

function priceOf(remedies: Remedy[]): string {
  const { kind, beside, scope } = remedies[0] as Remedy;
  const cost = Math.min(
    1,
    remedies.reduce((sum, one) => sum + one.cost, 0),
  );
  const share = cost > 0 ? `, which are ${Math.ceil(cost * 100)}% of everyday commands` : "";
  const effects = {
    exclude: `RTK no longer shortens the commands that match${share}`,
    rule: beside
      ? "only commands that your rules already catch are affected"
      : "each of these subcommands runs the words behind it, and will prompt",
  };
  return `for ${SCOPES[scope]}; ${effects[kind as keyof typeof effects]}`;
}

/** The flags that pick these remedies: their ids, or their causes if that is shorter. */
function flagsPicking(remedies: ListedRemedy[]): string {
  const causes = [...new Set(remedies.map(({ causes }) => causes[0]))];
  const names = causes.length < remedies.length ? causes : remedies.map(({ id }) => id);
  return names.length <= MOST_LISTED ? names.map((name) => `--only ${name}`).join(" ") : "--json lists the ids";
}

/** Each remedy with its scope, its cost, and for `doctor` the flag that picks it. */
export function pricedRows(findings: Finding[], withFlags = true): Row[] {
  const all = remediesOf(findings).filter(({ kind }) => kind !== "edit");
  return [
    ...groupBy(all, ({ file, list, optional, beside }) => [file, list, optional, !beside].join()).values(),
  ].flatMap((same) =>
    rowsOf(
      [same[0]?.optional ? "optional" : "remedy", describeRemedies(same), { prose: true }],
      ["", priceOf(same) + (withFlags ? ` (${flagsPicking(same)})` : ""), { prose: true }],
    ),
  );
}
