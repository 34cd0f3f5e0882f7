import { once } from "../base/lists.js";
import { packageFile } from "../base/package-file.js";
import { readText } from "../base/text-file.js";
import type { Sandbox } from "./sandbox.js";

/** RTK's own commands, as its help tells them. */
export interface Subcommands {
  names: string[];
  /** Each name that still works but is deprecated, with its successor if the help names one. */
  deprecated: Record<string, string | null>;
  /** The runners: those that run their arguments as a command, as `rtk proxy git push` does. An old lock lacks the list. */
  runners?: string[];
}

const DEPRECATED_NAME = /`(?:rtk )?([a-z][\w-]*)` is (?:an? |now )?deprecated/i;

function deprecationIn(name: string, help: string): [string, string | null][] {
  const [description = ""] = help.split(/^Usage:/m);
  const old = DEPRECATED_NAME.exec(description)?.[1];
  if (old && old !== name) return [[old, name]];
  const named = [...description.matchAll(/`rtk ([a-z][\w-]*)/g)].map(([, other]) => other);
  return /\bdeprecated\b/i.test(description) ? [[name, named.find((other) => other !== name) ?? null]] : [];
}

/** How a subcommand's help tells that its arguments are a command. That of `rtk lint` does not, though it runs them. */
const TAKES_COMMAND =
  /^Usage: .*[[<]COMMAND[\]>]\.\.\.|^\s*-c, --command\b|\b(Command|Program) and (\w+ )?arguments\b/m;

/** RTK runs a word that is no subcommand as a program, so only the names that it lists are asked about. */
export async function askSubcommands({ run }: Sandbox): Promise<Subcommands> {
  const listing = /^Commands:\r?\n((?: .*\r?\n?|\r?\n)*)/m.exec((await run(["--help"])).stdout)?.[1] ?? "";
  const names = [...listing.matchAll(/^ {2}([a-z][\w-]*)/gm)].map(([, name = ""]) => name);
  const described = names.includes("help") ? names.filter((name) => name !== "help") : [];
  const helps = await Promise.all(described.map(async (name) => ({ name, text: (await run(["help", name])).stdout })));
  const renames = helps.flatMap(({ name, text }) => deprecationIn(name, text));
  // Nothing is run here, so a runner is known by its help, or by having been measured as one on a pinned release.
  const measured = recordedSubcommands().flatMap(([, { runners = [] }]) => runners);
  const runners = helps.flatMap(({ name, text }) => (TAKES_COMMAND.test(text) || measured.includes(name) ? name : []));
  const aliases = renames.flatMap(([old, name]) => (runners.includes(name ?? "") ? old : []));
  return { names, deprecated: Object.fromEntries(renames), runners: [...new Set([...runners, ...aliases])] };
}

/** The names that a subcommand has besides this one, in this release or in a pinned one: `proxy` for `bypass`. */
export const otherNamesOf = (name: string, own: Subcommands): string[] =>
  [own, ...recordedSubcommands().map(([, theirs]) => theirs)]
    .flatMap(({ deprecated }) => Object.entries(deprecated))
    .flatMap((pair) => (pair.includes(name) ? pair : []))
    .filter((other, index, all): other is string => other !== null && other !== name && all.indexOf(other) === index);

export const offers = ({ names, deprecated }: Subcommands, name: string): boolean =>
  names.includes(name) || Object.hasOwn(deprecated, name);

/** The subcommands of each pinned release, oldest first, as `npm run reports` measured them. */
export const recordedSubcommands = once((): [version: string, subcommands: Subcommands][] =>
  Object.entries(JSON.parse(readText(packageFile("reports/subcommands.json"))).releases),
);

export const recordedFor = (version: string): Subcommands | undefined => new Map(recordedSubcommands()).get(version);

/** The subcommands of a binary. Those of a pinned release come with the package, which saves a call to RTK for each. */
export const subcommandsOf = async (rtk: {
  pinned: boolean;
  version: string;
  subcommands(): Promise<Subcommands>;
}): Promise<Subcommands> => (rtk.pinned && recordedFor(rtk.version)) || rtk.subcommands();
