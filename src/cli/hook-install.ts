import { resolve } from "node:path";
import { askerFor } from "../answers/asker.js";
import { isVersion } from "../config/settings.js";
import { type BlockFlags, checkBlock } from "../hooks/block.js";
import type { Argument } from "../hooks/command.js";
import { applyChanges, planInstall, planUninstall } from "../hooks/install.js";
import { inspect, obstacles } from "../hooks/status.js";
import { type TargetFlags, targetsFor } from "../hooks/target.js";
import { handbookJson, handbookProblems } from "../report/handbook.js";
import { shownPath } from "../report/hook.js";
import { changesJson, changesText } from "../report/hook-changes.js";
import { inert } from "../report/inert.js";
import { count, describeRtk, rtkJson, styleFor } from "../report/style.js";
import { quote } from "../shell/edit.js";
import { type CommonFlags, sameRtkFlags, withRtk } from "./options.js";
import { print, printJson } from "./output.js";

type Flags = CommonFlags & TargetFlags & BlockFlags & { dryRun?: boolean };

/** Only flags are kept for the audit, so that it follows a later change of the config file. */
const auditFlags = ({ rtk, rtkConfig }: Flags): Record<string, Argument | undefined> => ({
  rtk: rtk === undefined || rtk === "rtk" || isVersion(rtk) ? rtk : { path: resolve(rtk) },
  "rtk-config": rtkConfig === undefined ? undefined : { path: resolve(rtkConfig) },
});

export const install = (flags: Flags): Promise<void> =>
  withRtk(flags, async (rtk, settings) => {
    const { dryRun = false } = flags;
    const [style, [target]] = [styleFor(process.stdout), targetsFor(flags)];
    // The stop hook has seconds, and no time to measure a binary that it has not met.
    const [{ block, report }] = await Promise.all([checkBlock(rtk, flags, settings), askerFor(rtk)]);
    const changes = report.ok ? planInstall(target, block, rtk.version, auditFlags(flags)) : [];
    if (report.ok && !dryRun) await applyChanges(target, changes);
    process.exitCode = report.ok ? 0 : 1;
    const warnings = report.ok ? obstacles([target]) : [];
    if (flags.json) {
      return printJson({
        schema: 1,
        rtk: rtkJson(rtk),
        settings: target.settings,
        dryRun,
        ...handbookJson(report),
        changes: changesJson(changes),
        warnings,
      });
    }
    print(describeRtk(rtk));
    if (!report.ok) {
      const words = Object.entries({
        "": flags.block,
        "--label ": flags.label,
        "--max-bytes ": block.maxBytes,
        "--checksums ": flags.checksums,
      });
      const given = words.flatMap(([flag, value]) => (value === undefined ? [] : [flag + quote(String(value))]));
      const mendWith = `rtk-conform handbook ${given.join(" ")} ${sameRtkFlags(rtk)} --write`;
      return print([
        ...handbookProblems(report, { version: rtk.version, mendWith }, style),
        "",
        style.colors.red("Refused: nothing was installed."),
      ]);
    }
    const holding = report.claims.filter(({ verdict }) => verdict === "holds").length;
    const outcome =
      changes.length === 0 ? "Already installed in" : dryRun ? "A dry run: nothing was written to" : "Installed in";
    print([
      `The block: ${Buffer.byteLength(block.text)} of ${block.maxBytes} bytes; ${count(holding, "claim holds", "claims hold")}, ${report.claims.length - holding} unchecked.`,
      ...changesText(changes, dryRun, style),
      `${outcome} ${shownPath(target.settings)}.${dryRun ? "" : " Prove it with: rtk-conform hook probe"}`,
      ...warnings.map((warning) => style.colors.yellow(inert(`warning: ${warning}`))),
    ]);
  });

export async function uninstall(flags: Flags): Promise<void> {
  const { dryRun = false } = flags;
  const [target, ...others] = targetsFor(flags);
  const changes = planUninstall(target);
  if (!dryRun && changes.length > 0) await applyChanges(target, changes);
  if (flags.json) return printJson({ schema: 1, settings: target.settings, dryRun, changes: changesJson(changes) });
  if (changes.length > 0) return print(changesText(changes, dryRun, styleFor(process.stdout)));
  const elsewhere = others
    .filter(inspect)
    .map(({ settings }) => inert(`The hooks are in another file: add --settings ${quote(settings)}`));
  print([`Nothing is installed in ${shownPath(target.settings)}.`, ...elsewhere]);
}
