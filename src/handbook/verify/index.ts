import { textOf } from "../../rtk/reply.js";
import { offers, otherNamesOf, recordedSubcommands } from "../../rtk/subcommands.js";
import { usualSubcommands } from "../../rtk/vocabulary.js";
import { isProgram } from "../known-programs.js";
import type { Statement, StructureStatement } from "../statement.js";
import {
  ANY_COMMAND,
  describeStatement,
  type FoundStatement,
  PARAGRAPH_CAUSE,
  type StatementCause,
} from "../statement.js";
import { type Exception, exceptionsTo } from "./exceptions.js";
import { type Answered, askAll, expectedOf, type Verifier } from "./question.js";
import { alternativesOf, inWordsOf, isShownBy, spellingsOf, withOrderShown } from "./spellings.js";
import { scopeOf, type TrialResult, tryStatement } from "./try-statement.js";

/** The verdict on a statement. It has a `cause` if anything is wrong, which is only a warning while it still holds. */
export interface VerifiedStatement extends TrialResult {
  /** What was read, in our words. What was not understood is given as it stands. */
  text: string;
  /** The sentence that makes the statement. */
  sentence: string;
  /** What the statement expects of its `failure`. */
  expected?: string;
  exceptions: Exception[];
  cause?: StatementCause;
  /** What is wrong, where the counterexample does not say it. */
  message?: string;
  /** What to write in its place. */
  write?: string;

  /** Of an unchecked statement: what RTK does with the commands that it names, for a person to judge by. */
  observed?: Answered[];
}

type Judged = Omit<VerifiedStatement, "sentence" | "witnesses" | "controls" | "exceptions"> &
  Partial<VerifiedStatement>;

/** Asks about each command until one answer passes. If none does, gives the answer to the first. */
async function tryInTurn(
  { hook }: Verifier,
  commands: string[],
  expect: boolean,
  passes: (rewrite: string | null) => boolean,
): Promise<Answered> {
  const failures: Answered[] = [];
  for (const command of commands) {
    const actual = await hook(command);
    const outcome = { command, expect, actual, passed: passes(textOf(actual)) };
    if (outcome.passed) return outcome;
    failures.push(outcome);
  }
  return failures[0] as Answered;
}

/** The truth about one command, as a sentence. */
function truthOf(typed: string, { actual }: Answered): string {
  const rewrite = textOf(actual);
  const becomes = rewrite && inWordsOf(typed, rewrite);
  return `\`${typed}\` ${becomes ? `becomes \`${becomes}\`` : rewrite ? "is rewritten" : "is not rewritten"}`;
}

/** Judges "`typed` is (not) rewritten", or with `becomes`, "`typed` becomes one of these". */
async function judgeCommand(
  verifier: Verifier,
  typed: string,
  rewritten: boolean,
  becomes: string[] = [],
): Promise<Judged> {
  const [tried, results] = withOrderShown(typed, becomes);
  const { usual, all, isGuess } = spellingsOf(tried);
  const shown = becomes.join(" or ");
  const text = `${typed} ${shown ? `becomes ${shown}` : rewritten ? "is rewritten" : "is not rewritten"}`;
  if (verifier.classify(usual).error) return { text, verdict: "unchecked" };
  const isAsSaid = (rewrite: string | null): boolean =>
    rewrite === null ? !rewritten : rewritten && (!shown || results.some((one) => isShownBy(rewrite, tried, one)));
  const outcome = await tryInTurn(verifier, rewritten ? all : [usual], rewritten, isAsSaid);
  if (outcome.passed) return { text, verdict: "holds", witnesses: [outcome] };
  // A program that we do not know may need a subcommand, so the usual ones are tried before the statement is called false.
  const guesses =
    isGuess && rewritten && (!shown || shown.includes(typed))
      ? usualSubcommands().map((name) => `${usual} ${name}`)
      : [];
  const guessed =
    guesses.length > 0 ? await tryInTurn(verifier, guesses, true, (rewrite) => rewrite !== null) : undefined;
  if (guessed?.passed) return { text, verdict: "holds", witnesses: [guessed] };
  return {
    text,
    verdict: "contradicted",
    cause: shown ? "false-pair" : "false-coverage",
    witnesses: [outcome],
    failure: outcome,
    expected: shown || (rewritten ? "rewritten" : "unchanged"),
    write: truthOf(tried, outcome),
  };
}

/** Fills a shell form's slot with the control. */
const filled = (form: string, { control }: Verifier): string => form.replace(ANY_COMMAND, () => control);

/** Whether RTK rewrites a command inside a shell form, such as `sudo ‹command›`. The control is the command alone. */
async function judgeForm(verifier: Verifier, form: string, rewritten: boolean): Promise<Judged> {
  const command = filled(form, verifier);
  const text = `${command} ${rewritten ? "is rewritten" : "is not rewritten"}`;
  if (verifier.classify(command).error) return { text, verdict: "unchecked" };
  const [outcome, control] = (await askAll(verifier, [
    { command, expect: rewritten },
    { command: verifier.control, expect: true },
  ])) as [Answered, Answered];
  // In `git status | rtk grep x` the call is rewritten and the command is not, so the sentence could mean either.
  const rewrite = textOf(outcome.actual);
  if (rewrite?.includes("| rtk ")) return { text, verdict: "unchecked", observed: [outcome] };
  const trial = { text, witnesses: [outcome], controls: [control] };
  if (outcome.passed) return { ...trial, verdict: "holds" };
  const expected = rewritten ? "rewritten" : "unchanged";
  return {
    ...trial,
    verdict: "contradicted",
    cause: "false-coverage",
    failure: outcome,
    expected,
    write: truthOf(command, outcome),
  };
}

const MOST_OBSERVED = 3;

/** A sentence that was not understood gets no verdict, but its reader is shown what RTK does with its commands. */
async function observeUnread(verifier: Verifier, text: string, calls: string[]): Promise<Judged> {
  const commands = calls.map((call) =>
    call.includes(ANY_COMMAND) ? filled(call, verifier) : spellingsOf(alternativesOf(call)[0] ?? call).usual,
  );
  const valid = [...new Set(commands)].filter((command) => !verifier.classify(command).error).slice(0, MOST_OBSERVED);
  const observed = await askAll(
    verifier,
    valid.map((command) => ({ command, expect: true })),
  );
  return { text, verdict: "unchecked", observed: calls.length > 0 ? observed : undefined };
}

/** The oldest pinned release that has a subcommand. */
const firstWith = (name: string): string | undefined =>
  recordedSubcommands().find(([, theirs]) => offers(theirs, name))?.[0];

async function judgeSubcommand(verifier: Verifier, name: string): Promise<Judged> {
  const [own, text] = [await verifier.subcommands(), `rtk ${name} is one of RTK's commands`];
  if (own.names.length === 0) return { text, verdict: "unchecked" };
  const successor = otherNamesOf(name, own).find((other) => own.names.includes(other));
  const write = successor && `\`rtk ${successor}\``;
  if (Object.hasOwn(own.deprecated, name)) {
    const message = `rtk ${name} still works, but is deprecated${successor ? ` in favour of rtk ${successor}` : ""}`;
    return { text, verdict: "holds", cause: "deprecated-subcommand", message };
  }
  if (offers(own, name)) return { text, verdict: "holds" };
  const having = firstWith(name);
  // A release may write `rtk NAME` itself, for a program that it filters and has no subcommand for.
  const isOwnRewrite = async (): Promise<boolean> =>
    (await judgeCommand(verifier, name, true, [`rtk ${name}`])).verdict === "holds";
  if (!having || (await isOwnRewrite()))
    return { text: `rtk ${name} runs the program ${name}`, verdict: isProgram(name) ? "holds" : "unchecked" };
  const message = `this release has no rtk ${name}, and would look for a program of that name; RTK ${having} has it`;
  return { text, verdict: "contradicted", cause: "missing-subcommand", message, write };
}

/** Statements such as "all commands are rewritten". People mean them loosely, so a counterexample is only a warning. */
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
    message: "the prefix is not always safe: `rtk cd src` and `rtk export A=1` cannot change the agent's shell",
    when: "the command is a builtin",
    commands: ["cd /tmp", "export A=1"],
    write: "Never put `rtk` in front of a builtin such as `cd`",
  },
};

async function judgeSweeping(verifier: Verifier, cause: keyof typeof SWEEPING): Promise<Judged> {
  const { commands, when, text, ...fault } = SWEEPING[cause];
  const outcomes = await askAll(
    verifier,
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

async function judgeStructure(
  verifier: Verifier,
  statement: StructureStatement,
  { origin, isInParagraph }: FoundStatement,
): Promise<Judged> {
  const around = origin?.around ?? [];
  const unreadOnPipes = around
    .flatMap(({ unread }) => unread)
    .filter((clause) => /pipe|produc|consum|feed|final|last|stage|\|/i.test(clause));
  const scope = scopeOf(
    around.flatMap(({ statements }) => statements),
    unreadOnPipes,
  );
  const { failure, ...result } = await tryStatement(verifier, statement, scope);
  const judged = { text: describeStatement(statement), ...result };
  if (result.verdict === "holds") return { ...judged, exceptions: await exceptionsTo(verifier, statement) };
  if (!failure) return judged;
  // In free text, a statement that is true but `vacuous` is no fault.
  if (result.verdict === "vacuous" && !isInParagraph) return { ...judged, verdict: "holds" };
  const cause = isInParagraph ? PARAGRAPH_CAUSE : "false-structure";
  return { ...judged, cause, failure, expected: await expectedOf(verifier, failure) };
}

/** A statement such as "`git log/diff` is rewritten" gets a verdict for each command that it names. */
function judge(verifier: Verifier, found: FoundStatement): Promise<Judged>[] {
  const { statement, sentence } = found;
  switch (statement.about) {
    case "pair": {
      const becomes = statement.becomes.map(({ text }) => text);
      return statement.typed
        .flatMap(({ text }) => alternativesOf(text))
        .map((one) => judgeCommand(verifier, one, true, becomes));
    }
    case "command":
      return alternativesOf(statement.typed.text).map((one) => judgeCommand(verifier, one, statement.rewritten));
    case "subcommand":
      return [judgeSubcommand(verifier, statement.name.text)];

    case "unread":
      return [observeUnread(verifier, statement.clause ?? sentence, statement.calls)];
    case "form":
      return [judgeForm(verifier, statement.form, statement.rewritten)];
    case "all-rewritten":
    case "prefix-always-safe":
      return [judgeSweeping(verifier, statement.about)];
    default:
      return [judgeStructure(verifier, statement, found)];
  }
}

export interface StatementWithVerdicts extends FoundStatement {
  verdicts: VerifiedStatement[];
}

/**
 * Whether a statement such as "RTK supports `npm test`" may be true of a typed `rtk npm test`, and so must not be
 * called false. That needs RTK to have such a subcommand.
 */
async function canBePrefixed({ subcommands }: Verifier, statement: Statement): Promise<boolean> {
  if (statement.about !== "command" || !statement.rewritten) return true;
  const own = await subcommands();
  return (
    own.names.length === 0 || alternativesOf(statement.typed.text).some((one) => offers(own, one.split(" ")[0] ?? ""))
  );
}

/** All that a statement's verdicts depend on, so that one which a document repeats is tried once. */
function meaningOf({ statement, sentence, origin, isInParagraph }: FoundStatement): string {
  const context = origin ? origin.around.map(({ text }) => text) : statement.about === "unread" && sentence;
  return JSON.stringify([statement, context, isInParagraph], (key, value) =>
    key === "start" || key === "end" ? undefined : value,
  );
}

export function verifyStatements(verifier: Verifier, statements: FoundStatement[]): Promise<StatementWithVerdicts[]> {
  const byMeaning = new Map<string, Promise<Judged[]>>();
  const verify = async (found: FoundStatement): Promise<StatementWithVerdicts> => {
    const meaning = meaningOf(found);
    const pending = byMeaning.get(meaning) ?? Promise.all(judge(verifier, found));
    byMeaning.set(meaning, pending);
    const isTrueByPrefix = found.mayMeanPrefix && (await canBePrefixed(verifier, found.statement));
    const verdicts = (await pending).map((judged): VerifiedStatement => {
      const { text, cause, failure } = judged;
      const said =
        (found.isDoubtful || isTrueByPrefix) && cause
          ? { text, verdict: "unchecked" as const, observed: failure && [failure] }
          : judged;
      return { witnesses: [], controls: [], exceptions: [], ...said, sentence: found.sentence };
    });
    return { ...found, verdicts };
  };
  return Promise.all(statements.map(verify));
}
