import { readdirSync, readFileSync } from "node:fs";
import * as v from "valibot";
import { sha256 } from "../../base/digest.js";
import { SetupError } from "../../base/errors.js";
import { askGit } from "../../base/git.js";
import { once, uniqueBy } from "../../base/lists.js";
import { packageFile } from "../../base/package-file.js";
import { type Location, lineAt } from "../../base/paths.js";
import { parseToml } from "../../base/toml.js";
import { validate } from "../../base/validate.js";
import { type FactPatterns, GRAMMAR_SOURCE, outputGrammar, type Plan, sizePlans, spellPlan } from "./grammar.js";
import { HARMS, type NamedFault, type ProbeLabel } from "./results.js";

const FOLDER = "cases/output";

// The header of cases/output/git.toml says what each key means.
const texts = v.optional(v.array(v.string()), []);
const flag = v.optional(v.boolean(), false);
const fixtureSchema = v.strictObject({
  files: v.optional(v.record(v.string(), v.string()), {}),
  script: v.optional(v.string(), ""),
});
const rowSchema = v.pipe(
  v.strictObject({
    in: v.string(),
    run: v.string(),
    has: texts,
    lacks: texts,
    same: flag,
    capped: flag,
    writes: flag,
    fault: v.optional(v.string()),
  }),
  v.check(({ has, lacks, same }) => same || has.length + lacks.length > 0, "states nothing: add has, lacks or same"),
);
const fileSchema = v.strictObject({
  real: texts,
  replayed: texts,
  fixtures: v.record(v.string(), fixtureSchema),
  faults: v.optional(
    v.record(
      v.string(),
      v.strictObject({
        harm: v.picklist(HARMS),
        fails: v.optional(v.boolean()),
        what: v.string(),
        when: v.string(),
        only: v.optional(v.string()),
        late: v.optional(v.boolean()),
      }),
    ),
    {},
  ),
  probes: v.record(v.string(), v.array(rowSchema)),
});

/** A generated probe states no text of its own. Its `facts` say what to look for in the output of the typed command. */
export type OutputRow = v.InferOutput<typeof rowSchema> & { facts?: FactPatterns };

/** `key` is the name and a digest of the rest, so that a recording of an older fixture is not replayed. */
export type Fixture = v.InferOutput<typeof fixtureSchema> & {
  name: string;
  key: string;
  /** The user's own project, in which the probe runs. The fixture is then only the repository that git is shown. */
  project?: string;
};

/**
 * A harmless command of our own, which is run as typed and as RTK rewrites it. The class is not exported and has a
 * private member, so no other text can be made into a probe, nor pass for one.
 */
class OutputProbe implements ProbeLabel {
  readonly #row: OutputRow;
  readonly id: string;
  readonly command: string;

  constructor(
    row: OutputRow,
    readonly heading: string,
    readonly source: Location,
    readonly fixture: Readonly<Fixture>,
    readonly fault?: NamedFault,
  ) {
    this.#row = Object.freeze(row);
    this.id = `${row.in}: ${row.run}`;
    this.command = row.run;
  }

  get row(): Readonly<OutputRow> {
    return this.#row;
  }
}

export type { OutputProbe };

export interface OutputProbeSet {
  probes: OutputProbe[];
  /** The programs that are run for real, and those that are replayed from recordings. */
  real: string[];
  replayed: string[];
}

function readProbeFile(file: string): OutputProbeSet {
  const text = readFileSync(packageFile(file), "utf8");
  const { real, replayed, fixtures, faults, probes } = validate(fileSchema, parseToml(text, file), file);
  let offset = text.indexOf("\n[probes]");
  const probeOf = (heading: string, row: OutputRow): OutputProbe => {
    // Rows are read in the order of the file, and each starts with its fixture.
    offset = text.indexOf("{ in = ", offset + 1);
    const source = { file, line: lineAt(text, offset) };
    const named = <T>(table: Record<string, T>, kind: string, name: string): T => {
      if (Object.hasOwn(table, name)) return table[name] as T;
      throw new SetupError(`${file}:${source.line}: this file has no ${kind} named ${name}`);
    };
    const fixture = named(fixtures, "fixture", row.in);
    const key = `${row.in} ${sha256(JSON.stringify(fixture)).slice(0, 8)}`;
    const fault = row.fault === undefined ? undefined : { cause: row.fault, ...named(faults, "fault", row.fault) };
    return new OutputProbe(row, heading, source, Object.freeze({ ...fixture, name: row.in, key }), fault);
  };
  const rows = Object.entries(probes);
  return { real, replayed, probes: rows.flatMap(([heading, some]) => some.map((row) => probeOf(heading, row))) };
}

function readProbeFiles(): OutputProbeSet {
  const names = readdirSync(packageFile(FOLDER)).filter((name) => name.endsWith(".toml"));
  const files = names.sort().map((name) => readProbeFile(`${FOLDER}/${name}`));
  const tools = (key: "real" | "replayed"): string[] => [...new Set(files.flatMap((file) => file[key]))];
  return { probes: files.flatMap(({ probes }) => probes), real: tools("real"), replayed: tools("replayed") };
}

export const outputProbeSet = once(readProbeFiles);

function probeWithFacts(heading: string, run: string, facts: FactPatterns, fixture: Omit<Fixture, "key">): OutputProbe {
  const row = { in: fixture.name, run, has: [], lacks: [], same: false, capped: true, writes: false, facts };
  const key = sha256(JSON.stringify(fixture)).slice(0, 16);
  return new OutputProbe(row, heading, GRAMMAR_SOURCE, Object.freeze({ ...fixture, key }));
}

export function generatedProbe(plan: Plan): OutputProbe {
  const { heading, command, script, facts } = spellPlan(plan);
  const name = `size ${plan.size}${plan.traits.length > 0 ? " with traits" : ""}`;
  return probeWithFacts(heading, command, facts, { name, files: {}, script });
}

/** The probes that try each tool's options at several sizes. */
export const sizeProbes = (): OutputProbe[] => uniqueBy(sizePlans().map(generatedProbe), ({ id }) => id);

/**
 * Our fixed, read-only commands for a project. A repository's config can name programs for git to run, such as filters.
 * So git never sees it: it gets a new repository that borrows the project's objects, its HEAD and a copy of its index.
 * Submodules are taken out of that copy, since git would enter them and read their config.
 */
export function projectProbes(project: string): OutputProbe[] {
  const ask = (...args: string[]): string => askGit(project, ["rev-parse", ...args])?.trim() ?? "";
  const pathOf = (name: string): string => ask("--path-format=absolute", "--git-path", name);
  const files = {
    alternates: pathOf("objects"),
    index: pathOf("index"),
    shallow: pathOf("shallow"),
    head: ask("HEAD"),
  };
  const script = `git init -q -b main; cp alternates .git/objects/info; [ ! -s head ] || git update-ref HEAD $(cat head)
    for file in index shallow; do [ ! -f "$(cat $file)" ] || cp "$(cat $file)" .git/$file; done
    git ls-files --stage | sed -n 's/^160000 /0 /p' | git update-index --index-info`;
  return Object.entries(outputGrammar().project).flatMap(([heading, rows]) =>
    rows.map(({ run, facts }) => probeWithFacts(heading, run, facts, { name: "this project", files, script, project })),
  );
}
