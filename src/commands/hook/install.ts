import { basename, resolve } from "node:path";
import { count } from "../../base/numbers.js";
import { shownPath } from "../../base/paths.js";
import type { FileChange } from "../../base/write-files.js";
import { isVersion } from "../../config/settings.js";
import { probeSubject } from "../../engine/observe.js";
import { diffLines, hunkLines } from "../../report/diff.js";
import type { Report, Section } from "../../report/report.js";
import { rtkJson } from "../../rtk/describe.js";
import { quote } from "../../shell/edit.js";
import { handbookReport, mendCommand } from "../handbook/handbook-report.js";
import type { CommonFlags, Session } from "../session.js";
import { type Block, type BlockFlags, checkBlocks } from "./block.js";
import { inspect, obstacles } from "./inspect.js";
import { FILES } from "./manifest.js";
import { applyChanges, planInstall, planUninstall } from "./plan-install.js";
import type { Argument } from "./shell-command.js";
import { type TargetFlags, targetsFor } from "./target.js";

type InstallFlags = CommonFlags & TargetFlags & BlockFlags & { dryRun?: boolean };

/** The same in every install, and long. */
const PROGRAMS = [FILES.launcher, FILES.handler];

/** Only flags are kept for the audit, so that it follows a later change of the config file. */
const auditFlags = ({ rtk, rtkConfig }: InstallFlags, version: string): Record<string, Argument | undefined> => ({
  rtk: rtk === "latest" ? version : rtk === undefined || rtk === "rtk" || isVersion(rtk) ? rtk : { path: resolve(rtk) },
  "rtk-config": rtkConfig === undefined ? undefined : { path: resolve(rtkConfig) },
});

const actionOf = ({ before, after }: FileChange): string =>
  before === null ? "create" : after === null ? "remove" : "update";

function changeSections(changes: FileChange[], dryRun: boolean): Section[] {
  const describe = (change: FileChange): string => `${actionOf(change)} ${shownPath(change.path)}`;
  if (!dryRun) return [{ lines: changes.map(describe) }];
  return changes.map((change) =>
    PROGRAMS.includes(basename(change.path))
      ? { lines: [`would ${describe(change)}`] }
      : { title: `would ${describe(change)}`, diff: diffLines(change, 2).slice(2) },
  );
}

const changesJson = (changes: FileChange[]): object[] =>
  changes.map((change) => ({ path: change.path, action: actionOf(change), diff: hunkLines(change, 2).join("\n") }));

export async function install(_: string[], flags: InstallFlags, session: Session): Promise<Report> {
  const { dryRun = false } = flags;
  const [target] = targetsFor(flags);
  const rtk = await session.open();
  // This also measures the binary, which the stop hook would have no time for.
  const all = await Promise.all(checkBlocks(probeSubject(rtk), flags, session.settings));
  const [main, ...roles] = all.map(({ block }) => block) as [Block, ...Block[]];
  const { block, report: result } = all.find(({ report }) => !report.ok) ?? (all[0] as (typeof all)[number]);
  const checked = handbookReport(
    result,
    rtk,
    mendCommand([shownPath(block.path ?? "")], { ...flags, maxBytes: block.maxBytes }, rtk),
  );
  const changes = result.ok ? planInstall(target, main, rtk.version, auditFlags(flags, rtk.version), roles) : [];
  if (result.ok && !dryRun) applyChanges(target, changes);
  const warnings = result.ok ? obstacles([target]) : [];
  const json = {
    rtk: rtkJson(rtk),
    settings: target.settings,
    dryRun,
    ...checked.json,
    changes: changesJson(changes),
    warnings,
  };
  if (!result.ok) return { ...checked, verdict: "Refused: nothing was installed.", json };

  const holding = result.claims.filter(({ verdict }) => verdict === "holds").length;
  const claims = `${count(holding, "claim holds", "claims hold")}, ${result.claims.length - holding} unchecked`;
  const outcome =
    changes.length === 0 ? "Already installed in" : dryRun ? "A dry run: nothing was written to" : "Installed in";
  return {
    heading: [
      ...checked.heading,
      `The block: ${Buffer.byteLength(block.text)} of ${block.maxBytes} bytes; ${claims}.`,
      ...roles.map(({ agentType, text }) => `For ${agentType}: a block of ${Buffer.byteLength(text)} bytes.`),
    ],
    sections: [...changeSections(changes, dryRun), { lines: warnings.map((warning) => `warning: ${warning}`) }],
    next: dryRun ? [] : ["Prove that it arrives: rtk-conform hook probe"],
    verdict: `${outcome} ${shownPath(target.settings)}.`,
    ok: true,
    json,
  };
}

export function uninstall(_: string[], flags: InstallFlags): Report {
  const { dryRun = false } = flags;
  const [target, ...others] = targetsFor(flags);
  const changes = planUninstall(target);
  if (!dryRun && changes.length > 0) applyChanges(target, changes);
  const elsewhere = changes.length > 0 ? [] : others.filter(inspect);
  return {
    heading: [],
    sections: changeSections(changes, dryRun),
    next: elsewhere.map(({ settings }) => `The hooks are in another file: add --settings ${quote(settings)}`),
    verdict: changes.length > 0 ? undefined : `Nothing is installed in ${shownPath(target.settings)}.`,
    ok: true,
    json: { settings: target.settings, dryRun, changes: changesJson(changes) },
  };
}
