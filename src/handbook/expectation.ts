import type { Frames } from "../rtk/frames.js";
import { countRtk, type Expectation, rewriteOf, UNCHANGED } from "../rtk/reply.js";
import type { ConstructKind } from "../shell/constructs.js";
import { applyEdits, type Edit, slice, within } from "../shell/edit.js";
import { onItsOwn } from "../shell/on-its-own.js";
import type { Construct, ParsedCommand, Pipeline, SimpleCommand, Span } from "../shell/parsed-command.js";
import { shellScript } from "../shell/structure.js";
import { unquote } from "../shell/word.js";
import { stageSteps } from "./expected-stages.js";
import type { HandbookRule } from "./rule.js";

// Works out what a reader of the RTK paragraph expects RTK to do with any command. verify/trials.ts gives each
// statement the same meaning.

/** A stage's new text, or why the paragraph does not settle it. */
type Step = Edit | string;

interface Reader {
  rule: HandbookRule;
  parsed: ParsedCommand;
  frames: Frames;
}

const VARIABLE = /\\.|'[^']*'|(\$[A-Za-z_]\w*)/g;
const OPENING = /^(\$\(|<\(|`)/;

/** To a reader, `$NAME` is a variable as much as `${NAME}` is. */
export function constructsToReader({ text, tokens, constructs }: ParsedCommand): (Span & { kind: ConstructKind })[] {
  const words = text.includes("$") ? tokens.filter(({ kind }) => kind !== "comment" && kind !== "heredoc") : [];
  const variables = words.flatMap((word) =>
    [...slice(text, word).matchAll(VARIABLE)].flatMap(({ 1: name, index }) =>
      name
        ? [{ kind: "parameter-expansion" as const, start: word.start + index, end: word.start + index + name.length }]
        : [],
    ),
  );
  return variables.length > 0 ? [...constructs, ...variables].sort((a, b) => a.start - b.start) : constructs;
}

export const exampleFor = (
  { examples }: HandbookRule,
  { text }: ParsedCommand,
): HandbookRule["examples"][number] | undefined =>
  examples.find(({ command }) => command.split(/\s+/).join(" ") === text.trim().split(/\s+/).join(" "));

/** The script inside a substitution or a `bash -c`, as it is written. */
function scriptIn(command: SimpleCommand, construct: Span & { kind: ConstructKind }, text: string): string {
  const script = construct.kind === "shell-wrapper" ? shellScript(command) : undefined;
  return script ? unquote(script.text) : slice(text, construct).replace(OPENING, "").slice(0, -1);
}

/** RTK's answer about one simple command, corrected where the paragraph speaks of a construct in it. */
function rewriteOfStage({ rule, parsed, frames }: Reader, command: SimpleCommand, inside: Construct[]): string | null {
  const source = slice(parsed.text, command);
  let rewrite = frames.alone(source);
  for (const construct of inside) {
    const effect = rule.effects[construct.kind];
    if (effect === "allows") {
      const plain = onItsOwn(parsed, command).replace(VARIABLE, (all, name) => (name ? "x" : all));
      rewrite ??= frames.alone(plain) === `rtk ${plain}` ? `rtk ${source}` : null;
      continue;
    }
    const script = scriptIn(command, construct, parsed.text);
    const inner = effect === "enters" ? frames.alone(script) : null;
    const isKept =
      (rewrite ?? source).includes(script) &&
      countRtk(rewrite ?? source) === countRtk(source) + +(rewrite?.startsWith("rtk ") ?? false);
    if (effect === "hides" && !isKept && source.includes(script)) rewrite = null;
    if (inner && isKept) rewrite = (rewrite ?? source).replace(script, () => inner);
  }
  return rewrite;
}

/**
 * The pipelines that the paragraph says are not rewritten, because of the separator before them or the compound command
 * around them.
 */
function hiddenPipelines({ rule, parsed: { pipelines, constructs } }: Reader): Set<Pipeline> {
  const hidden = new Set<Pipeline>();
  for (const [index, pipeline] of pipelines.entries()) {
    const { parent, start } = pipeline;
    const separators = within(constructs, { start: pipelines[index - 1]?.end ?? start, end: start });
    const isJoined = separators.some(({ kind }) => rule.effects[kind] === "joins" || rule.effects[kind] === "leads");
    if (isJoined || (parent && (hidden.has(parent.pipeline) || rule.effects[parent.kind] === "hides")))
      hidden.add(pipeline);
  }
  return hidden;
}

export function expectByRule(rule: HandbookRule, parsed: ParsedCommand, frames: Frames): Expectation {
  if (parsed.error) return { kind: "unsure", reason: `not valid bash: ${parsed.error.message}` };
  const { text } = parsed;
  const reader = { rule, parsed, frames };
  const constructs = rule.effects["parameter-expansion"] ? constructsToReader(parsed) : parsed.constructs;
  const spoken = constructs.filter(({ kind }) =>
    /^(allows|hides|enters)$/.test(rule.effects[kind] ?? ""),
  ) as Construct[];
  const rewrite = (command: SimpleCommand): string | null => rewriteOfStage(reader, command, within(spoken, command));
  const hidden = hiddenPipelines(reader);
  const isBlocked = constructs.some(({ kind }) => rule.effects[kind] === "blocks");
  const steps: Step[] = parsed.pipelines.flatMap((pipeline) =>
    isBlocked || hidden.has(pipeline) ? [] : stageSteps(pipeline, rule, { text, frames, rewrite }),
  );
  const doubt = steps.find((step) => typeof step === "string");
  const expected: Expectation = doubt
    ? { kind: "unsure", reason: doubt }
    : rewriteOf(
        text,
        applyEdits(
          text,
          steps.filter((step) => typeof step !== "string"),
        ),
      );

  const example = exampleFor(rule, parsed);
  if (!example || (example.rewritten && !example.becomes && expected.kind === "rewritten")) return expected;
  return example.rewritten ? rewriteOf(text, example.becomes ?? frames.alone(text) ?? `rtk ${text}`) : UNCHANGED;
}
