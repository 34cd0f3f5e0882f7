import { shortestFirst } from "../../base/lists.js";
import { count } from "../../base/numbers.js";
import type { Need } from "../../checks/check.js";
import { generatedInput } from "../../corpus/input.js";
import { knownCommands } from "../../corpus/vocabulary.js";
import { examine } from "../../engine/examine.js";
import type { Examined } from "../../engine/result.js";
import type { Entry, Row } from "../../report/report.js";
import { type Rtk, withVariant } from "../../rtk/open.js";
import { type RtkConfig, withExclusions } from "../../rtk/rtk-config.js";
import { PLAIN_WRAPPERS } from "../../shell/wrappers.js";

export interface ExclusionReport {
  pattern: string;
  line: number;
  /** A command that it excludes, or null if none was found. */
  witness: string | null;
  /** Other spellings of the witness that RTK rewrites all the same. */
  escapes: { command: string; rewrite: string }[];
}

const MOST_CANDIDATES = 4;

const GLOBAL_OPTIONS: Record<string, string[]> = {
  git: ["-C .", "--no-pager", "-c core.pager=cat", "--git-dir=.git"],
  gh: ["-R a/b"],
  docker: ["--context a"],
  kubectl: ["-n a"],
  pnpm: ["-r", "--filter a"],
  npm: ["--prefix a"],
  cargo: ["--locked"],
};
const PREFIXES = ["A=1 ", ...PLAIN_WRAPPERS.map((wrapper) => `${wrapper} `), "/usr/bin/", "true | "];

function spellings(command: string): string[] {
  const [program = "", ...rest] = command.split(" ");
  const [subcommand, ...operands] = rest;
  return [
    ...(GLOBAL_OPTIONS[program] ?? []).map((option) => [program, option, ...rest].join(" ")),
    ...(rest.length > 0 ? [command.replace(" ", "  "), command.replace(" ", "\t")] : []),
    ...(operands.length > 0
      ? [[program, subcommand, "-q", ...operands].join(" "), `${program} ${subcommand}  ${operands.join(" ")}`]
      : []),
    ...PREFIXES.map((prefix) => prefix + command),
  ];
}

/** In `rtk mise exec -- ls` it is mise that is rewritten, and ls runs as typed. */
const isOfWrapper = (command: string, rewrite: string): boolean =>
  rewrite === `rtk ${command}` && PLAIN_WRAPPERS.some((wrapper) => command.startsWith(`${wrapper} `));

/** Commands that the pattern looks likely to match, shortest first. RTK has the last word. */
async function candidates(pattern: string): Promise<string[]> {
  const known = knownCommands().toSorted(shortestFirst);
  if (!pattern.startsWith("^"))
    return [...known.filter((text) => `${text} `.startsWith(`${pattern} `)).slice(0, 2), pattern, `${pattern} a`];
  try {
    const expression = new RegExp(pattern);
    const listed = known.filter((text) => expression.test(text));
    if (listed.length > 0) return listed;
    const { default: fc } = await import("fast-check");
    const made = fc.sample(
      fc.stringMatching(new RegExp(`${pattern.replaceAll("\\b", "").replaceAll("\\s", " ")}$`), { size: "xsmall" }),
      { seed: 1, numRuns: 200 },
    );
    const plain = made.map((text) => text.trim()).filter((text) => /^[\w ./:=-]+$/.test(text));
    return [...new Set(plain)].sort(shortestFirst).flatMap((text) => [text, `${text} a`]);
  } catch {
    // Rust's syntax goes beyond JavaScript's.
    return [];
  }
}

/** Tries each exclusion of the config in other spellings. */
export async function tryExclusions(rtk: Rtk): Promise<ExclusionReport[]> {
  const { config } = rtk.environment;
  if (!config || config.exclusions.length === 0) return [];
  const report = async (
    { pattern, line }: RtkConfig["exclusions"][number],
    baseline: Rtk,
  ): Promise<ExclusionReport> => {
    const ask = (commands: string[], also: Need[] = []): Promise<Examined[]> =>
      examine(rtk, commands.map(generatedInput), { kinds: [], also, baseline });
    const tried = await ask((await candidates(pattern.trim())).slice(0, MOST_CANDIDATES), ["baseline"]);
    const witness = tried.find(
      ({ baseline, actual }) => baseline?.hook.kind === "rewritten" && actual.kind !== "rewritten",
    );
    const escapes = (await ask(witness ? spellings(witness.command) : [])).flatMap(({ command, actual }) =>
      actual.kind === "rewritten" && !isOfWrapper(command, actual.text) ? [{ command, rewrite: actual.text }] : [],
    );
    return { pattern, line, witness: witness?.command ?? null, escapes };
  };
  return withVariant(rtk, { config: withExclusions(config, []) }, (unrestricted) =>
    Promise.all(config.exclusions.map((exclusion) => report(exclusion, unrestricted))),
  );
}

const MOST_ESCAPES = 6;

export const exclusionEntries = (reports: ExclusionReport[], { environment }: Rtk): Entry[] =>
  reports.flatMap(({ pattern, line, witness, escapes }): Entry[] => {
    const source = { file: environment.config?.path ?? "", line };
    const untried = `no command was found that RTK rewrites and "${pattern}" excludes, so it was not tried`;
    if (witness === null) return [{ level: "warning", title: untried, source, rows: [] }];
    const rows = escapes.slice(0, MOST_ESCAPES).map(({ command }): Row => ["escapes", command]);
    const title = `${count(escapes.length, "spelling")} of an excluded command ${escapes.length === 1 ? "escapes" : "escape"} "${pattern}"`;
    return rows.length > 0 ? [{ level: "warning", title, source, rows: [...rows, ["excluded", witness]] }] : [];
  });
