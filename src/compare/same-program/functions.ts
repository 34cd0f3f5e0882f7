import { groupBy } from "../../base/lists.js";
import { contains } from "../../shell/edit.js";
import type { Compound, Shape, SimpleCommand, Stage } from "../../shell/shape.js";
import { unquote } from "../../shell/word.js";

const definitions = new WeakMap<Shape, Map<string | null, Compound[]>>();

function definitionsIn(shape: Shape): Map<string | null, Compound[]> {
  const known = definitions.get(shape);
  if (known) return known;
  const stages = shape.pipelines.flatMap((pipeline) => pipeline.stages);
  const found = groupBy(
    stages.filter((stage): stage is Compound => stage.kind === "function"),
    ({ name }) => name,
  );
  definitions.set(shape, found);
  return found;
}

function ancestors({ pipeline: { parent } }: Stage): Compound[] {
  const found: Compound[] = [];
  for (let at = parent; at; at = at.pipeline.parent) found.push(at);
  return found;
}

/** A definition made in a subshell or a pipe is gone after it. One that comes later can reach a body that runs later. */
function reaches(definition: Compound, call: SimpleCommand): boolean {
  const scope = [definition, ...ancestors(definition)].find(
    ({ kind, pipeline }) => kind === "subshell" || pipeline.stages.length > 1,
  );
  if (scope && !contains(scope, call)) return false;
  return definition.start < call.start || ancestors(call).some(({ kind }) => kind === "function");
}

const unsets = ({ words: [program, ...rest] }: SimpleCommand, name: string): boolean =>
  program?.text === "unset" && rest.some(({ text }) => text === name) && rest[0]?.text !== "-v";

/** The function, defined in the same text, that a simple command calls. */
export function definitionOf(call: SimpleCommand, shape: Shape): Compound | undefined {
  if (shape.pipelines.length < 2) return undefined;
  const name = unquote(call.words[0]?.text ?? "");
  const definition = definitionsIn(shape)
    .get(name)
    ?.findLast((candidate) => reaches(candidate, call));
  const between = { start: definition?.end ?? 0, end: call.start };
  return definition && shape.commands.some((other) => contains(between, other) && unsets(other, name))
    ? undefined
    : definition;
}
