import { uniqueBy } from "../../base/lists.js";
import { badFilesIn } from "../../subjects/project/log.js";
import type { AboutFile, ProjectCheck } from "../check.js";
import type { ProjectSnapshot } from "../project-snapshot.js";
import { escapedExclusions, lackingExclusions } from "./exclusions.js";
import { type SetUpFault, setUpError, setUpWarning } from "./fault.js";
import { binaryFaults, hookFaults } from "./hooks.js";
import { rulesOutOfReach, wideRuleFaults } from "./rules.js";

const badFiles = ({ log = [] }: ProjectSnapshot): SetUpFault[] =>
  badFilesIn(log).map(({ message, isDropped, isVital }) =>
    (isVital ? setUpError : setUpWarning)(isDropped ? "dropped-file" : "unreadable-file", message),
  );

const unlisted = ({ unlistedCopies = [], settings }: ProjectSnapshot): SetUpFault[] =>
  unlistedCopies.map(({ mendWith, hasLine, ...file }) => ({
    cause: hasLine ? "unlisted-copy" : "unlisted-file",
    severity: "warning",
    message: hasLine
      ? `${settings.file} does not list this copy of the RTK paragraph${mendWith ? ", and it is false" : ""}`
      : `${file.file} mentions RTK, and ${settings.file} does not list it${mendWith ? "; it makes false statements" : ""}`,
    subject: { file },
  }));

const untrustedFiles = ({ installed }: ProjectSnapshot): SetUpFault[] =>
  (installed?.untrustedFiles ?? []).map((file) =>
    setUpWarning(
      "rtk-file-untrusted",
      "this file does nothing on this machine until you run `rtk trust`; read it first",
      {
        file,
        line: 1,
      },
    ),
  );

const PARTS = [
  hookFaults,
  badFiles,
  binaryFaults,
  rulesOutOfReach,
  lackingExclusions,
  wideRuleFaults,
  unlisted,
  untrustedFiles,
  escapedExclusions,
];

export const setUp: ProjectCheck<AboutFile, SetUpFault["details"]> = {
  needs: "project",
  judge: (project) =>
    uniqueBy(
      PARTS.flatMap((part) => part(project)),
      ({ message, subject }) => `${subject.file?.file} ${message}`,
    ),
  usedBy: ["doctor", "gate"],
  evidence: ({ details }) => details?.rows ?? [],
  causes: /^(hook|rtk|exclusion|rules|unlisted|unreadable|dropped|version)-(?!only-|as-|before-)/,
  isMendable: true,
  nextStep: "Fix the set-up by hand, as each error says.",
};
