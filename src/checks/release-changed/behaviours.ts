import { byText, groupBy, groupByCause } from "../../base/lists.js";
import { firstFew } from "../../base/words.js";
import { doubtAboutCall, doubtAboutText } from "../../model/doubts.js";
import { layoutOf } from "../../model/layout.js";
import { describeCause } from "../../model/reasons/obstacles.js";
import { TRAITS } from "../../model/traits.js";
import { UNCHANGED } from "../../rtk/reply.js";
import { formsOf, isNearMiss } from "../../rtk/vocabulary.js";
import type { Classify } from "../../shell/classify.js";
import type { ConstructKind } from "../../shell/constructs.js";
import type { ParsedCommand } from "../../shell/parsed-command.js";
import { isPrivate } from "../../subjects/commands/input.js";
import { type Direction, PLACE_NAMES } from "../difference.js";
import type { CommandRecord } from "../snapshot.js";
import type { Changed } from "./changes.js";
import { locate, type Site } from "./locate.js";

type TraitSite = Site & { traits: string[] };

/** Puts the better examples first, and otherwise keeps the order. */
export type Ranking = <T extends { command: string }[]>(items: T) => T;

/** The changes that have one cause. */
export interface Behaviour {
  cause: string;
  kind: Direction;
  title: string;
  /** The construct that is to blame, if any. What the handbook says of it may have turned false. */
  construct: ConstructKind | null;
  /** The title again, made only from commands that are not private, for output that others see. */
  sharedTitle: string;
  /** Each of its changes fixes a broken rewrite. */
  isMended?: boolean;
  /** The best example first. */
  changes: Changed[];
  /** The best example of each of a few programs, subcommands or wrappers. */
  examples: Changed[];
}

/** A trait is blamed only if this share of the commands that hold it has changed. */
const TELLING_SHARE = 0.2;
/** If more programs than this gain their rewrite, or lose it, they share one heading. */
const MOST_PROGRAM_HEADINGS = 8;
const MOST_NAMES = 12;
const MOST_EXAMPLES = 4;

/** Enough commands to tell how common each trait is. The built-in ones come first. */
const TRAIT_SAMPLE = 4000;

/**
 * The names of the traits in a command, and any reason why the predictor is unsure of it. These are what a change can
 * be blamed on.
 */
function traitsIn(parsed: ParsedCommand): string[] {
  if (parsed.error) return ["invalid-bash"];
  const layout = layoutOf(parsed);
  const doubt = doubtAboutCall(layout) ?? doubtAboutText(layout);
  return [...TRAITS.filter(({ find }) => find(layout).length > 0).map(({ name }) => name), ...(doubt ? [doubt] : [])];
}

const slug = (text: string): string => text.replace(/[^\w.+]+/g, "-").replace(/-$/, "");

function names(all: string[]): string {
  const ranked = [...groupBy(all.filter(Boolean), (name) => name)]
    .sort(([a, x], [b, y]) => y.length - x.length || byText(a, b))
    .map(([name]) => name);
  return firstFew(ranked, MOST_NAMES);
}

/**
 * Finds each change's cause, by looking for a simpler command that changed the same way. If `bun test` is newly
 * rewritten, so is `cd a && bun test`, and the chain has nothing to do with it. The closest likeness wins: the same
 * words alone, then the same wrapper, then the same place in a pipeline, then the same program with other words. With
 * no such command, a trait such as a heredoc is blamed.
 */
function causeFinder(sites: TraitSite[], shareOf: (trait: string) => number): (site: TraitSite) => string {
  const plain = sites.filter(({ traits, program }) => traits.length === 0 && program);
  /** Gives a test of whether some plain command that `shows` changed the same way as a site, and has its `key`. */
  const shownBy = (
    shows: (site: TraitSite) => boolean,
    key: (site: TraitSite) => string,
  ): ((site: TraitSite) => boolean) => {
    const keys = new Set(plain.filter(shows).map((site) => `${site.direction} ${key(site)}`));
    return (site) => keys.has(`${site.direction} ${key(site)}`);
  };
  const bare = ({ place, wrapper }: TraitSite): boolean => place === "segment" && !wrapper;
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

/** The commands that are rewritten just as before, by place and program, as in "producer grep". */
type SteadyForms = Map<string, Set<string>>;

function steadyForms(unchanged: CommandRecord[], classify: Classify): SteadyForms {
  const sites = unchanged
    .slice(0, TRAIT_SAMPLE)
    .flatMap(({ command, actual }) =>
      actual.kind === "rewritten" ? locate(classify(command), UNCHANGED, actual, classify) : [],
    );
  const byPlace = groupBy(sites, ({ place, program }) => `${place} ${program}`);
  return new Map([...byPlace].map(([key, same]) => [key, new Set(same.flatMap(({ words }) => words.split(" ")))]));
}

/**
 * Names a changed form of a program by its subcommand or an option, as in `grep -l`. It prefers a word that the
 * unchanged (`usual`) forms lack.
 */
function formOf({ program, words }: Site, usual = new Set<string>()): string {
  const [, ...args] = words.slice(words.indexOf(program)).split(" ");
  const forms = args.filter(
    (word, index) =>
      (index === 0 && /^[a-z][a-z-]+$/.test(word) && formsOf(`${program} ${word}`).length > 0) ||
      /^--?[a-z][a-z-]*$/i.test(word),
  );
  const form = forms.find((word) => !usual.has(word)) ?? forms[0];
  return form ? `${program} ${form}` : program;
}

/** Where some forms of a program are rewritten as before, the title names the forms that changed, and not the program. */
function describeSites(cause: string, sites: TraitSite[], steady: SteadyForms): Pick<Behaviour, "title" | "construct"> {
  const usualFor = ({ place, program }: Site): Set<string> | undefined => steady.get(`${place} ${program}`);
  const programs = names(sites.map(({ program }) => program));
  const forms = names(sites.map((site) => (usualFor(site) ? formOf(site, usualFor(site)) : site.program)));
  const wrappers = names(sites.map(({ wrapper }) => wrapper));
  const titles: Record<string, [string, ConstructKind | null]> = {
    wrapper: [`commands behind a wrapper: ${wrappers}`, null],
    "shell-script": [`commands inside ${wrappers}`, "shell-wrapper"],
    producer: [
      `${PLACE_NAMES.producer} (${forms}) ahead of ${names(sites.flatMap(({ consumers }) => consumers))}`,
      "pipeline",
    ],
    "middle-stage": [`${PLACE_NAMES["middle-stage"]} (${forms})`, "pipeline"],
    "final-stage": [`${PLACE_NAMES["final-stage"]} (${forms})`, "pipeline"],
    "invalid-bash": ["text that is not valid bash", null],
    "other-text": ["text outside any command's words", null],
  };
  const [title, construct] =
    titles[cause] ??
    (cause.startsWith("program")
      ? [sites.some(usualFor) ? `the rewrite of ${forms}` : `the rule for ${programs}`, null]
      : [`some commands with ${describeCause(cause)}${programs && ` (${programs})`}`, cause as ConstructKind]);
  return { title, construct };
}

function siteOf({ change, result: { baseline, actual } }: Changed, classify: Classify): TraitSite {
  const parsed = classify(change.command);
  const site = locate(parsed, baseline?.hook ?? UNCHANGED, actual, classify);
  return {
    ...site,
    direction: site.command ? site.direction : change.kind,
    // Its parsed command is not needed again, and a large run could not hold them all.
    command: undefined,
    traits: traitsIn(parsed),
  };
}

/** `compared` are all the results, and `changed` those whose answer changed in any way. Sets each change's `cause`. */
export function groupChanges(
  changes: Changed[],
  compared: CommandRecord[],
  changed: Set<CommandRecord>,
  classify: Classify,
  byRank: Ranking,
): Behaviour[] {
  if (changes.length === 0) return [];
  const sited = changes.map((changed) => ({ ...changed, site: siteOf(changed, classify) }));
  const isChanged = new Set(changes.map(({ result }) => result));
  const steady = steadyForms(
    compared.filter((one) => !changed.has(one)),
    classify,
  );
  const holders = groupByCause(compared.slice(0, TRAIT_SAMPLE), ({ command }) => traitsIn(classify(command)));
  const shares = new Map(
    holders.map(({ cause, members }) => [cause, members.filter((one) => isChanged.has(one)).length / members.length]),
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
  return groupByCause(caused, ({ site, cause }) => [`${site.direction} ${cause}`])
    .map((group): Behaviour => {
      const all = byRank(group.members);
      const typed = all.filter(({ command }) => !isNearMiss(command));
      const members = typed.length > 0 ? typed : all;
      const [{ cause, site }] = all;
      for (const { change } of all) change.cause = slug(cause);
      const varieties = [...groupBy(members, (entry) => entry.site.wrapper || formOf(entry.site)).values()];
      const shared = members.filter(({ result }) => !isPrivate(result.input));
      return {
        cause: slug(cause),
        kind: site.direction,
        ...describeSites(
          cause,
          members.map((entry) => entry.site),
          steady,
        ),
        sharedTitle:
          shared.length > 0
            ? describeSites(
                cause,
                shared.map((entry) => entry.site),
                steady,
              ).title
            : slug(cause),
        changes: all,
        examples: varieties.slice(0, MOST_EXAMPLES).flatMap(([first]) => first ?? []),
      };
    })
    .sort((a, b) => b.changes.length - a.changes.length || byText(a.cause + a.kind, b.cause + b.kind));
}
