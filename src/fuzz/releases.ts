import type { Asker } from "../answers/asker.js";
import { agree } from "../compare/voices.js";
import { type Answer, type Reply, textOf } from "../rtk/reply.js";
import type { Classify } from "../shell/classify.js";
import { slice } from "../shell/edit.js";
import type { Shape, SimpleCommand } from "../shell/shape.js";
import { programName } from "../shell/word.js";
import type { FuzzFault } from "./finding.js";

const PLACES = {
  producer: "a pipeline's producer",
  stage: "a later stage of a pipeline",
  segment: "a segment",
  text: "the text",
};
const VERBS = { gained: "is now rewritten", lost: "is no longer rewritten", changed: "is rewritten otherwise" };

interface Difference {
  direction: keyof typeof VERBS;
  command?: SimpleCommand;
}

function firstDifference(shape: Shape, before: Reply, after: Reply, classify: Classify): Difference | undefined {
  const denials = [before, after].filter(({ kind }) => kind === "denied").length;
  if (denials !== 1 && agree(shape.text, before, after, classify)) return undefined;
  const wordsOf = ({ commands }: Shape): string[] =>
    commands.map(({ words }) => words.map(({ text }) => text).join(" "));
  const own = wordsOf(shape);
  const [was = [], is = []] = [before, after].map((reply) => wordsOf(classify(textOf(reply) ?? shape.text)));
  const index =
    was.length === own.length && is.length === own.length ? was.findIndex((text, at) => text !== is[at]) : -1;
  if (index < 0) return { direction: "changed" };
  const direction = was[index] === own[index] ? "gained" : is[index] === own[index] ? "lost" : "changed";
  return { direction, command: shape.commands[index] };
}

function placeOf(command: SimpleCommand | undefined): keyof typeof PLACES {
  if (!command) return "text";
  const { stages } = command.pipeline;
  return stages.length === 1 ? "segment" : stages[0] === command ? "producer" : "stage";
}

/** Where two releases differ. A command that they differ on by itself is named by its program, any other by its place. */
export async function compareReleases(
  [older, newer]: [Asker, Asker],
  shapes: Shape[],
  answers: Answer[],
  exact?: boolean,
): Promise<{ against: Answer; faults: FuzzFault[] }[]> {
  const { classify } = newer;
  const theirs = await older.hook(
    shapes.map(({ text }) => text),
    { exact },
  );
  const differences = shapes.map((shape, index) =>
    firstDifference(shape, theirs[index] as Answer, answers[index] as Answer, classify),
  );
  const parts = shapes.map(({ text }, index) => differences[index]?.command && slice(text, differences[index].command));
  const distinct = [...new Set(parts.filter((part) => part !== undefined))];
  const [was = [], is = []] = await Promise.all(
    [older, newer].map((asker) => asker.hook(distinct, { exact, frames: true })),
  );
  const byItself = new Set(
    distinct.filter((part, index) => !agree(part, was[index] as Answer, is[index] as Answer, classify)),
  );

  return theirs.map((against, index) => {
    const difference = differences[index];
    if (!difference) return { against, faults: [] };
    const { direction, command } = difference;
    const program =
      byItself.has(parts[index] ?? "") && /^[\w.+-]{1,30}$/.exec(programName(command?.words[0]?.text ?? ""))?.[0];
    const place = placeOf(command);
    const fault: FuzzFault = {
      kind: "release-changed",
      cause: `${direction}-${program || place}`,
      severity: "error",
      message: `compared with RTK ${older.rtk.version}, ${program ? `a call of ${program}` : PLACES[place]} ${VERBS[direction]}`,
      span: command && { start: command.start, end: command.end },
    };
    return { against, faults: [fault] };
  });
}
