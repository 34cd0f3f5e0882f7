import { setFlagsFromString } from "node:v8";
import { count } from "../base/words.js";
import type { FileChange, WriteOptions } from "../base/write-files.js";
import { REFERENCE_RULE } from "../handbook/rule.js";
import type { OnProgress } from "../observe/bulk/asker.js";
import type { ExamineOptions } from "../observe/examine.js";
import type { EnvironmentOptions } from "../rtk/load-environment.js";
import type { OpenOptions, Rtk } from "../rtk/open.js";
import type { Settings } from "../subjects/config/settings.js";

/** The flags of every command that asks RTK. */
export interface CommonFlags extends EnvironmentOptions {
  rtk?: string;
  edition?: OpenOptions["edition"];
  exact?: boolean;
  /** Only on the commands that take it. */
  runProbes?: boolean;
}

/** What the command line gives a command. */
export interface Session {
  settings: Settings;
  /** The RTK that the flags and the config file name, or another in the same environment. It is closed at the end. */
  open(spec?: string, overrides?: OpenOptions): Promise<Rtk>;
  /** The set-up that the flags and the config file name, with nothing from the user's home. */
  named: EnvironmentOptions;
  /** Whether a file is the project's own, or one that the user chose. `own` adds to those on the command line. */
  mayWrite(path: string, own?: string[]): boolean;
  /** Changes all the files or none. It refuses one that may not be written. */
  write(changes: FileChange[], options?: WriteOptions & { own?: string[] }): void;
  /** An `rtk` that is first on PATH, lies in the project, and so was passed over. */
  skippedRtk?: string;
  onProgress: OnProgress;
  /** From now on, the first Ctrl-C aborts this signal rather than the process. */
  catchInterrupt(): AbortSignal;
}

const LARGE_INPUT = 80_000;

/** What every run of the engine takes from the flags and the config file, and the name of the handbook's rule. */
export async function engineOptions(
  { settings, onProgress }: Session,
  { exact }: Pick<CommonFlags, "exact">,
  commands = 0,
) {
  // V8 lets its heap grow to four times what is live. On a large input, more frequent collections are the better price.
  if (commands > LARGE_INPUT) setFlagsFromString("--heap-growing-percent=30");
  const { files, label } = settings.handbook;
  // The reader of the RTK paragraph is loaded only for a user who has files.
  const own =
    files.length > 0
      ? (await import("../handbook/read/index.js")).readRule(
          files.map(({ path }) => path),
          label,
        )
      : undefined;
  const options = {
    exact,
    rule: own?.rule ?? REFERENCE_RULE,
    known: settings.known,
    onProgress,
  } satisfies ExamineOptions;
  return { options, ruleFile: own?.path };
}

export const skippedNote = (lines: number): string[] =>
  lines > 0 ? [`Skipped ${count(lines, "line")} of transcripts or histories that could not be read.`] : [];
