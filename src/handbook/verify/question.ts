import { memoize } from "../../base/lists.js";
import { CONTROLS } from "../../rtk/controls.js";
import { agree, type Reply, rewriteOf, textOf, UNCHANGED } from "../../rtk/reply.js";
import type { Subcommands } from "../../rtk/subcommands.js";
import { type Classify, loadClassifier } from "../../shell/classify.js";
import { applyEdits, slice } from "../../shell/edit.js";
import type { ParsedCommand } from "../../shell/parsed-command.js";

export interface Question {
  command: string;
  /** Whether the call is rewritten, or each of its segments and stages in turn; null leaves one open. */
  expect: boolean | (boolean | null)[];
  /** The whole rewrite, where the statement quotes it. */
  becomes?: string;
}

export interface Answered extends Question {
  actual: Reply;
  passed: boolean;
}

export interface ProjectTools {
  /** Whether a command's tool is one of the project's, as `vitest run` is in a project that depends on vitest. */
  uses(command: string): boolean;
  /** How each package script is called, as in `pnpm lint`. */
  scriptCalls: string[];
}

/** The part of an opened RTK binary that the checks of documents need. */
export interface Respondent {
  version: string;
  control: string;
  /** The entries of `exclude_commands` in RTK's config. */
  exclusions?: string[];
  hook(command: string): Promise<Reply>;
  subcommands(): Promise<Subcommands>;
  /** The tools of the project that a guide is for. Undefined outside a project. */
  tools?(): Promise<ProjectTools | undefined>;
}

export interface Verifier extends Respondent {
  /** The supported producer: `git diff`, unless the config excludes it. */
  producer: string;
  classify: Classify;
}

export async function verifierFor({
  version,
  control,
  exclusions,
  hook,
  subcommands,
  tools,
}: Respondent): Promise<Verifier> {
  const producer = (await hook(CONTROLS.producer)).kind === "rewritten" ? CONTROLS.producer : control;
  return {
    version,
    control,
    exclusions,
    hook: memoize(hook),
    subcommands,
    tools,
    producer,
    classify: await loadClassifier(),
  };
}

const commandsIn = ({ text, commands }: ParsedCommand): string[] => commands.map((command) => slice(text, command));

function passes({ command, expect, becomes }: Question, actual: Reply, classify: Classify): boolean {
  if (becomes) return agree(command, rewriteOf(command, becomes), actual, classify);
  if (typeof expect === "boolean") return agree(command, UNCHANGED, actual, classify) !== expect;
  const [before, after] = [commandsIn(classify(command)), commandsIn(classify(textOf(actual) ?? command))];
  return expect.every((rewritten, at) => rewritten === null || (before[at] !== after[at]) === rewritten);
}

export const askAll = <P extends Question>({ hook, classify }: Verifier, questions: P[]): Promise<(P & Answered)[]> =>
  Promise.all(
    questions.map(async (question) => {
      const actual = await hook(question.command);
      return { ...question, actual, passed: passes(question, actual, classify) };
    }),
  );

/** What a reader of the statement expected RTK to answer. A part that the question leaves open is as RTK made it. */
export async function expectedOf(
  { hook, classify }: Verifier,
  { command, expect, becomes, actual }: Answered,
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
