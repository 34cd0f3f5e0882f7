import { byText, groupBy, shortestFirst } from "../base/lists.js";
import type { Direction } from "../compare/difference.js";
import { describeReason } from "../model/reasons.js";
import type { Classify } from "../shell/classify.js";
import type { ConstructKind } from "../shell/shape.js";
import type { Change } from "./changes.js";
import { locate, type Site, traitsIn } from "./locate.js";

/** The changes that have one cause. */
export interface Behaviour {
  cause: string;
  kind: Direction;
  title: string;
  /** What a handbook line would have to speak of to be touched by it. */
  construct: ConstructKind | null;
  /** Shortest first. */
  changes: Change[];
  /** The shortest change of each of a few programs or wrappers, the shortest of all first. */
  examples: Change[];
}

/** A trait is blamed only if this share of the commands that hold it has changed. */
const TELLING_SHARE = 0.2;
/** Past this, the programs that moved one way share a heading. */
const MOST_PROGRAM_HEADINGS = 8;
const MOST_NAMES = 12;
const MOST_EXAMPLES = 4;

const slug = (text: string): string => text.replace(/[^\w.+]+/g, "-").replace(/-$/, "");

function names(all: string[]): string {
  const ranked = [...groupBy(all.filter(Boolean), (name) => name)]
    .sort(([a, x], [b, y]) => y.length - x.length || byText(a, b))
    .map(([name]) => name);
  const rest = ranked.length - MOST_NAMES;
  return `${ranked.slice(0, MOST_NAMES).join(", ")}${rest > 0 ? ` and ${rest} more` : ""}`;
}

/**
 * Simple commands name the causes, and compound ones are put down to them: if `bun test` is newly rewritten, so
 * is `cd a && bun test`, and the chain has nothing to do with it.
 */
function causeFinder(sites: Site[], shareOf: (trait: string) => number): (site: Site) => string {
  const plain = sites.filter(({ traits, program }) => traits.length === 0 && program);
  const shownBy = (shows: (site: Site) => boolean, key: (site: Site) => string): ((site: Site) => boolean) => {
    const keys = new Set(plain.filter(shows).map((site) => `${site.direction} ${key(site)}`));
    return (site) => keys.has(`${site.direction} ${key(site)}`);
  };
  const bare = ({ place, wrapper }: Site): boolean => place === "segment" && !wrapper;
  const byWords = shownBy(bare, ({ words }) => words);
  const byProgram = shownBy(bare, ({ program }) => program);
  const byWrapper = shownBy(
    (site) => site.place === "segment" && !bare(site) && !byProgram(site),
    ({ wrapper }) => wrapper,
  );
  const byPlace = shownBy(
    (site) => site.place !== "segment" && !byProgram(site) && !byWrapper(site),
    ({ place }) => place,
  );
  return (site) => {
    const [trait] = site.traits.toSorted((a, b) => shareOf(b) - shareOf(a));
    if (byWords(site)) return `program ${site.program}`;
    if (byWrapper(site)) return site.program === "script" ? "shell-script" : "wrapper";
    if (byPlace(site)) return site.place;
    if (byProgram(site)) return `program ${site.program}`;
    if (trait && (!site.program || shareOf(trait) >= TELLING_SHARE)) return trait;
    return site.place !== "segment" ? site.place : site.program ? `program ${site.program}` : "other-text";
  };
}

function describe(cause: string, sites: Site[]): Pick<Behaviour, "title" | "construct"> {
  const programs = names(sites.map(({ program }) => program));
  const wrappers = names(sites.map(({ wrapper }) => wrapper));
  const titles: Record<string, [string, ConstructKind | null]> = {
    wrapper: [`commands behind a wrapper: ${wrappers}`, null],
    "shell-script": [`commands inside ${wrappers}`, "shell-wrapper"],
    producer: [
      `a pipeline's producer (${programs}) ahead of ${names(sites.flatMap(({ consumers }) => consumers))}`,
      "pipeline",
    ],
    "middle-stage": [`a pipeline's middle stage (${programs})`, "pipeline"],
    "final-stage": [`a pipeline's final stage (${programs})`, "pipeline"],
    "invalid-bash": ["text that is not valid bash", null],
    "other-text": ["text outside any command's words", null],
  };
  const [title, construct] =
    titles[cause] ??
    (cause.startsWith("program")
      ? [`the rule for ${programs}`, null]
      : [`commands with ${describeReason(cause)}${programs && ` (${programs})`}`, cause as ConstructKind]);
  return { title, construct };
}

/** `compared` is a sample of all the commands, changed or not. Sets each change's `cause`. */
export function groupChanges(changes: Change[], compared: string[], classify: Classify): Behaviour[] {
  if (changes.length === 0) return [];
  const sited = changes.map((change) => ({ change, site: locate(change, classify) }));
  const changed = new Set(changes.map(({ command }) => command));
  const holders = groupBy(
    compared.flatMap((command) => traitsIn(classify(command)).map((trait) => ({ trait, command }))),
    ({ trait }) => trait,
  );
  const shares = new Map(
    [...holders].map(([trait, all]) => [trait, all.filter(({ command }) => changed.has(command)).length / all.length]),
  );
  const causeOf = causeFinder(
    sited.map(({ site }) => site),
    (trait) => shares.get(trait) ?? 0,
  );
  const caused = sited.map((entry) => ({ ...entry, cause: causeOf(entry.site) }));
  const programs = groupBy(
    caused.filter(({ cause }) => cause.startsWith("program ")),
    ({ site }) => site.direction,
  );
  for (const entries of programs.values()) {
    if (new Set(entries.map(({ cause }) => cause)).size > MOST_PROGRAM_HEADINGS)
      for (const entry of entries) entry.cause = "programs";
  }
  return [...groupBy(caused, ({ site, cause }) => `${site.direction} ${cause}`).values()]
    .map((entries): Behaviour => {
      const { cause, site } = entries[0] as (typeof caused)[number];
      for (const { change } of entries) change.cause = slug(cause);
      entries.sort((a, b) => shortestFirst(a.change.command, b.change.command));
      const varieties = [...groupBy(entries, (entry) => entry.site.wrapper || entry.site.program).values()];
      return {
        cause: slug(cause),
        kind: site.direction,
        ...describe(
          cause,
          entries.map((entry) => entry.site),
        ),
        changes: entries.map(({ change }) => change),
        examples: varieties.slice(0, MOST_EXAMPLES).flatMap(([first]) => first?.change ?? []),
      };
    })
    .sort((a, b) => b.changes.length - a.changes.length || byText(a.cause + a.kind, b.cause + b.kind));
}
