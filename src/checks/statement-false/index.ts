import { abridge } from "../../base/escape.js";
import { describePlaces } from "../../base/paths.js";
import { type Row, rowsOf } from "../../base/rows.js";
import type { FileChange } from "../../base/write-files.js";
import type { HandbookResult, PlacedClaim } from "../../handbook/check-files.js";
import { isFalse, LINE_CAUSE } from "../../handbook/remark.js";
import type { Draft } from "../../remedies/remedy.js";
import { describeAnswer } from "../../rtk/reply.js";
import type { AboutStatement, Fault, FaultOf, ProjectCheck, Proposal } from "../check.js";
import type { Survey } from "../survey.js";

const MOST_PLACES = 8;

/** The edit of a file is one remedy, whose text is the new lines. */
function correctionOf({ mendedBy, places }: PlacedClaim, { changes }: HandbookResult): Draft[] {
  const own = mendedBy === "write" ? changes.filter(({ path }) => places.some(({ file }) => file === path)) : [];
  return own.map(editOf);
}

const edits = new WeakMap<FileChange, Draft>();

function editOf(change: FileChange): Draft {
  const known = edits.get(change);
  if (known) return known;
  const old = new Set(change.before?.split(/\r?\n/));
  const text = (change.after ?? "")
    .split(/\r?\n/)
    .filter((line) => !old.has(line))
    .join("\n");
  return edits.set(change, { kind: "edit", file: change.path, text }).get(change) as Draft;
}

/** The faults of those claims that have something wrong with them. Each carries its edits. */
export function faultsOfClaims(
  { handbook, rtk }: Survey,
  isWanted: (claim: PlacedClaim) => boolean,
): FaultOf<AboutStatement, Draft[]>[] {
  return (handbook?.claims ?? []).flatMap((statement) => {
    const { severity, cause = LINE_CAUSE, verdict, message = statement.text } = statement;
    if (!severity || !isWanted(statement)) return [];
    const judged = isFalse(statement) && cause !== "guide-stale" ? `${verdict} on RTK ${rtk.version}: ` : "";
    // Without these words, "contradicted: git status is not rewritten" would read as the fact.
    const quoted = judged && cause !== LINE_CAUSE && !statement.message ? "the statement that " : "";
    return {
      cause,
      severity,
      message: judged + quoted + message,
      subject: { statement },
      details: correctionOf(statement, handbook as HandbookResult),
    };
  });
}

export function claimEvidence({
  verdict,
  failure,
  expected = "",
  message,
  write,
  mendedBy,
  advice,
  observed = [],
  places,
}: PlacedClaim): Row[] {
  const isVacuous = verdict === "vacuous";
  return rowsOf(
    failure && [isVacuous ? "control" : "command", failure.command],
    failure && !message && [isVacuous ? "needed" : "claimed", expected],
    failure && ["actual", describeAnswer(failure.actual)],
    ...observed.flatMap(({ command, actual }): Row[] => [
      ["command", command],
      ["actual", describeAnswer(actual)],
    ]),
    write && mendedBy === "hand" && ["write", write],
    advice && [
      "advice",
      `"${abridge(advice, 120)}" depends on the false statement, so rewrite both by hand`,
      { prose: true },
    ],

    places.length > 1 && ["also at", describePlaces(places.slice(1), MOST_PLACES)],
  );
}

/** The handbook's own code has read each edit back, and has seen that it holds. */
export const proposeEdits = {
  propose: ({ details }: Fault<Draft[]>): Proposal | undefined =>
    details?.length ? { options: [details] } : undefined,
};

export const isDeprecation = ({ cause }: PlacedClaim): boolean => cause === "deprecated-subcommand";

export const statementFalse: ProjectCheck<AboutStatement, Draft[]> = {
  needs: "survey",
  run: (survey) => faultsOfClaims(survey, (claim) => !isDeprecation(claim)),
  usedBy: ["handbook", "doctor", "gate"],
  evidence: ({ subject }) => claimEvidence(subject.statement),
  remedy: proposeEdits,
  causes:
    /^(false-(pair|coverage|structure)|missing-subcommand|all-rewritten|prefix-always-safe|handbook-wrong|guide-(stale|reworded))$/,
  nextStep:
    "Reword each false statement by hand: its `write` row gives the true fact. To keep one as it is, put <!-- rtk-conform: ignore --> above it.",
};
