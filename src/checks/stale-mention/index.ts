import { isDeepStrictEqual } from "node:util";
import { describeLocation, type Location } from "../../base/paths.js";
import { rowsOf } from "../../base/rows.js";
import type { FileChange } from "../../base/write-files.js";
import type { AboutFile, AboutStatement, FaultOf, ProjectCheck } from "../check.js";
import type { ProjectSnapshot } from "../project-snapshot.js";
import { faultsOfStatements, isDeprecation, statementEvidence } from "../statement-false/index.js";
import { uncheckedOnChanges } from "./unchecked.js";

type StaleFault = FaultOf<AboutStatement | AboutFile, FileChange[]>;

const at = ({ file, line }: Location, cause: string, message: string): StaleFault => ({
  cause,
  severity: "warning",
  message,
  subject: { file: { file, line } },
});

/** The lines that name the old version, or a subcommand that is gone or deprecated and has no finding yet. */
function outdated({ leftovers, rtk, handbook }: ProjectSnapshot): StaleFault[] {
  const judged = new Set(
    handbook?.statements.flatMap(({ cause, places }) =>
      cause === "missing-subcommand" || cause === "deprecated-subcommand" ? places.map(describeLocation) : [],
    ),
  );
  const versions = leftovers?.mentions.map((line) =>
    at(
      line,
      "old-version",
      `this still says ${leftovers.version}; change it to ${rtk.version} if it means the current version`,
    ),
  );
  const names = leftovers?.subcommands.flatMap(({ name, change, successor, places }) =>
    (change === "gained" ? [] : places.filter((place) => !judged.has(describeLocation(place)))).map((place) =>
      at(
        place,
        change === "lost" ? "missing-subcommand" : "deprecated-subcommand",
        `rtk ${name} ${change === "lost" ? "is gone" : "still works, but is deprecated"}${successor ? ` in favour of rtk ${successor}` : ""}`,
      ),
    ),
  );
  return [...(versions ?? []), ...(names ?? [])];
}

/** Bullets that differ from the file they are copied from, and other versions of RTK named near the RTK paragraph. */
const outOfStep = ({ handbook }: ProjectSnapshot): StaleFault[] => [
  ...(handbook?.strayBullets ?? []).map(
    (bullet): StaleFault => ({
      ...at(
        bullet,
        "bullet-not-verbatim",
        `this bullet does not appear word for word in ${bullet.handbook}: ${bullet.text}`,
      ),
      severity: "error",
    }),
  ),
  ...(handbook?.otherVersions ?? []).map((mention) =>
    at(
      mention,
      "other-version",
      `another RTK version is named near the RTK paragraph, and is not edited: ${mention.text}`,
    ),
  ),
];

export const staleMention: ProjectCheck<AboutStatement | AboutFile, FileChange[]> = {
  needs: "project",
  judge(project) {
    const old = outdated(project);
    const isTold = (fault: StaleFault): boolean =>
      fault.cause === "other-version" && old.some(({ subject }) => isDeepStrictEqual(subject, fault.subject));
    return [
      ...outOfStep(project).filter((fault) => !isTold(fault)),
      ...old,
      ...faultsOfStatements(project, isDeprecation),
      ...uncheckedOnChanges(project),
    ];
  },
  usedBy: ["handbook", "doctor", "gate"],
  evidence: ({ subject, cause }) => {
    if (!("statement" in subject)) return [];
    const quoted = cause === "unchecked-sentence" && subject.statement.sentence;
    return [...rowsOf(quoted && ["sentence", quoted, { prose: true }]), ...statementEvidence(subject.statement)];
  },
  causes: /^(old-version|other-version|deprecated-subcommand|bullet-not-verbatim|unchecked-sentence)$/,
  isMendable: true,
  nextStep: "Make each of these bullets the same, word for word, as in the file that it is copied from.",
};
