import { memoize } from "../../base/lists.js";
import { CONTROLS } from "../../rtk/controls.js";
import { agree, type Reply, rewriteOf, textOf, UNCHANGED } from "../../rtk/reply.js";
import type { Subcommands } from "../../rtk/subcommands.js";
import { type Classify, loadClassifier } from "../../shell/classify.js";
import { applyEdits, slice } from "../../shell/edit.js";
import type { ParsedCommand } from "../../shell/parsed-command.js";

export interface Probe {
  command: string;
  /** Whether the call is rewritten, or each of its segments and stages in turn; null leaves one open. */
  expect: boolean | (boolean | null)[];
  /** The whole rewrite, where a line quotes it. */
  becomes?: string;
}

export interface ProbeResult extends Probe {
  actual: Reply;
  passed: boolean;
}

/** A binary, as the engine lets the probes ask it. */
export interface ProbeSubject {
  version: string;
  control: string;
  hook(command: string): Promise<Reply>;
  subcommands(): Promise<Subcommands>;
}

export interface Prober extends ProbeSubject {
  /** The supported producer: `git diff`, unless the config excludes it. */
  producer: string;
  classify: Classify;
}

export async function proberFor({ version, control, hook, subcommands }: ProbeSubject): Promise<Prober> {
  const producer = (await hook(CONTROLS.producer)).kind === "rewritten" ? CONTROLS.producer : control;
  return { version, control, hook: memoize(hook), subcommands, producer, classify: await loadClassifier() };
}

const commandsIn = ({ text, commands }: ParsedCommand): string[] => commands.map((command) => slice(text, command));

function passes({ command, expect, becomes }: Probe, actual: Reply, classify: Classify): boolean {
  if (becomes) return agree(command, rewriteOf(command, becomes), actual, classify);
  if (typeof expect === "boolean") return agree(command, UNCHANGED, actual, classify) !== expect;
  const [before, after] = [commandsIn(classify(command)), commandsIn(classify(textOf(actual) ?? command))];
  return expect.every((rewritten, at) => rewritten === null || (before[at] !== after[at]) === rewritten);
}

export const runProbes = <P extends Probe>({ hook, classify }: Prober, probes: P[]): Promise<(P & ProbeResult)[]> =>
  Promise.all(
    probes.map(async (probe) => {
      const actual = await hook(probe.command);
      return { ...probe, actual, passed: passes(probe, actual, classify) };
    }),
  );

/** What the line's reader expected of a probe. A part that the probe leaves open is as RTK made it. */
export async function expectedOf(
  { hook, classify }: Prober,
  { command, expect, becomes, actual }: ProbeResult,
): Promise<string> {
  if (typeof expect === "boolean") return becomes ?? (expect ? "rewritten" : "unchanged");
  const made = commandsIn(classify(textOf(actual) ?? command));
  const edits = classify(command).commands.map(async ({ start, end }, index) => {
    const [part, rewritten] = [command.slice(start, end), expect[index]];
    const text = rewritten
      ? (textOf(await hook(part)) ?? `rtk ${part}`)
      : rewritten === false
        ? part
        : (made[index] ?? part);
    return { start, end, text };
  });
  const text = applyEdits(command, await Promise.all(edits));
  return text === command ? "unchanged" : text;
}
