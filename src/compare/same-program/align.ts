import { significantTokens } from "../../shell/reading.js";
import type { Shape, SimpleCommand, Token } from "../../shell/shape.js";
import { breakAt, type Cause } from "./causes.js";
import type { Comparison, Context } from "./comparison.js";
import { compareSimple, droppedAfter } from "./simple-command.js";
import { sameToken } from "./tokens.js";

/** The simple commands, and the tokens between them. */
function steps(shape: Shape): (Token | SimpleCommand)[] {
  const found: (Token | SimpleCommand)[] = [];
  let next = 0;
  let end = 0;
  for (const token of significantTokens(shape)) {
    if (token.start < end) continue;
    const command = shape.commands[next];
    const step = command?.start === token.start ? command : token;
    if (step === command) next++;
    found.push(step);
    end = step.end;
  }
  const last = found.at(-1);
  return last?.kind === "operator" && last.text === ";" ? found.slice(0, -1) : found;
}

function compareComments({ before, after, breaks }: Comparison): void {
  const comments = ({ tokens }: Shape): Token[] => tokens.filter(({ kind }) => kind === "comment");
  const kept = comments(after);
  const edited = comments(before).find(({ text }, index) => text.trimEnd() !== kept[index]?.text.trimEnd());
  if (edited) breaks.push(breakAt("operators-in-comment", edited));
}

/** Reads a valid command and its rewrite side by side, as far as their structure is the same. */
export function align(before: Shape, after: Shape, context: Context): Comparison {
  const comparison: Comparison = { ...context, before, after, breaks: [], differences: [], wrapped: [] };
  const whole = { start: 0, end: before.text.length };
  if (after.error) return { ...comparison, differences: [breakAt("syntax-corruption", whole)] };
  const [left, right] = [steps(before), steps(after)];
  for (let index = 0; index < Math.max(left.length, right.length); index++) {
    const [was, is] = [left[index], right[index]];
    if (was?.kind === "simple" && is?.kind === "simple") compareSimple(was, is, comparison);
    else if (!was || !is || was.kind === "simple" || is.kind === "simple" || !sameToken(was, is, comparison)) {
      comparison.differences.push(breakAt(differenceIn(before, was, is), was ?? left.at(-1) ?? whole));
      return comparison;
    }
  }
  compareComments(comparison);
  return comparison;
}

function differenceIn({ commands }: Shape, was?: Token | SimpleCommand, is?: Token | SimpleCommand): Cause {
  if (was?.kind === "redirect" && is?.kind !== "redirect") {
    return droppedAfter(commands.findLast(({ end }) => end <= was.start));
  }
  if (is?.kind === "redirect" || is?.kind === "target") return "redirect-changed";
  const isText = was?.kind === is?.kind && was?.kind !== "operator" && was?.kind !== "keyword";
  return isText ? "word-changed" : "structure-changed";
}
