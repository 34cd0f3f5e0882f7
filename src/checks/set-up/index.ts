import type { Rule } from "../../agents/rules/host.js";
import { uniqueBy } from "../../base/lists.js";
import { count } from "../../base/numbers.js";
import { type Row, rowsOf } from "../../base/rows.js";
import { firstFew } from "../../base/sentences.js";
import { exclusionOf, twinOf } from "../../remedies/apply.js";
import type { Draft } from "../../remedies/remedy.js";
import type { AboutFile, FaultOf, ProjectCheck, Proposal } from "../check.js";
import type { Survey } from "../survey.js";

/** A fault of the set-up carries its own evidence, and any drafts that would mend it. */
export type SetUpFault = FaultOf<AboutFile, { rows?: Row[]; proposals?: Proposal[] }>;

const MOST_ESCAPES = 6;

const logged = ({ log = [] }: Survey): SetUpFault[] =>
  uniqueBy(
    log.filter((one) => "cause" in one),
    ({ message }) => message,
  ).map(({ source = null, ...problem }) => ({ ...problem, subject: { file: source } }));

const escaped = ({ exclusions = [], rtk }: Survey): SetUpFault[] =>
  exclusions.flatMap(({ pattern, line, witness, escapes }): SetUpFault[] => {
    const fault = {
      severity: "warning",
      subject: { file: { file: rtk.environment.config?.path ?? "", line } },
    } as const;
    if (witness === null)
      return [
        {
          ...fault,
          cause: "exclusion-untried",
          message: `no command was found that RTK rewrites and "${pattern}" excludes, so it was not tried`,
        },
      ];
    if (escapes.length === 0) return [];
    const message = `${count(escapes.length, "spelling")} of an excluded command ${escapes.length === 1 ? "escapes" : "escape"} "${pattern}"`;
    const rows = escapes.slice(0, MOST_ESCAPES).map(({ command }): Row => ["escapes", command]);
    return [{ ...fault, cause: "exclusion-escaped", message, details: { rows: [...rows, ["excluded", witness]] } }];
  });

const tooWide = ({ wideRules = [], rtk }: Survey): SetUpFault[] =>
  wideRules.map(({ rule, allowsAll, escapes }) => {
    const [first] = escapes;
    const passes = first && `a typed \`${first.typed}\` gets past the ${first.rule.list} rule ${first.rule.text}`;
    const effect = allowsAll
      ? `lets every rewritten command run with no prompt${passes ? `, and ${passes}` : ""}`
      : `is so wide that ${passes}`;
    const twinsOf = (guard: Rule): Draft[] =>
      rtk.environment.permissions?.host?.twins(guard, ["rtk"]).map((text) => twinOf(guard, text)) ?? [];
    return {
      cause: "rtk-allowed",
      severity: "warning",
      message: `the allow rule ${rule.text} ${effect}`,
      subject: { file: rule.source },
      details: {
        rows: rowsOf(
          allowsAll && ["better", "remove it: RTK's hook allows what your other rules allow", { prose: true }],
        ),
        proposals: escapes.map((one) => ({ options: [twinsOf(one.rule)] })),
      },
    };
  });

/** RTK never reads a project's config, so each teammate's own has to hold the team's exclusions. */
function notInstalled({ teamConfig, rtk: { environment } }: Survey): SetUpFault[] {
  const installed = new Set(environment.config?.exclusions.map(({ pattern }) => pattern));
  const missing = teamConfig?.exclusions.filter(({ pattern }) => !installed.has(pattern)) ?? [];
  if (!teamConfig || !missing[0]) return [];
  const patterns = firstFew(
    missing.map(({ pattern }) => `"${pattern}"`),
    MOST_ESCAPES,
  );
  return [
    {
      cause: "exclusion-not-installed",
      severity: "error",
      message: `RTK reads only your own config, which lacks ${count(missing.length, "exclusion")} of the team's: ${patterns}`,
      subject: { file: { file: teamConfig.path, line: missing[0].line } },
      details: { proposals: missing.map(({ pattern }) => ({ options: [[exclusionOf(pattern, environment)]] })) },
    },
  ];
}

const unlisted = ({ unlistedCopies = [], settings }: Survey): SetUpFault[] =>
  unlistedCopies.map(({ mendWith, hasLine, ...file }) => ({
    cause: hasLine ? "unlisted-copy" : "unlisted-file",
    severity: "warning",
    message: hasLine
      ? `${settings.file} does not list this copy of the RTK paragraph${mendWith ? ", and it is false" : ""}`
      : `${file.file} mentions RTK, and ${settings.file} does not list it${mendWith ? "; it makes false statements" : ""}`,
    subject: { file },
  }));

export const setUp: ProjectCheck<AboutFile, SetUpFault["details"]> = {
  needs: "survey",
  run: (survey) => [logged, notInstalled, tooWide, unlisted, escaped].flatMap((part) => part(survey)),
  usedBy: ["doctor", "gate"],
  evidence: ({ details }) => details?.rows ?? [],
  remedy: { propose: ({ details }) => details?.proposals },
  causes: /^(hook|rtk|exclusion|rules|unlisted|unreadable|dropped|version)-/,
  nextStep: "Fix the set-up by hand, as each error says.",
};
