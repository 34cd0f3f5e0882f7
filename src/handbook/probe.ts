import type { Rtk } from "../rtk/open.js";
import { type Reply, textOf } from "../rtk/reply.js";

export interface Probe {
  command: string;
  /** Whether the call is rewritten, or each of its segments and stages in turn; null leaves one open. */
  expect: boolean | (boolean | null)[];
  /** The whole rewrite, where a line quotes it. */
  becomes?: string;
}

export interface Outcome extends Probe {
  actual: Reply;
  passed: boolean;
}

export type Hook = Pick<Rtk, "hook" | "control">;

/** A binary, with two commands that it rewrites under the user's config. */
export interface Bench extends Hook {
  /** The supported producer: `git diff`, unless the config excludes it. */
  producer: string;
}

export async function benchFor(rtk: Hook): Promise<Bench> {
  const hook = (command: string): Promise<Reply> => rtk.hook(command);
  const producer = (await hook("git diff")).kind === "rewritten" ? "git diff" : rtk.control;
  return { hook, control: rtk.control, producer };
}

// Probes that expect a fate for each part hold no quoted operator.
const OPERATOR = /(\s*(?:&&|\|\||[;&|\n])\s*)/;
const partsOf = (text: string): string[] => text.split(OPERATOR).filter((_, index) => index % 2 === 0);
const squeeze = (text: string): string => text.replace(/\s+/g, "");

function passes({ command, expect, becomes }: Probe, actual: Reply): boolean {
  const text = textOf(actual) ?? command;
  if (becomes) return squeeze(text) === squeeze(becomes);
  if (typeof expect === "boolean") return (squeeze(text) !== squeeze(command)) === expect;
  const [before, after] = [partsOf(command), partsOf(text)];
  return expect.every((rewritten, at) => rewritten === null || (before[at] !== after[at]) === rewritten);
}

export const runProbes = <P extends Probe>(bench: Bench, probes: P[]): Promise<(P & Outcome)[]> =>
  Promise.all(
    probes.map(async (probe) => {
      const actual = await bench.hook(probe.command);
      return { ...probe, actual, passed: passes(probe, actual) };
    }),
  );

/** What the line's reader expected of a probe. A part that the probe leaves open is as RTK made it. */
export async function expectedOf(bench: Bench, { command, expect, becomes, actual }: Outcome): Promise<string> {
  if (typeof expect === "boolean") return becomes ?? (expect ? "rewritten" : "unchanged");
  const made = partsOf(textOf(actual) ?? command);
  const pieces = command.split(OPERATOR).map(async (piece, index) => {
    const rewritten = index % 2 === 0 && expect[index / 2];
    if (rewritten === false) return piece;
    return rewritten ? (textOf(await bench.hook(piece)) ?? `rtk ${piece}`) : (made[index / 2] ?? piece);
  });
  const text = (await Promise.all(pieces)).join("");
  return text === command ? "unchanged" : text;
}
