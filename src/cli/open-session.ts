import { existsSync } from "node:fs";
import { SetupError } from "../base/errors.js";
import { warn } from "../base/notes.js";
import { describeNotRun, describeNotWritten, isChosen, leavesProject, takeProjectOffPath } from "../base/trust.js";
import { writeFiles } from "../base/write-files.js";
import type { CommonFlags, Session } from "../commands/session.js";
import type { OnProgress } from "../observe/bulk/asker.js";
import { requireRunnable } from "../rtk/binary.js";
import { type OpenOptions, openRtk, type Rtk } from "../rtk/open.js";
import type { Settings } from "../subjects/config/settings.js";
import { printAside } from "./output.js";
import { catchInterrupt } from "./signals.js";

/** The paths that the command line may name: each argument, and each flag's value. `docs/*.md` names `docs`. */
export const pathsIn = (args: string[], flags: object): string[] => [
  ...args.map((arg) => (existsSync(arg) ? arg : arg.replace(/[^/]*[*?[{].*/s, "."))),
  ...Object.values(flags)
    .flat()
    .filter((value) => typeof value === "string"),
];

export interface SessionRequest {
  args: string[];
  flags: CommonFlags;
  settings: Settings;
  /** It runs no program of the project's unless `--rtk` asks for it. */
  distrustsProject?: boolean;
  onProgress: OnProgress;
}

/** What a command gets from the command line. `close` closes every RTK that it has opened. */
export function openSession({
  args,
  flags,
  settings,
  distrustsProject,
  onProgress,
}: SessionRequest): Session & { close(): void } {
  const projectRtk = takeProjectOffPath();
  const isRun = projectRtk?.isChosenByUser && (!distrustsProject || flags.rtk === "rtk");
  const skippedRtk = isRun ? undefined : projectRtk?.path;
  const opened: Rtk[] = [];
  // `doctor` turns a binary's fault into a finding. A binary that the project may not run must stop it, so that comes first.
  if (distrustsProject && flags.rtk === undefined) requireRunnable(settings);
  const isWritable: Session["mayWrite"] = (path, own = []) =>
    !leavesProject(path) || isChosen(path, [...pathsIn(args, flags), ...own]);
  return {
    settings,
    onProgress,
    catchInterrupt,
    skippedRtk,
    named: { ...settings, ...flags },
    mayWrite: isWritable,
    write(changes, { own, ...options } = {}) {
      const foreign = changes.find(({ path }) => !isWritable(path, own));
      if (foreign) throw new SetupError(`${describeNotWritten(foreign.path)}; nothing was changed`);
      writeFiles(changes, options);
    },
    async open(spec, overrides) {
      const onDownload = (version: string): unknown => process.stderr.isTTY && printAside(`Fetching RTK ${version}…`);
      // Flags override the config file. With `--here`, the real set-up replaces the files that the config file lists.
      const unlisted = (overrides?.here ?? flags.here) && {
        rtkConfig: undefined,
        rtkPipeline: undefined,
        permissions: undefined,
      };
      const options: OpenOptions = { ...settings, ...unlisted, ...flags, onDownload, ...overrides };
      const [rtk, installed] = [spec ?? options.rtk, isRun ? projectRtk?.path : undefined];
      if (flags.rtk === undefined && rtk === settings.rtk) requireRunnable(settings, installed);
      if (skippedRtk && !distrustsProject && opened.length === 0 && (rtk ?? "rtk") === "rtk")
        warn(describeNotRun(skippedRtk));
      const one = await openRtk({ ...options, rtk, installed });
      opened.push(one);
      return one;
    },
    close() {
      for (const rtk of opened) rtk.close();
    },
  };
}
