import { shortestFirst } from "../base/lists.js";
import { readVocabulary } from "../corpus/vocabulary.js";
import type { Rtk } from "../rtk/open.js";
import type { RtkConfig } from "../rtk/rtk-config.js";
import { openWithExclusions } from "../rtk/variant.js";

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
const PREFIXES = ["A=1 ", "env ", "timeout 5 ", "command ", "time ", "/usr/bin/", "true | "];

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

/** Commands that the pattern looks likely to match, shortest first. RTK has the last word. */
async function candidates(pattern: string): Promise<string[]> {
  const known = readVocabulary()
    .filter(({ section }) => section === "commands")
    .map(({ text }) => text)
    .sort(shortestFirst);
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
  const { config } = rtk;
  if (!config || config.exclusions.length === 0) return [];
  const unrestricted = await openWithExclusions(rtk, config, []);
  const report = async ({ pattern, line }: RtkConfig["exclusions"][number]): Promise<ExclusionReport> => {
    for (const witness of (await candidates(pattern.trim())).slice(0, MOST_CANDIDATES)) {
      if ((await unrestricted.hook(witness)).kind !== "rewritten" || (await rtk.hook(witness)).kind === "rewritten")
        continue;
      const tried = await Promise.all(
        spellings(witness).map(async (command) => ({ command, reply: await rtk.hook(command) })),
      );
      const escapes = tried.flatMap(({ command, reply }) =>
        reply.kind === "rewritten" ? [{ command, rewrite: reply.text }] : [],
      );
      return { pattern, line, witness, escapes };
    }
    return { pattern, line, witness: null, escapes: [] };
  };
  return Promise.all(config.exclusions.map(report)).finally(() => unrestricted.close());
}
