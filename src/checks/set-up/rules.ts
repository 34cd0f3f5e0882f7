// Permission rules that reach too far, or that do not reach all who should see them.

import { join } from "node:path";
import { rowsOf } from "../../base/rows.js";
import { count } from "../../base/words.js";
import { codex } from "../../hosts/codex.js";
import type { RuleFile } from "../../rtk/permissions.js";
import { TRUST_PROJECT } from "../../subjects/hooks/switches.js";
import type { InstalledSetUp, ProjectSnapshot } from "../project-snapshot.js";
import { type SetUpFault, setUpWarning } from "./fault.js";

export const wideRuleFaults = ({ wideRules = [] }: ProjectSnapshot): SetUpFault[] =>
  wideRules.map(({ rule, allowsAll, escapes }) => {
    const [first] = escapes;
    const passes = first && `a typed \`${first.typed}\` gets past the ${first.rule.list} rule ${first.rule.text}`;
    const effect = allowsAll
      ? `lets every rewritten command run with no prompt${passes ? `, and ${passes}` : ""}`
      : `is so wide that ${passes}`;
    const rows = rowsOf(
      allowsAll && [
        "better",
        "remove it: RTK's hook allows what your other rules allow. No twin stops every spelling, such as `rtk run -c '…'`",
        { prose: true },
      ],
    );
    const details = { rows, untwinned: escapes.map((one) => one.rule) };
    return setUpWarning("rtk-allowed", `the allow rule ${rule.text} ${effect}`, rule.source, {
      concern: "rules",
      details,
    });
  });

function hidden({ folder, missed }: InstalledSetUp["hidingFolders"][number]): SetUpFault[] {
  const [[first], nearer] = [missed, join(folder, ".claude")];
  const lost = `${count(missed.length, "rule")} of the project's, such as ${first?.list} ${first?.text}`;
  const advice = `copy the rules into ${nearer}/settings.json, or move that folder's content to the project's .claude`;
  const message = `while an agent works in ${folder || "this folder"}, RTK reads ${nearer} and misses ${lost}; ${advice}`;
  return first ? [setUpWarning("rules-hidden", message, first.source)] : [];
}

/** RTK's hook allows what such a file allows, though Claude Code would have prompted. */
function readOnlyByRtk({ path, rules, hiddenFrom, isSkipped }: RuleFile): SetUpFault[] {
  const allowed = rules.find((rule) => hiddenFrom === "host" && rule.list === "allow" && !rule.isOnFiles);
  const advice = "move the rules that you want into the project's settings, and delete the rest";
  const message = `Claude Code does not use the rules of ${path} here, but RTK does, so its hook allows ${allowed?.text}; ${advice}`;
  return allowed && !isSkipped ? [setUpWarning("rules-stray", message, allowed.source)] : [];
}

function untrusted({ path, rules, owner }: RuleFile): SetUpFault[] {
  const allowed = rules.find(({ list, isOnFiles }) => list === "allow" && !isOnFiles);
  if (owner === codex)
    return [
      setUpWarning(
        "rules-untrusted",
        `Codex ignores ${path} on this machine; ${TRUST_PROJECT}. The rules were examined all the same`,
        rules[0]?.source,
      ),
    ];
  const message = `Claude Code does not trust this project yet, so \`claude -p\` ignores its allow rules. RTK's hook obeys them, and lets ${allowed?.text} run unasked; read the rules before you run an agent here`;
  return allowed ? [setUpWarning("rules-untrusted", message, allowed.source)] : [];
}

export const rulesOutOfReach = ({ installed }: ProjectSnapshot): SetUpFault[] =>
  installed
    ? [
        ...installed.hidingFolders.flatMap(hidden),
        ...installed.ruleFiles.flatMap(readOnlyByRtk),
        ...installed.ruleFiles.filter(({ isUntrusted }) => isUntrusted).flatMap(untrusted),
      ]
    : [];
