// A user's command is never run. What RTK would print for it is told by our probes of the same shape. The written probes
// name faults. The generated ones try each option at several sizes, and only they can show that an output stays the same.

import { groupBy, memoize, uniqueBy } from "../../base/lists.js";
import type { Environment } from "../../rtk/environment.js";
import type { NamedFault, OutputRun, ProbeLabel, ProbeResults } from "../../rtk/probes/results.js";
import { faultOfLoss, handlersOf, worstFirst } from "../../rtk/probes/results.js";
import { namesRtk, type Reply, textOf } from "../../rtk/reply.js";
import type { Classify } from "../../shell/classify.js";
import type { Outlet } from "../../shell/outlet.js";
import type { ParsedCommand, SimpleCommand, Span } from "../../shell/parsed-command.js";
import { handlerFaults } from "./handler-faults.js";
import { type CommandShape, carriesOver, isSubsetOf, shapeUnder } from "./likeness.js";

export interface OutputFault extends Pick<NamedFault, "cause" | "harm" | "fails"> {
  message: string;
  /** "if there is a merge", or "always". */
  condition: string;
  /** The command of the probe that shows it. */
  probe: string;
  /** The user's simple command that is like the probe. */
  span: Span;
}

export interface OutputForecast {
  /** `same`: at every size that was tried. `shortened`: the facts are kept, or the cut is announced. */
  verdict: "same" | "shortened" | "misleading" | "unknown";
  /** The share of bytes that RTK saves, from 0 to 1. Null unless that holds across sizes. */
  saved: number | null;
  /** The least and the most that RTK saved, at the sizes that were tried. */
  savedRange?: [number, number];
  /** The output was the same up to this many lines, and is cut if it is longer. */
  sameUpTo?: number;
  /** Its handler was tried only with a stub in the tool's place, which cannot show what it does with real output. */
  isStubOnly?: true;
  /** RTK prints nothing until the tool has ended. That is a fault only where the command is known to keep running. */
  holdsBack?: true;
  /** A pipeline shortens the output of every call afterwards, which no probe has measured. */
  isPosthook?: true;
  /** Each cause once, the worst first. */
  faults: OutputFault[];
}

interface Precedent {
  probe: ProbeLabel;
  run: OutputRun;
  shape: CommandShape;
}

const UNKNOWN: OutputForecast = { verdict: "unknown", saved: null, faults: [] };
const SAME: OutputForecast = { verdict: "same", saved: 0, faults: [] };
const WORST_FIRST = ["misleading", "unknown", "shortened", "same"] as const;

/** A saving holds across sizes if it varies by no more than this. */
const STEADY_SAVING = 0.1;

const isFaulty = ({ run }: Precedent): boolean => run.verdict === "misleading";
const isGenerated = ({ run }: Precedent): boolean => run.lines !== undefined;

export const shareSaved = ([typed, rewritten] = [0, 0]): number =>
  typed > rewritten ? Math.round(100 * (1 - rewritten / typed)) / 100 : 0;

/** The faults that a misleading run shows. A written probe that every pinned release passes names none, and gets a general one. */
export const faultsShownBy = ({ fault, heading }: ProbeLabel, { losses }: OutputRun): NamedFault[] =>
  losses?.map((loss) => faultOfLoss(heading, loss)) ?? [
    fault ?? {
      cause: `${heading.replaceAll(" ", "-")}-output-wrong`,
      harm: "false",
      what: "RTK prints something false, or loses a fact with no notice.",
      when: "if the data is like the probe's",
    },
  ];

/** The options that make no difference: at each size, the command fares with the option just as it does without. */
function neutralOptions(sized: Precedent[]): string[] {
  const outcome = ({ run }: Precedent): string =>
    [run.verdict, run.losses?.map(({ sign, facts }) => sign + facts)].join();
  const sizeOf = ({ probe }: Precedent): string => probe.id.slice(0, -probe.command.length);
  const direct = sized.filter(({ shape }) => shape.outlet === "agent");
  const base = direct.filter(({ probe }) => probe.command === direct[0]?.probe.command);
  const added = ({ shape }: Precedent): string[] =>
    shape.options.filter((one) => !base[0]?.shape.options.includes(one));
  const isAsBase = (one: Precedent): boolean =>
    base.every((plain) => sizeOf(plain) !== sizeOf(one) || outcome(plain) === outcome(one));
  const alone = direct.filter((one) => added(one).length === 1);
  return [...groupBy(alone, (one) => added(one).join())].flatMap(([option, runs]) =>
    runs.every(isAsBase) ? option : [],
  );
}

/** What the sizes of these runs say: how much RTK saves, and up to which length it changes nothing. */
function bySize(sized: Precedent[]): Pick<OutputForecast, "saved" | "savedRange" | "sameUpTo"> {
  const runs = sized.map(({ run }) => run).filter(({ lines }) => lines);
  if (runs.length === 0) return { saved: null };
  const shares = runs.map(({ bytes }) => shareSaved(bytes));
  const savedRange: [number, number] = [Math.min(...shares), Math.max(...shares)];
  const firstCut = Math.min(...runs.map(({ verdict, lines = 0 }) => (verdict === "same" ? Infinity : lines)));
  const sameUpTo = Math.max(0, ...runs.map(({ lines = 0 }) => (lines < firstCut ? lines : 0)));
  return {
    saved: savedRange[1] - savedRange[0] <= STEADY_SAVING ? savedRange[0] : null,
    savedRange,
    sameUpTo: firstCut < Infinity && sameUpTo > 0 ? sameUpTo : undefined,
  };
}

function faultAt({ start, end }: Span, { what, when, cause, harm, fails }: NamedFault, probe: string): OutputFault {
  return { cause, harm, fails, message: what, condition: when, probe, span: { start, end } };
}

const optionsIn = (some: Precedent[]): string[] => some.flatMap(({ shape }) => shape.options);

/** The probes of one tool and subcommand, and the options that make no difference to it. */
interface ToolEvidence {
  written: Precedent[];
  sized: Precedent[];
  neutral: string[];
}

/**
 * The named faults that a command can show, each with a probe. The fault of `git diff` is none of `git diff --stat`, since
 * no probe shows it with that option. An option that makes no difference, or that was never tried, leaves a fault in place.
 */
function namedFaults(own: CommandShape, { written, sized, neutral }: ToolEvidence): [NamedFault, string][] {
  const tried = optionsIn([...written, ...sized]);
  const significant = own.options.filter((option) => tried.includes(option) && !neutral.includes(option));
  return [...groupBy(written.filter(isFaulty), ({ probe }) => probe.fault?.cause).values()].flatMap((same) => {
    const [fault] = same.flatMap(({ probe, run }) => faultsShownBy(probe, run)) as [NamedFault];
    const possible = same.filter(({ shape }) => carriesOver(shape, own, fault));
    const shown = possible.find(({ shape }) => isSubsetOf(shape.options, own.options));
    return shown && isSubsetOf(significant, optionsIn(possible)) ? [[fault, shown.probe.command]] : [];
  });
}

/** The forecast for one simple command, from the probes of its tool and subcommand. */
function forecastByProbes(own: CommandShape, command: SimpleCommand, evidence: ToolEvidence): OutputForecast {
  const { written, sized, neutral } = evidence;
  const significant = ({ options }: CommandShape): string[] => options.filter((option) => !neutral.includes(option));
  const isAlike = ({ shape }: Precedent): boolean =>
    shape.readsPipe === own.readsPipe && isSubsetOf(significant(shape), own.options);
  const isExact = (one: Precedent): boolean => isAlike(one) && isSubsetOf(significant(own), one.shape.options);
  const into = (outlet: Outlet, some: Precedent[]): Precedent[] => some.filter(({ shape }) => shape.outlet === outlet);

  const exact = sized.filter(isExact);
  const sizes = own.outlet === "agent" ? bySize(into("agent", exact)) : { saved: null };
  // A generated probe's loss is reported only if no named fault is. In what follows it, a probe with no pipe also
  // counts for `| head`.
  const reaching = (some: Precedent[]): Precedent[] => [
    ...into(own.outlet, some),
    ...(own.outlet === "head" ? into("agent", some) : []),
  ];
  const losses = into(own.outlet, exact)
    .filter((one) => isFaulty(one) && namedFaults(one.shape, evidence).length === 0)
    .flatMap(({ probe, run }) =>
      faultsShownBy(probe, run).map((fault): [NamedFault, string] => [fault, probe.command]),
    );
  const named = namedFaults(own, evidence);
  const faults = (named.length > 0 ? named : losses).map(([fault, probe]) => faultAt(command, fault, probe));
  if (faults.length > 0) return { verdict: "misleading", ...sizes, faults };

  // Output that is the same at every size is the same through any pipe. Several options must each leave it so.
  const direct = into("agent", sized.filter(isAlike));
  const eachAlone = significant(own).map((option) => direct.filter(({ shape }) => shape.options.includes(option)));
  const deciding = exact.length > 0 ? [into("agent", exact)] : eachAlone;
  const isSame = (some: Precedent[]): boolean => some.length > 0 && some.every(({ run }) => run.verdict === "same");
  if (deciding.length > 0 && deciding.every(isSame)) return SAME;

  const sound = reaching([...written, ...sized]).filter((one) => !isFaulty(one));
  const isKnown = sound.some(isAlike) && isSubsetOf(significant(own), optionsIn(sound));
  // A faulty `--oneline` casts doubt on `--oneline --graph`, unless a sound probe has both.
  const isDoubtful = reaching([...written, ...sized]).some(
    (one) =>
      isFaulty(one) &&
      isAlike(one) &&
      significant(one.shape).length > 0 &&
      (isGenerated(one) || carriesOver(one.shape, own, one.probe.fault ?? {})) &&
      !sound.some(isExact),
  );
  return isKnown && !isDoubtful ? { verdict: "shortened", ...sizes, faults } : UNKNOWN;
}

/** The forecast of a whole call. Sizes are told only if one of its commands goes through RTK. */
function combine(parts: OutputForecast[]): OutputForecast {
  const verdict = WORST_FIRST.find((one) => parts.some((part) => part.verdict === one)) ?? "same";
  const faults = uniqueBy(parts.flatMap((part) => part.faults).sort(worstFirst), ({ cause }) => cause);
  const held = parts.some(({ holdsBack }) => holdsBack) && ({ holdsBack: true } as const);
  return verdict === "same" ? SAME : { saved: null, ...(parts.length === 1 && parts[0]), ...held, verdict, faults };
}

/** Gives what our probes suggest for a call and RTK's answer to it. It runs nothing. */
export function forecastOutputs(
  { outputs = new Map(), sizes = new Map(), handlers = [] }: Partial<ProbeResults> = {},
  classify: Classify,
): (call: ParsedCommand, reply: Reply) => OutputForecast {
  const [runs, answers] = [
    groupBy([...sizes, ...outputs], ([, run]) => run.handler),
    groupBy(handlers, (one) => one.handler),
  ];
  // Only the probes of a subcommand that the user calls are parsed.
  const headingsOf = memoize((handler: string) => groupBy(runs.get(handler) ?? [], ([{ heading }]) => heading));
  const parse = memoize(classify);
  const evidenceIn = memoize((some: [ProbeLabel, OutputRun][]): ToolEvidence => {
    const precedents = some.flatMap(([probe, run]) => {
      const call = parse(probe.command);
      const shape = call.commands.map((command) => shapeUnder(probe.heading, command, call)).findLast(Boolean);
      return shape && run.bytes ? { probe, run, shape } : [];
    });
    const sized = precedents.filter(isGenerated);
    return { written: precedents.filter((one) => !isGenerated(one)), sized, neutral: neutralOptions(sized) };
  });

  const forecastOne = (call: ParsedCommand, command: SimpleCommand, handler: string): OutputForecast => {
    const [[own, probes] = []] = [...headingsOf(handler)].flatMap(([heading, some]) => {
      const shape = shapeUnder(heading, command, call);
      return shape ? [[shape, some] as const] : [];
    });
    const measured = own && probes ? forecastByProbes(own, command, evidenceIn(probes)) : undefined;
    // Where the real tool was tried at every size, a stub has nothing to add.
    const byStub = probes?.some(([, run]) => run.lines)
      ? undefined
      : handlerFaults(answers.get(handler) ?? [], command);
    const faults = byStub?.faults.map((fault) => faultAt(command, fault, fault.probe)) ?? [];
    const forecast: OutputForecast = {
      ...(measured ?? (byStub ? { ...UNKNOWN, isStubOnly: true } : UNKNOWN)),
      ...(byStub?.holdsBack && { holdsBack: true }),
    };
    return faults.length > 0
      ? { ...forecast, verdict: "misleading", faults: [...forecast.faults, ...faults] }
      : forecast;
  };
  return (call, reply) => {
    if (call.error || reply.kind === "denied") return UNKNOWN;
    const rewrite = textOf(reply);
    if (rewrite === null && !namesRtk(call.text)) return SAME;
    const parts = handlersOf(call, rewrite === null ? call : classify(rewrite)).flatMap(([command, handler]) =>
      handler === undefined ? [] : handler === null ? UNKNOWN : forecastOne(call, command, handler),
    );
    return combine(parts);
  };
}

/** Our probes run with RTK's defaults. Under `rtk:posthook`, RTK also shortens any call's output afterwards. */
export const underPosthook = (
  forecast: OutputForecast | undefined,
  { pipeline }: Environment,
): OutputForecast | undefined =>
  forecast && pipeline?.some(({ isPosthook }) => isPosthook)
    ? {
        ...(forecast.faults.length > 0 ? { ...UNKNOWN, verdict: "misleading", faults: forecast.faults } : UNKNOWN),
        isPosthook: true,
      }
    : forecast;
