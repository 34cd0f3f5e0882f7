import { textOf } from "../../rtk/reply.js";
import { offers, recordedSubcommands } from "../../rtk/subcommands.js";
import { isProgram } from "../known-programs.js";
import type { Gist, Remark, RemarkCause } from "../remark.js";
import { type VerifiedClaim, verifySentences } from "./claims.js";
import { type ProbeResult, type Prober, runProbes } from "./probe.js";
import { alternativesOf, inWordsOf, isShownBy, spellingsOf } from "./spellings.js";

/** A claim of a remark. One that holds may still have a `cause`, which makes it a warning. */
export interface RemarkClaim extends VerifiedClaim {
  cause?: RemarkCause;
  /** What is wrong, where the counterexample does not say it. */
  message?: string;
  /** What to write in its place. */
  write?: string;
}

type Judged = Omit<RemarkClaim, "sentence" | "witnesses" | "controls" | "exceptions"> & Partial<RemarkClaim>;

/** The first spelling that passes, or else the usual one. */
async function tryInTurn(
  { hook }: Prober,
  commands: string[],
  expect: boolean,
  passes: (rewrite: string | null) => boolean,
): Promise<ProbeResult> {
  const failures: ProbeResult[] = [];
  for (const command of commands) {
    const actual = await hook(command);
    const outcome = { command, expect, actual, passed: passes(textOf(actual)) };
    if (outcome.passed) return outcome;
    failures.push(outcome);
  }
  return failures[0] as ProbeResult;
}

/** The truth about one command, as a sentence. */
function truthOf(typed: string, { actual }: ProbeResult): string {
  const rewrite = textOf(actual);
  const becomes = rewrite && inWordsOf(typed, rewrite);
  return `\`${typed}\` ${becomes ? `becomes \`${becomes}\`` : rewrite ? "is rewritten" : "is not rewritten"}`;
}

/** With `becomes`, a pair. */
async function judgeCommand(
  prober: Prober,
  typed: string,
  rewritten: boolean,
  becomes: string[] = [],
): Promise<Judged> {
  const { usual, all, isGuess } = spellingsOf(typed);
  const shown = becomes.join(" or ");
  const text = `${typed} ${shown ? `becomes ${shown}` : rewritten ? "is rewritten" : "is not rewritten"}`;
  if (prober.classify(usual).error) return { text, verdict: "unchecked" };
  const isAsSaid = (rewrite: string | null): boolean =>
    rewrite === null ? !rewritten : rewritten && (!shown || becomes.some((one) => isShownBy(rewrite, typed, one)));
  const outcome = await tryInTurn(prober, rewritten ? all : [usual], rewritten, isAsSaid);
  if (outcome.passed) return { text, verdict: "holds", witnesses: [outcome] };
  if (isGuess) return { text, verdict: "unchecked" };
  return {
    text,
    verdict: "contradicted",
    cause: shown ? "false-pair" : "false-coverage",
    witnesses: [outcome],
    failure: outcome,
    expected: shown || (rewritten ? "rewritten" : "unchanged"),
    write: truthOf(typed, outcome),
  };
}

/** The name under which this release has a subcommand that it lacks or deprecates. */
export async function successorOf({ subcommands }: Prober, name: string): Promise<string | undefined> {
  const own = await subcommands();
  const renames = recordedSubcommands().flatMap(([, { deprecated }]) => Object.entries(deprecated));
  const others = offers(own, name) ? [] : renames.flatMap((pair) => (pair.includes(name) ? pair : []));
  return [own.deprecated[name], ...others].find(
    (other): other is string => own.names.includes(other ?? "") && other !== name,
  );
}

async function judgeSubcommand(prober: Prober, name: string): Promise<Judged> {
  const [own, text] = [await prober.subcommands(), `rtk ${name} is one of RTK's commands`];
  if (own.names.length === 0) return { text, verdict: "unchecked" };
  const successor = await successorOf(prober, name);
  const write = successor && `\`rtk ${successor}\``;
  if (Object.hasOwn(own.deprecated, name)) {
    const message = `rtk ${name} is deprecated${successor ? `, and is now rtk ${successor}` : ""}`;
    return { text, verdict: "holds", cause: "deprecated-subcommand", message, write };
  }
  if (offers(own, name)) return { text, verdict: "holds" };
  const having = recordedSubcommands().flatMap(([version, theirs]) => (offers(theirs, name) ? version : []));
  // A release may write `rtk NAME` itself, for a program that it filters and has no subcommand for.
  const isOwnRewrite = async (): Promise<boolean> =>
    (await judgeCommand(prober, name, true, [`rtk ${name}`])).verdict === "holds";
  if (having.length === 0 || (await isOwnRewrite()))
    return { text: `rtk ${name} runs the program ${name}`, verdict: isProgram(name) ? "holds" : "unchecked" };
  const message = `this release has no rtk ${name}, and would look for a program of that name; RTK ${having[0]} has it`;
  return { text, verdict: "contradicted", cause: "missing-subcommand", message, write };
}

/** People mean these loosely, so a counterexample is an exception and a warning. */
const SWEEPING = {
  "all-rewritten": {
    text: "commands are rewritten",
    message: "not all commands are rewritten",
    when: "RTK has no rule for the command",
    commands: ["npm test", "python3 script.py", "echo hi"],
    write: "Commands that RTK has a rule for are rewritten",
  },
  "prefix-always-safe": {
    text: "rtk can be put in front of a command",
    message: "the prefix is not always safe, since behind it a builtin cannot change the shell",
    when: "the command is a builtin",
    commands: ["cd /tmp", "export A=1"],
    write: "Never put `rtk` in front of a builtin such as `cd`",
  },
};

async function judgeSweeping(prober: Prober, cause: keyof typeof SWEEPING): Promise<Judged> {
  const { commands, when, text, ...fault } = SWEEPING[cause];
  const outcomes = await runProbes(
    prober,
    commands.map((command) => ({ command, expect: true, when })),
  );
  const failure = outcomes.find(({ passed }) => !passed);
  if (!failure) return { text, verdict: "holds", witnesses: outcomes };
  return {
    text,
    verdict: "holds",
    cause,
    ...fault,
    failure,
    expected: `rtk ${failure.command}`,
    exceptions: [failure],
  };
}

async function judgeStructure(prober: Prober, { sentence, around }: Gist & { about: "structure" }): Promise<Judged[]> {
  const claims = await verifySentences(prober, [{ ...sentence, unread: [] }], around);
  // With no label, a statement need only be true. That it says nothing new is no fault.
  return claims.map(({ failure, ...claim }) =>
    claim.verdict === "contradicted"
      ? { ...claim, failure, cause: "false-structure" }
      : { ...claim, verdict: claim.verdict === "vacuous" ? "holds" : claim.verdict, expected: undefined },
  );
}

function judge(prober: Prober, { gist, sentence }: Remark): Promise<Judged | Judged[]>[] {
  switch (gist.about) {
    case "pair": {
      const becomes = gist.becomes.map(({ text }) => text);
      return gist.typed
        .flatMap(({ text }) => alternativesOf(text))
        .map((one) => judgeCommand(prober, one, true, becomes));
    }
    case "command":
      return alternativesOf(gist.typed.text).map((one) => judgeCommand(prober, one, gist.rewritten));
    case "subcommand":
      return [judgeSubcommand(prober, gist.name.text)];
    case "structure":
      return [judgeStructure(prober, gist)];
    case "unread":
      return [Promise.resolve({ text: sentence, verdict: "unchecked" })];
    default:
      return [judgeSweeping(prober, gist.about)];
  }
}

export interface VerifiedRemark extends Remark {
  claims: RemarkClaim[];
}

export function verifyRemarks(prober: Prober, remarks: Remark[]): Promise<VerifiedRemark[]> {
  const judged = new Map<string, Promise<Judged[]>>();
  return Promise.all(
    remarks.map(async (remark) => {
      const { gist, sentence, isDoubtful } = remark;
      const key = JSON.stringify([gist.about === "unread" && sentence, gist], (name, value) =>
        /^(start|end|passage)$/.test(name) ? undefined : name === "around" ? value.length > 1 && remark.line : value,
      );
      const all = judged.get(key) ?? Promise.all(judge(prober, remark)).then((some) => some.flat());
      judged.set(key, all);
      const claims = (await all).map((claim): RemarkClaim => {
        const said = isDoubtful && claim.cause ? { text: claim.text, verdict: "unchecked" as const } : claim;
        return { witnesses: [], controls: [], exceptions: [], ...said, sentence };
      });
      return { ...remark, claims };
    }),
  );
}
