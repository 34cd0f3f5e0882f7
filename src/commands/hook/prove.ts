import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { onFile, SetupError } from "../../base/errors.js";
import { shownPath } from "../../base/paths.js";
import type { Row } from "../../base/rows.js";
import { makeScratch } from "../../base/scratch.js";
import { readBytes, readExact, readIfThere } from "../../base/text-file.js";
import { count } from "../../base/words.js";
import { writeFiles } from "../../base/write-files.js";
import { type HookUnderProof, proveDelivery, RUNS, refuseInsideProbe } from "../../hosts/subagents/delivery.js";
import { DEFAULT_MAX_BYTES, stateFolder } from "../../hosts/subagents/handler.js";
import { findHook } from "../../hosts/subagents/hook-settings.js";
import { obstacles } from "../../hosts/subagents/inspect.js";
import { FILES } from "../../hosts/subagents/manifest.js";
import { applyChanges, planInstall, readSettings, runsOnlyOurs } from "../../hosts/subagents/plan-install.js";
import { type Target, type TargetFlags, targetAt, targetsFor } from "../../hosts/subagents/target.js";
import type { Entry, Report } from "../../report/report.js";
import { quote } from "../../shell/edit.js";

interface ProofFlags extends TargetFlags {
  claude: string;
  block?: string;
  maxBytes?: number;
  receipt?: string;
}

/** A block is tried as it would be installed, though its statements are not checked. */
function installInScratch(path: string, maxBytes = DEFAULT_MAX_BYTES): Target {
  const target = targetAt(join(makeScratch().path, "settings.json"));
  const text = readExact(path);
  if (text.trim() === "") throw new SetupError(`${path}: the block is empty`);
  applyChanges(target, planInstall(target, { text, path, maxBytes }, "unchecked"));
  return target;
}

function subjectAmong(targets: Target[], isNamed: boolean): HookUnderProof {
  for (const target of targets) {
    const hook = findHook(readSettings(target) ?? "", target.settings, "SubagentStart");
    if (!hook) continue;
    // If the real settings switch the hook off, stop here. The probe does not load them, so it would pass all the same.
    const [obstacle] = obstacles(targets);
    if (obstacle) throw new SetupError(obstacle);
    if (!isNamed && !target.userLevel && !runsOnlyOurs(target, hook.command))
      throw new SetupError(
        `the project's hook is not the one that this release installs, so it is not run; run hook install again, or if you trust it, add --settings ${quote(shownPath(target.settings))}`,
      );
    const path = join(target.folder, FILES.block);
    return { hook, block: readBytes(path, "document"), project: target.project };
  }
  throw new SetupError(`no hook is installed in ${targets[0]?.settings}; run hook install, or give --block FILE`);
}

export async function probe(_: string[], flags: ProofFlags): Promise<Report> {
  refuseInsideProbe();
  const subject = subjectAmong(
    flags.block === undefined ? targetsFor(flags) : [installInScratch(flags.block, flags.maxBytes)],
    flags.settings !== undefined,
  );
  const receipt = await proveDelivery(flags.claude.includes("/") ? resolve(flags.claude) : flags.claude, subject);
  const path = flags.receipt ?? join(stateFolder(), "probe-receipt.json");
  if (flags.receipt === undefined) onFile(path, () => mkdirSync(stateFolder(), { recursive: true, mode: 0o700 }));
  writeFiles([{ path, before: readIfThere(path), after: `${JSON.stringify(receipt, null, 2)}\n` }]);
  const got = (seen: boolean): string => (seen ? "got the block" : "did not get the block");
  const entries = receipt.runs.map(({ name, passed, subagent, parent, logged }): Entry => {
    const rows: Row[] = [
      ["subagent", got(subagent)],
      ["parent", got(parent)],
      ["hook's log", logged ?? "nothing"],
    ];
    return {
      level: passed ? "notice" : "error",
      word: passed ? "ok" : "FAIL",
      title: RUNS[name].expected,
      rows: passed ? [] : rows,
    };
  });
  const { claudeCode, block } = receipt;
  return {
    heading: [
      `Claude Code ${claudeCode ?? "of unknown version"}, a block of ${count(block.bytes, "byte")} (sha256 ${block.sha256.slice(0, 12)})`,
    ],
    sections: [{ entries }],
    verdict: `Receipt: ${shownPath(path)}`,
    ok: receipt.passed,
    json: receipt,
  };
}
