import { readFileSync } from "node:fs";
import { once } from "../../base/lists.js";
import { packageFile } from "../../base/package-file.js";
import { type Location, lineAt } from "../../base/paths.js";
import { parseToml } from "../../base/toml.js";

const FILE = "cases/probes.toml";

const textOfFile = once(() => readFileSync(packageFile(FILE), "utf8"));

/** One line of the file. */
interface Row {
  run: string;
  /** The real tool's exit code. */
  exit?: number;
  /** The file that is its standard input. */
  input?: string;
  /** A program that the project holds. */
  stub?: string;
  /** Of RTK's calls, only the last one that holds this text fails. If none does, all fail. */
  onlyFails?: string;
  /** Its faults on the pinned releases. */
  known?: string[];
}

interface ProbeFile {
  stubs: string[];
  files: Record<string, string>;
  probes: Record<string, (string | Row)[]>;
}

/**
 * A harmless command of our own, whose rewrite is run against stubs. The class is not exported and has a private
 * member, so no other text can be made into a probe, nor pass for one.
 */
class CallProbe {
  readonly #row: Row;

  constructor(
    row: Row,
    /** Its tool and subcommand, such as "git log". */
    readonly heading: string,
  ) {
    this.#row = row;
  }

  get row(): Readonly<Row> {
    return this.#row;
  }

  get command(): string {
    return this.#row.run;
  }

  /** Looked for only when asked, since `check` loads every probe and shows few. */
  get source(): Location {
    const offset = Math.max(...['"', "'"].map((mark) => textOfFile().lastIndexOf(mark + this.command + mark)));
    return { file: FILE, line: lineAt(textOfFile(), offset) };
  }
}

export type { CallProbe };

export interface ProbeSet extends Omit<ProbeFile, "probes"> {
  probes: CallProbe[];
}

export const probeSet = once((): ProbeSet => {
  const file = parseToml(textOfFile(), FILE) as unknown as ProbeFile;
  const probes = Object.entries(file.probes).flatMap(([heading, rows]) =>
    rows.map((row) => new CallProbe(Object.freeze(typeof row === "string" ? { run: row } : row), heading)),
  );
  return { ...file, probes };
});
