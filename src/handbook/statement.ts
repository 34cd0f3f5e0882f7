import { type ConstructKind, constructRow } from "../shell/constructs.js";
import type { Effect } from "./rule.js";

/** One thing that a line says, small enough to be true or false by itself. */
export type Statement =
  | { about: "construct"; construct: ConstructKind; effect: Effect }
  /** No `program` is any supported one. No `consumer` is those that the line lists, if it lists any. */
  | { about: "producer"; program?: string; consumer?: string; rewritten: boolean }
  | { about: "final" | "middle"; program?: string; rewritten: boolean }
  /** Nothing is rewritten in a pipeline, or at one end of it, but what the line lists. */
  | { about: "only"; scope: "pipeline" | "producer" | "final" }
  | { about: "example"; command: string; rewritten: boolean; becomes?: string };

/** The `consumer` of a producer that is rewritten whatever follows it. */
export const ANY = "any command";

export const isOnPipelines = ({ about }: Statement): boolean => about !== "construct" && about !== "example";

const EFFECTS: Record<Effect, string> = {
  blocks: "a call containing % is never rewritten",
  allows: "a call containing % is still rewritten",
  splits: "% are rewritten segment by segment",
  joins: "% are not rewritten segment by segment",
  leads: "in % only the first command is rewritten",
  hides: "a command inside % is not rewritten",
  enters: "a command inside % is rewritten",
};

const ONLY = {
  pipeline: "in a pipeline only what the line lists is rewritten",
  producer: "a producer is rewritten only ahead of what the line lists",
  final: "a final stage is rewritten only if the line lists it",
};

export function describeStatement(statement: Statement): string {
  if (statement.about === "only") return ONLY[statement.scope];
  if (statement.about === "construct")
    return EFFECTS[statement.effect].split("%").join(constructRow(statement.construct).name);
  const verb = statement.rewritten ? "is rewritten" : "is not rewritten";
  if (statement.about === "example") {
    return `the example ${statement.command} ${statement.becomes ? `becomes ${statement.becomes}` : verb}`;
  }
  if (statement.about !== "producer")
    return ["a", statement.about, statement.program, "stage", verb].filter(Boolean).join(" ");
  const { program, consumer } = statement;
  return `${program ? `${program} as ` : ""}a producer ${consumer ? `that feeds ${consumer} ` : ""}${verb}`;
}
