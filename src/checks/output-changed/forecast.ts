import { groupBy, memoize } from "../../base/lists.js";
import { spell } from "../../rtk/equivalents.js";
import type { NamedFault, OutputRun, OutputRuns, ProbeLabel } from "../../rtk/probes/results.js";
import { handlerOf } from "../../rtk/probes/results.js";
import { type Reply, textOf } from "../../rtk/reply.js";
import type { Classify } from "../../shell/classify.js";
import type { ParsedCommand, SimpleCommand, Span } from "../../shell/parsed-command.js";
import type { Fault } from "../check.js";
import type { Outlet } from "./likeness.js";
import { type CommandShape, carriesOver, isSubsetOf, shapeUnder, speakingFor } from "./likeness.js";

// A user's command is never run. What RTK would print for it is told by the probes of the same shape.

interface Precedent {
  probe: ProbeLabel;
  run: OutputRun;
  shape: CommandShape;
}

/** The forecast for one simple command, with the sizes of a typical probe. */
type Part = Omit<OutputForecast, "saved"> & Pick<OutputRun, "bytes">;

const UNKNOWN: Part = { verdict: "unknown", faults: [] };
const WORST_FIRST = ["misleading", "unknown", "shortened", "same"] as const;

const isFaulty = ({ run }: Precedent): boolean => run.verdict === "misleading";

const shareSaved = ([typed, rewritten] = [0, 0]): number => (typed > rewritten ? 1 - rewritten / typed : 0);

/** The probes that have the most of a command's options. */
function nearestOf(alike: Precedent[]): Precedent[] {
  const most = Math.max(...alike.map(({ shape }) => shape.options.length));
  return alike.filter(({ shape }) => shape.options.length === most);
}

/** The nearest probe with the median saving. */
function typicalOf(alike: Precedent[]): Precedent | undefined {
  const nearest = nearestOf(alike).sort((a, b) => shareSaved(a.run.bytes) - shareSaved(b.run.bytes));
  return nearest[nearest.length >> 1];
}

/** One probe whose error is worded anew, as that of `cat absent` is, does not make the rest shortened. One cut does. */
const isShortened = (sound: Precedent[]): boolean =>
  sound.some(({ run }) => run.verdict === "shortened" && shareSaved(run.bytes) > 0) ||
  sound.every(({ run }) => run.verdict === "shortened");

/** The sound probes in the same pipeline. Once head is seen to do no harm, those with no reader count for it too. */
function soundIn(own: CommandShape, precedents: Precedent[]): Precedent[] {
  const sound = precedents.filter((one) => !isFaulty(one) && one.shape.readsPipe === own.readsPipe);
  const into = (outlet: Outlet): Precedent[] => sound.filter(({ shape }) => shape.outlet === outlet);
  const same = into(own.outlet);
  return own.outlet === "head" && same.length > 0 ? [...same, ...into("agent")] : same;
}

function forecastPart(own: CommandShape, { start, end }: SimpleCommand, precedents: Precedent[]): Part {
  const possible = precedents.filter((one) => isFaulty(one) && carriesOver(one.shape, own, faultShownBy(one.probe)));
  const accusing = [...groupBy(possible, ({ probe }) => faultShownBy(probe).cause).values()].flatMap(
    (same) => typicalOf(speakingFor(own.options, same)) ?? [],
  );
  const faults = accusing.map(({ probe }): OutputFault => {
    const { cause, what, when } = faultShownBy(probe);
    return { cause, message: what, condition: when, probe: probe.command, span: { start, end } };
  });
  const sound = speakingFor(own.options, soundIn(own, precedents));
  const bytes = typicalOf([...accusing, ...sound])?.run.bytes;
  if (faults.length > 0) return { verdict: "misleading", faults, bytes };
  // A faulty `--oneline` casts doubt on `--oneline -5`, unless a sound probe has `--oneline` too.
  const isCleared = ({ shape }: Precedent): boolean =>
    sound.some((one) => isSubsetOf(shape.options, one.shape.options));
  const isDoubtful = possible.some((one) => isSubsetOf(one.shape.options, own.options) && !isCleared(one));
  if (sound.length === 0 || isDoubtful) return UNKNOWN;
  return { verdict: isShortened(nearestOf(sound)) ? "shortened" : "same", faults, bytes };
}

function combine(parts: Part[]): OutputForecast {
  const verdict = WORST_FIRST.find((one) => parts.some((part) => part.verdict === one)) ?? "same";
  const total = (side: 0 | 1): number => parts.reduce((sum, { bytes }) => sum + (bytes?.[side] ?? 0), 0);
  const saved = verdict === "same" ? 0 : Math.round(100 * shareSaved([total(0), total(1)])) / 100;
  const causes = groupBy(
    parts.flatMap(({ faults }) => faults),
    ({ cause }) => cause,
  );
  return {
    verdict,
    saved: parts.every(({ bytes }) => bytes) ? saved : null,
    faults: [...causes.values()].flatMap((same) => same.slice(0, 1)),
  };
}

/** Gives what the runs of the output probes suggest for a call and RTK's answer to it. It runs nothing. */
export function forecastOutputs(
  runs: OutputRuns,
  classify: Classify,
): (call: ParsedCommand, reply: Reply) => OutputForecast {
  const headingsOf = memoize((handler: string) => {
    const probes = [...runs.keys()].filter((probe) => runs.get(probe)?.handler === handler);
    return groupBy(probes, ({ heading }) => heading);
  });
  // Only the probes of a subcommand that the user calls are parsed.
  const precedentsIn = memoize((probes: ProbeLabel[]): Precedent[] =>
    probes.flatMap((probe) => {
      const [call, run] = [classify(probe.command), runs.get(probe)];
      const shape = call.commands.map((command) => shapeUnder(probe.heading, command, call)).find(Boolean);
      return shape && run?.bytes ? { probe, run, shape } : [];
    }),
  );
  return (call, reply) => {
    const rewrite = textOf(reply);
    const after = rewrite === null ? call.commands : classify(rewrite).commands;
    if (call.error || reply.kind === "denied" || after.length !== call.commands.length) return combine([UNKNOWN]);
    const parts = call.commands.flatMap((command, at): Part | [] => {
      const handler = handlerOf(after[at]);
      if (!handler) return spell(command.words) === spell(after[at]?.words ?? []) ? [] : UNKNOWN;
      for (const [heading, some] of headingsOf(handler)) {
        const own = shapeUnder(heading, command, call);
        if (own) return forecastPart(own, command, precedentsIn(some));
      }
      return UNKNOWN;
    });
    return combine(parts);
  };
}

export interface OutputFault {
  cause: string;
  message: string;
  /** "if there is a merge", or "always". */
  condition: string;
  /** The command of the probe that shows it. */
  probe: string;
  /** The user's simple command that is like the probe. */
  span: Span;
}

export interface OutputForecast {
  verdict: "same" | "shortened" | "misleading" | "unknown";
  /** The share of bytes, from 0 to 1, that RTK saved on the middle one of the probes that are alike. */
  saved: number | null;
  /** Each cause once. */
  faults: OutputFault[];
}

/** The fault that a misleading run shows. A probe that every pinned release passes names none, and gets a general one. */
export const faultShownBy = ({ fault, heading }: ProbeLabel): NamedFault =>
  fault ?? {
    cause: `${heading.replaceAll(" ", "-")}-output-wrong`,
    what: "RTK prints something false, or loses a fact with no notice.",
    when: "if the data is like the probe's",
  };

/** What is wrong with a probe's own run. It was seen to happen, so it is an error. */
export function faultsOfOutput(probe: ProbeLabel, run?: OutputRun): Fault[] {
  if (run?.verdict !== "misleading") return [];
  const { cause, what } = faultShownBy(probe);
  return [{ cause, severity: "error", message: `${what} Through RTK, the probe ${run.failed?.join(", and ")}` }];
}
