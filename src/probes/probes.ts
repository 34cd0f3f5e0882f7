import { readFileSync } from "node:fs";
import { packageFile } from "../base/package-file.js";
import type { Location } from "../base/paths.js";
import { parseToml } from "../base/toml.js";

const FILE = "cases/probes.toml";

/** One line of the file. */
interface Row {
  run: string;
  /** The real tool's exit code. */
  exit?: number;
  /** The file that is its standard input. */
  input?: string;
  /** A program that the project holds. */
  stub?: string;
  /** Its faults on the pinned releases. */
  known?: string[];
}

interface ProbeFile {
  stubs: string[];
  files: Record<string, string>;
  probes: Record<string, (string | Row)[]>;
}

/**
 * A harmless command of our own: the only kind whose rewrite is ever run. The class is not exported and has a private
 * member, so no other text can be made into a probe, nor pass for one.
 */
class CallProbe {
  readonly #row: Row;

  constructor(
    row: Row,
    /** Its tool and subcommand, such as "git log". */
    readonly heading: string,
    readonly source: Location,
  ) {
    this.#row = row;
  }

  get row(): Readonly<Row> {
    return this.#row;
  }

  get command(): string {
    return this.#row.run;
  }
}

export type { CallProbe };

export interface ProbeSet extends Omit<ProbeFile, "probes"> {
  probes: CallProbe[];
}

let loaded: ProbeSet | undefined;

function readProbes(): ProbeSet {
  const text = readFileSync(packageFile(FILE), "utf8");
  const file = parseToml(text, FILE) as unknown as ProbeFile;
  const lines = text.split("\n");
  const probes = Object.entries(file.probes).flatMap(([heading, rows]) =>
    rows.map((written) => {
      const row = Object.freeze(typeof written === "string" ? { run: written } : written);
      const line = 1 + lines.findLastIndex((one) => one.includes(`"${row.run}"`) || one.includes(`'${row.run}'`));
      return new CallProbe(row, heading, { file: FILE, line });
    }),
  );
  return { ...file, probes };
}

export const probeSet = (): ProbeSet => (loaded ??= readProbes());
