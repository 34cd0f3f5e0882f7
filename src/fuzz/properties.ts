import type { Asker } from "../answers/asker.js";
import { compareCommands } from "../compare/compare.js";
import { accept, judge } from "../compare/judge.js";
import { isBreak, type Result } from "../compare/result.js";
import { findBreaks } from "../compare/same-program/index.js";
import { agree, voicesOf, withAskedFrames } from "../compare/voices.js";
import { REFERENCE_RULE, type Rule } from "../handbook/rule.js";
import { type Answer, textOf, UNCHANGED } from "../rtk/reply.js";
import type { FuzzFault, FuzzFinding, FuzzResult, Sighting } from "./finding.js";
import { compareReleases } from "./releases.js";

/** What the properties are checked against. */
export interface Bench {
  asker: Asker;
  against?: Asker;
  rule?: Rule;
  known?: Map<string, string>;
  exact?: boolean;
}

export type Look = (bench: Bench, commands: string[]) => Promise<Sighting[]>;

const TWICE = "rewritten-twice";

export const batches = ({ asker, against, exact }: Bench): boolean =>
  !exact && asker.trustsBatches && against?.trustsBatches !== false;

/** The properties that take one call: the rewrite is the same program, and two releases agree. */
export async function lookAtRewrites(bench: Bench, commands: string[]): Promise<Sighting[]> {
  const { asker, against, exact } = bench;
  const { classify } = asker;
  const shapes = commands.map(classify);
  const answers = await asker.hook(commands, { exact, routes: asker.routes(shapes) });
  const changes = against && (await compareReleases([against, asker], shapes, answers, exact));
  return shapes.map((shape, index) => {
    const actual = answers[index] as Answer;
    const rewrite = textOf(actual);
    const faults = [
      ...(rewrite === null ? [] : findBreaks(shape, classify(rewrite), classify, asker.rtk.config)),
      ...(changes?.[index]?.faults ?? []),
    ];
    return {
      command: shape.text,
      actual,
      findings: faults.map((fault) => accept(fault, [], bench.known)),
      against: changes?.[index]?.against,
    };
  });
}

/** The others: each voice is right, the surfaces agree, and a second rewrite changes nothing more. */
export async function lookAtVoices(bench: Bench, commands: string[]): Promise<FuzzResult[]> {
  const { asker, exact, rule, known } = bench;
  const inputs = commands.map((command) => ({ command, source: null, topic: "fuzz", origin: "generated" as const }));
  const results = await compareCommands(asker.rtk, inputs, { exact, rule, known, confirm: false });
  const again = await rewrittenAgain(bench, results);
  return results.map((result) => {
    const findings = result.findings.filter(({ kind }) => kind !== "broken-rewrite");
    const second = again.get(result);
    const message = `RTK changes its own rewrite again, to ${second}`;
    const twice = accept<FuzzFault>({ kind: "broken-rewrite", cause: TWICE, severity: "error", message }, [], known);
    return { ...result, findings: second === undefined ? findings : [...findings, twice] };
  });
}

async function rewrittenAgain({ asker, exact }: Bench, results: Result[]): Promise<Map<Result, string>> {
  // What RTK makes of text that it has broken says nothing new.
  const sound = results.filter(({ actual, findings }) => actual.kind === "rewritten" && !findings.some(isBreak));
  const rewrites = sound.map(({ actual }) => textOf(actual) ?? "");
  const answers = await asker.hook(rewrites, { exact, frames: true });
  return new Map(
    sound.flatMap((result, index) => {
      const answer = answers[index] as Answer;
      return agree(rewrites[index] ?? "", UNCHANGED, answer, asker.classify) ? [] : [[result, textOf(answer) ?? ""]];
    }),
  );
}

/** The two voices alone, at half the calls. */
async function lookAtExpectations(bench: Bench, commands: string[]): Promise<Sighting[]> {
  const { asker, exact, known, rule = REFERENCE_RULE } = bench;
  const [answers, heard] = await Promise.all([
    asker.hook(commands, { exact }),
    withAskedFrames(
      asker,
      commands.map(asker.classify),
      (shape, frames) => voicesOf(asker, rule, shape, frames),
      exact,
    ),
  ]);
  const hearings = heard.map((voices, index) => ({
    source: null,
    cases: [],
    voices,
    actual: answers[index] as Answer,
    check: null,
  }));
  return judge(asker, hearings, { rule, exact, known });
}

const lookAtOneRelease: Look = (bench, commands) => lookAtRewrites({ ...bench, against: undefined }, commands);

const LOOKS: Partial<Record<FuzzFinding["kind"], Look>> = {
  "broken-rewrite": lookAtOneRelease,
  "release-changed": lookAtRewrites,
  "model-wrong": lookAtExpectations,
  "handbook-wrong": lookAtExpectations,
};

/** The cheapest look that can show the finding. */
export const lookFor = ({ kind, cause }: FuzzFinding): Look => (cause !== TWICE && LOOKS[kind]) || lookAtVoices;
