import type { Location } from "../../../base/paths.js";
import type { Classify } from "../../../shell/classify.js";

/** One thing that an agent may run, such as a package script, with each way to call it. */
export interface Task {
  commands: { command: string; source: Location; isExample?: true }[];
}

export interface SourceContext {
  root: string;
  classify: Classify;
  /** Where documents make statements about RTK. A command in one is an example, and no order to run it. */
  statements: Location[];
}

/** One kind of file that holds commands. The file is only read: nothing in it is run. */
export interface CommandSource {
  /** What a report counts, such as "make target". */
  noun: string;
  /** It is held against the file's path from the project's root. */
  pattern: RegExp;
  /** Its files count in dot folders and among fixtures too. */
  isAnywhere?: boolean;
  read(file: string, context: SourceContext): Task[];
}

export const taskAt = (source: Location, ...commands: string[]): Task => ({
  commands: commands.map((command) => ({ command, source })),
});

/** The names of a rule or a recipe are looked for in this many characters at the start of a line. */
export const LONGEST_HEAD = 10_000;
