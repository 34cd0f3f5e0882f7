import type { Asker } from "../answers/asker.js";
import { type Direction, firstDifference, linesUp, placeOf } from "../compare/difference.js";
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

const PLACE_NAMES = {
  segment: "segment",
  producer: "producer",
  "middle-stage": "stage",
  "final-stage": "stage",
} as const;

/** With no `command`, the difference is in no simple command's words. */
function differenceOf(
  shape: Shape,
  before: Reply,
  after: Reply,
  classify: Classify,
): { direction: Direction; command?: SimpleCommand } | undefined {
  const denials = [before, after].filter(({ kind }) => kind === "denied").length;
  if (denials !== 1 && agree(shape.text, before, after, classify)) return undefined;
  const [old, now] = [before, after].map((reply) => classify(textOf(reply) ?? shape.text)) as [Shape, Shape];
  return (linesUp(shape, old, now) && firstDifference(shape, old, now)) || { direction: "changed" };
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
    differenceOf(shape, theirs[index] as Answer, answers[index] as Answer, classify),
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
    const place = command ? PLACE_NAMES[placeOf(command)] : "text";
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
