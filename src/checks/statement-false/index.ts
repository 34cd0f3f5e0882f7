import { abridge } from "../../base/escape.js";
import { describePlaces } from "../../base/paths.js";
import { type Row, rowsOf } from "../../base/rows.js";
import type { FileChange } from "../../base/write-files.js";
import type { HandbookResult, PlacedStatement } from "../../handbook/result.js";
import { isFalse, PARAGRAPH_CAUSE } from "../../handbook/statement.js";
import { describeAnswer } from "../../rtk/reply.js";
import type { AboutStatement, Fault, FaultOf, ProjectCheck } from "../check.js";
import type { ProjectSnapshot } from "../project-snapshot.js";

const MOST_PLACES = 8;

/** The changes of files that correct a statement. */
const changesFor = ({ mendedBy, places }: PlacedStatement, { changes }: HandbookResult): FileChange[] =>
  mendedBy === "write" ? changes.filter(({ path }) => places.some(({ file }) => file === path)) : [];

/** Null if nothing is wrong with the statement. Where it is not binding, even a false one is only a warning. */
export const severityOf = (statement: PlacedStatement): Fault["severity"] | null =>
  isFalse(statement) && statement.isBinding ? "error" : statement.cause ? "warning" : null;

/** The faults of those statements that have something wrong with them. Each carries its edits. */
export function faultsOfStatements(
  { handbook, rtk }: ProjectSnapshot,
  isWanted: (statement: PlacedStatement) => boolean,
): FaultOf<AboutStatement, FileChange[]>[] {
  return (handbook?.statements ?? []).flatMap((statement) => {
    const [{ cause, verdict, message = statement.text }, severity] = [statement, severityOf(statement)];
    if (!cause || !severity || !isWanted(statement)) return [];
    const judged = isFalse(statement) && cause !== "guide-stale" ? `${verdict} on RTK ${rtk.version}: ` : "";
    // Without these words, "contradicted: git status is not rewritten" would read as the fact.
    const quoted = judged && cause !== PARAGRAPH_CAUSE && !statement.message ? "the statement that " : "";
    return {
      cause,
      severity,
      message: judged + quoted + message,
      concern: isDeprecation(statement) ? "naming" : undefined,
      subject: { statement },
      details: changesFor(statement, handbook as HandbookResult),
    };
  });
}

export function statementEvidence({
  verdict,
  failure,
  expected = "",
  message,
  write,
  mendedBy,
  advice,
  observed = [],
  places,
}: PlacedStatement): Row[] {
  const isVacuous = verdict === "vacuous";
  return rowsOf(
    failure && [isVacuous ? "control" : "command", failure.command],
    failure && !message && [isVacuous ? "needed" : "stated", expected],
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

export const isDeprecation = ({ cause }: PlacedStatement): boolean => cause === "deprecated-subcommand";

export const statementFalse: ProjectCheck<AboutStatement, FileChange[]> = {
  needs: "project",
  judge: (project) => faultsOfStatements(project, (statement) => !isDeprecation(statement)),
  usedBy: ["handbook", "doctor", "gate"],
  evidence: ({ subject }) => statementEvidence(subject.statement),
  causes:
    /^(false-(pair|coverage|structure)|missing-subcommand|all-rewritten|prefix-always-safe|handbook-wrong|guide-(stale|reworded))$/,
  isMendable: true,
  nextStep:
    "Reword each false statement by hand: its `write` row gives the true fact. To keep one as it is, put <!-- rtk-conform: ignore --> above it.",
};
