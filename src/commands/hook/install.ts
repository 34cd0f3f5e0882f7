import { basename, resolve } from "node:path";
import { shownPath } from "../../base/paths.js";
import { count } from "../../base/words.js";
import type { FileChange, writeFiles } from "../../base/write-files.js";
import { needsAction } from "../../checks/index.js";
import { inspect, obstacles } from "../../hosts/subagents/inspect.js";
import { type Block, FILES } from "../../hosts/subagents/manifest.js";
import { applyChanges, planInstall, planUninstall } from "../../hosts/subagents/plan-install.js";
import type { Argument } from "../../hosts/subagents/shell-command.js";
import { type Target, type TargetFlags, targetsFor } from "../../hosts/subagents/target.js";
import { diffLines, hunkLines } from "../../report/diff.js";
import { type CheckedDocuments, handbookReport, mendCommand } from "../../report/handbook.js";
import type { Report, Section } from "../../report/report.js";
import { rtkJson } from "../../rtk/describe.js";
import { isVersion } from "../../rtk/releases.js";
import { quote } from "../../shell/edit.js";
import { checkedDocuments, respondentsFor } from "../documents.js";
import type { CommonFlags, Session } from "../session.js";
import { type BlockFlags, checkBlocks } from "./block.js";

type InstallFlags = CommonFlags & TargetFlags & BlockFlags & { dryRun?: boolean };

/** The hook's own program files. They are long, and the same in every install, so a dry run shows no diff of them. */
const PROGRAMS = [FILES.launcher, FILES.handler];

/** Only flags are kept for the audit, so that it follows a later change of the config file. */
const auditFlags = ({ rtk, rtkConfig }: InstallFlags, version: string): Record<string, Argument | undefined> => ({
  rtk: rtk === "latest" ? version : rtk === undefined || rtk === "rtk" || isVersion(rtk) ? rtk : { path: resolve(rtk) },
  "rtk-config": rtkConfig === undefined ? undefined : { path: resolve(rtkConfig) },
});

const actionOf = ({ before, after }: FileChange): string =>
  before === null ? "create" : after === null ? "remove" : "update";

function installSections(changes: FileChange[], dryRun: boolean): Section[] {
  const describe = (change: FileChange): string => `${actionOf(change)} ${shownPath(change.path)}`;
  if (!dryRun) return [{ lines: changes.map(describe) }];
  return changes.map((change) =>
    PROGRAMS.includes(basename(change.path))
      ? { lines: [`would ${describe(change)}`] }
      : { title: `would ${describe(change)}`, diff: diffLines(change, 2).slice(2) },
  );
}

/** Settings that the user chose by a flag may lie anywhere, and so may the folder beside them. */
const writerFor =
  ({ settings, folder }: Target, flags: TargetFlags, session: Session): typeof writeFiles =>
  (changes, options) =>
    session.write(changes as FileChange[], { ...options, own: flags.user || flags.settings ? [settings, folder] : [] });

const changesJson = (changes: FileChange[]): object[] =>
  changes.map((change) => ({ path: change.path, action: actionOf(change), diff: hunkLines(change, 2).join("\n") }));

export async function install(_: string[], flags: InstallFlags, session: Session): Promise<Report> {
  const { dryRun = false } = flags;
  const [target] = targetsFor(flags);
  const rtk = await session.open();
  // Checking the block also puts the binary's profile in the cache. The stop hook would have no time to measure it.
  const { own, shared } = await respondentsFor(rtk, session);
  const all = await Promise.all(checkBlocks(target.project === null ? own : shared, flags, session.settings));
  const [main, ...roles] = all.map(({ block }) => block) as [Block, ...Block[]];
  const examined = await Promise.all(all.map(({ report }) => checkedDocuments(report, rtk, session.settings)));
  const shown = Math.max(
    0,
    examined.findIndex(({ findings }) => findings.some(needsAction)),
  );
  const { block, report: result } = all[shown] as (typeof all)[number];
  const checked = handbookReport(
    examined[shown] as CheckedDocuments,
    rtk,
    mendCommand([shownPath(block.path ?? "")], { ...flags, maxBytes: block.maxBytes }, rtk),
  );
  const changes = checked.ok ? planInstall(target, main, rtk.version, auditFlags(flags, rtk.version), roles) : [];
  if (checked.ok && !dryRun) applyChanges(target, changes, writerFor(target, flags, session));
  const warnings = checked.ok ? obstacles([target]) : [];
  const json = {
    rtk: rtkJson(rtk),
    settings: target.settings,
    dryRun,
    ...checked.json,
    changes: changesJson(changes),
    warnings,
  };
  if (!checked.ok) return { ...checked, verdict: "Refused: nothing was installed.", json };

  const having = (wanted: string): number => result.statements.filter(({ verdict }) => verdict === wanted).length;
  const statements = `${count(having("holds"), "statement holds", "statements hold")}, ${having("unchecked")} unchecked`;
  const outcome =
    changes.length === 0 ? "Already installed in" : dryRun ? "A dry run: nothing was written to" : "Installed in";
  return {
    heading: [
      ...checked.heading,
      `The text for subagents: ${Buffer.byteLength(block.text)} of ${block.maxBytes} bytes; ${statements}.`,
      ...roles.map(({ agentType, text }) => `For ${agentType}: its own text of ${Buffer.byteLength(text)} bytes.`),
    ],
    sections: [...installSections(changes, dryRun), { lines: warnings.map((warning) => `warning: ${warning}`) }],
    next: dryRun ? [] : ["Check that subagents receive it: rtk-conform hook probe"],
    verdict: `${outcome} ${shownPath(target.settings)}.`,
    ok: true,
    json,
  };
}

export function uninstall(_: string[], flags: InstallFlags, session: Session): Report {
  const { dryRun = false } = flags;
  const [target, ...others] = targetsFor(flags);
  const changes = planUninstall(target);
  if (!dryRun && changes.length > 0) applyChanges(target, changes, writerFor(target, flags, session));
  const elsewhere = changes.length > 0 ? [] : others.filter(inspect);
  return {
    heading: [],
    sections: installSections(changes, dryRun),
    next: elsewhere.map(({ settings }) => `The hooks are in another file: add --settings ${quote(settings)}`),
    verdict: changes.length > 0 ? undefined : `Nothing is installed in ${shownPath(target.settings)}.`,
    ok: true,
    json: { settings: target.settings, dryRun, changes: changesJson(changes) },
  };
}
