import { resolve } from "node:path";
import { askerFor } from "../answers/asker.js";
import { isVersion } from "../config/settings.js";
import { type BlockFlags, checkBlock } from "../hooks/block.js";
import type { Argument } from "../hooks/command.js";
import { applyChanges, planInstall, planUninstall } from "../hooks/install.js";
import { inspect, obstacles } from "../hooks/status.js";
import { type TargetFlags, targetsFor } from "../hooks/target.js";
import { shownPath } from "../report/hook.js";
import { changesJson, changesText, type InstallReport, installJson, installText } from "../report/hook-install.js";
import { inert } from "../report/inert.js";
import { styleFor } from "../report/style.js";
import { quote } from "../shell/edit.js";
import { type CommonFlags, mendCommand, withRtk } from "./options.js";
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
    const [target] = targetsFor(flags);
    // The stop hook has only seconds, so the binary is measured for it now.
    const [{ block, report }] = await Promise.all([checkBlock(rtk, flags, settings), askerFor(rtk)]);
    const changes = report.ok ? planInstall(target, block, rtk.version, auditFlags(flags)) : [];
    if (report.ok && !dryRun) applyChanges(target, changes);
    const warnings = report.ok ? obstacles([target]) : [];
    const outcome: InstallReport = { rtk, settings: target.settings, dryRun, block, report, changes, warnings };
    if (flags.json) printJson(installJson(outcome));
    else
      print(
        installText(
          outcome,
          mendCommand([flags.block ?? ""], { ...flags, maxBytes: block.maxBytes }, rtk),
          styleFor(process.stdout),
        ),
      );
    process.exitCode = report.ok ? 0 : 1;
  });

export async function uninstall(flags: Flags): Promise<void> {
  const { dryRun = false } = flags;
  const [target, ...others] = targetsFor(flags);
  const changes = planUninstall(target);
  if (!dryRun && changes.length > 0) applyChanges(target, changes);
  if (flags.json) return printJson({ schema: 1, settings: target.settings, dryRun, changes: changesJson(changes) });
  if (changes.length > 0) return print(changesText(changes, dryRun, styleFor(process.stdout)));
  const elsewhere = others
    .filter(inspect)
    .map(({ settings }) => inert(`The hooks are in another file: add --settings ${quote(settings)}`));
  print([`Nothing is installed in ${shownPath(target.settings)}.`, ...elsewhere]);
}
