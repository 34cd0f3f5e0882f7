import { shortestFirst } from "../../base/lists.js";
import type { ExclusionReport } from "../../checks/project-snapshot.js";
import { replacementFaults } from "../../rtk/equivalents.js";
import { type Rtk, withVariant } from "../../rtk/open.js";
import { textOf } from "../../rtk/reply.js";
import { type Exclusion, type RtkConfig, withExclusions } from "../../rtk/rtk-config.js";
import { compileRustRegex } from "../../rtk/rust-regex.js";
import { knownCommands } from "../../rtk/vocabulary.js";
import { prefixed, respaced, withOptions } from "../../shell/spellings.js";
import { PLAIN_WRAPPERS } from "../../shell/wrappers.js";
import { askerFor, askFrames } from "../bulk/asker.js";
import { plainRewrites, typedForms } from "../rule-commands.js";

const MOST_CANDIDATES = 4;

const spellings = (command: string | null): string[] =>
  command
    ? [...withOptions(command), ...respaced(command), ...prefixed(command, PLAIN_WRAPPERS), `true | ${command}`]
    : [];

/** In `rtk mise exec -- ls` it is mise that is rewritten, and ls runs as typed. */
const isOfWrapper = (command: string, rewrite: string): boolean =>
  rewrite === `rtk ${command}` && PLAIN_WRAPPERS.some((wrapper) => command.startsWith(`${wrapper} `));

/** Commands that the pattern looks likely to match, shortest first. RTK has the last word. */
async function candidates({ pattern, matches }: Exclusion): Promise<string[]> {
  const known = knownCommands().toSorted(shortestFirst);
  const listed = known.filter(matches);
  if (!pattern.startsWith("^")) return [...listed.slice(0, 2), pattern.trim(), `${pattern.trim()} a`];
  if (listed.length > 0 || !compileRustRegex(pattern)) return listed;
  // A pattern that may match anywhere is often about a path, so its text is tried as an operand too.
  const [start = ""] = /^\^(\(\?i\))?\.\*/.exec(pattern) ?? [];
  try {
    const { default: fc } = await import("fast-check");
    const made = fc.sample(
      fc.stringMatching(
        new RegExp(
          `^${pattern
            .slice(start.length || 1)
            .replaceAll("\\b", "")
            .replaceAll("\\s", " ")}$`,
        ),
        { size: "xsmall" },
      ),
      { seed: 1, numRuns: 200 },
    );
    const plain = made.map((text) => text.trim()).filter((text) => /^[\w ./:=-]+$/.test(text));
    return [...new Set(plain)]
      .sort(shortestFirst)
      .flatMap((text) => [text, `${text} a`, ...(start ? [`cat ${text}`] : [])]);
  } catch {
    // The generator knows only a part of the syntax of regular expressions.
    return [];
  }
}

async function rewritesBy(rtk: Rtk, commands: string[]): Promise<Map<string, string | null>> {
  const replies = await askFrames(await askerFor(rtk), commands);
  return new Map(replies.map((reply, at) => [commands[at] as string, textOf(reply)]));
}

/** Our engine knows a little less syntax than RTK's. So RTK is given `^ls|` and the pattern, which stops `ls` if it compiles. */
async function isInvalid(rtk: Rtk, config: RtkConfig, pattern: string): Promise<boolean> {
  if (!pattern.startsWith("^") || compileRustRegex(pattern)) return false;
  const rewrites = await plainRewrites(rtk, ["ls"], withExclusions(config, [`^ls|${pattern}`]));
  return rewrites.get("ls") !== null;
}

/** The commands that RTK maps to this one: `pip3 list` for `pip list`. One that is another tool's, as `yadm` is, is left out. */
const otherNames = (command: string | null, known: Map<string, string | null>): string[] =>
  typedForms(`rtk ${command ?? ""}`, known).filter((typed) =>
    replacementFaults(typed, command ?? "")?.every((cause) => cause === "other-install"),
  );

/** Finds a command that each exclusion of the config stops, its witness, and tries that in other spellings. */
export async function tryExclusions(rtk: Rtk): Promise<ExclusionReport[]> {
  const { config } = rtk.environment;
  if (!config || config.exclusions.length === 0) return [];
  const tried = (await Promise.all(config.exclusions.map(candidates))).map((all) => all.slice(0, MOST_CANDIDATES));
  const [without, under] = await Promise.all([
    withVariant(rtk, { config: withExclusions(config, []) }, (unrestricted) => rewritesBy(unrestricted, tried.flat())),
    rewritesBy(rtk, tried.flat()),
  ]);
  const witnesses = tried.map((some) => some.find((command) => without.get(command) && !under.get(command)) ?? null);
  const known = await plainRewrites(rtk, knownCommands());
  const others = witnesses.map((one) => [...new Set([...otherNames(one, known), ...spellings(one)])]);
  const rewrites = await rewritesBy(rtk, others.flat());
  const invalid = await Promise.all(config.exclusions.map(({ pattern }) => isInvalid(rtk, config, pattern)));
  return config.exclusions.map(({ pattern, line }, at) => {
    const witness = witnesses[at] ?? null;
    const escapes = (others[at] ?? []).flatMap((command) => {
      const rewrite = rewrites.get(command);
      return rewrite && !isOfWrapper(command, rewrite) ? { command, rewrite } : [];
    });
    return { pattern, line, witness, escapes, ...(invalid[at] && { isInvalid: true }) };
  });
}
