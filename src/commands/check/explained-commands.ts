import { linesUp } from "../../checks/difference.js";
import type { Observed } from "../../checks/snapshot.js";
import type { PossibleReasons } from "../../model/reasons/own.js";
import { hiddenBy, joinWords, type Reason } from "../../model/reasons/reason.js";
import type { Rtk } from "../../rtk/open.js";
import { textOf } from "../../rtk/reply.js";
import { formsOf } from "../../rtk/vocabulary.js";
import type { Classify } from "../../shell/classify.js";
import { slice } from "../../shell/edit.js";
import { onItsOwn } from "../../shell/on-its-own.js";
import type { SimpleCommand } from "../../shell/parsed-command.js";
import { exclusionReasons, worktreeReasons } from "./exclusion.js";

export type Explainable = Observed<"prediction" | "reasons">;

/** One simple command: what it becomes, or why it stays. The first reason is enough by itself. */
export interface ExplainedCommand {
  command: SimpleCommand;
  rewrite: string | null;
  reasons: Reason[];
}

/** For a command that RTK rewrites on its own, and that no measured trait blocks. */
function lastResort({ parsed, prediction: { expectation } }: Explainable, command: SimpleCommand): Reason {
  const [redirect] = command.redirects;
  if (redirect?.start === command.start) {
    return {
      cause: "leading-redirect",
      message: "a redirect before the program's name hides the command from RTK",
      blame: hiddenBy(redirect),
    };
  }
  const before = parsed.tokens.findLast(({ end, text }) => end <= command.start && text !== "-p");
  if (before?.text === "time") {
    return { cause: "behind-wrapper", message: "RTK does not look behind the wrapper `time`", blame: hiddenBy(before) };
  }
  if (parsed.text[command.end] === ")")
    return { cause: "closing-bracket", message: "RTK takes the `)` for part of the last word" };
  const doubt = expectation.kind === "unsure" ? `; it may be misled by ${expectation.reason}` : "";
  return { cause: "unexplained", message: `RTK rewrites this on its own, but not as it is written here${doubt}` };
}

function reasonsFor({ command, own, obstacles }: PossibleReasons, observation: Explainable): Reason[] {
  // A later stage is seldom rewritten whatever it is, so its place is the reason that tells most.
  const place = obstacles.find((one) => one.isOfLaterStage);
  const first = own?.cause === "excluded" || own?.cause === "already-prefixed" ? own : (place ?? own);
  if (first)
    return [
      first,
      ...obstacles.filter(({ blame }) => blame && blame.start >= command.start && blame.start < command.end),
    ];
  return obstacles.length > 0 ? obstacles : [lastResort(observation, command)];
}

const wordsOf = ({ assignments, words }: SimpleCommand): string => joinWords([...assignments, ...words]);

const DENIED: Reason = { cause: "denied", message: "one of RTK's own rules denies this command" };

/** Empty where the rewrite is so broken that its commands no longer line up with those typed. */
export async function explainCommands(
  rtk: Rtk,
  observation: Explainable,
  classify: Classify,
): Promise<ExplainedCommand[]> {
  const { parsed, actual, silence, reasons: possible } = observation;
  if (actual.kind === "denied" || (silence && actual.kind === "unchanged")) {
    const { cause, message, blame } = silence ?? DENIED;
    return possible.map(({ command }) => ({ command, rewrite: null, reasons: [{ cause, message, blame }] }));
  }
  const after = classify(textOf(actual) ?? parsed.text);
  if (!linesUp(parsed, after)) return [];
  const declined = possible.filter(({ own }) => own && !own.isByDesign);
  // A program that seems to have no rule at all may have every form excluded.
  const forms = ({ command, own }: PossibleReasons): string[] => {
    const program = command.words[0]?.text ?? "";
    return [onItsOwn(parsed, command), ...(own?.isUnknownProgram ? formsOf(program).slice(0, 4) : [])];
  };
  const asked = [...new Set(declined.flatMap(forms))];
  const excluded = new Map([...(await worktreeReasons(rtk, asked)), ...(await exclusionReasons(rtk, asked))]);
  return possible.map((reasons, index) => {
    const { command } = reasons;
    const now = after.commands[index] ?? command;
    if (wordsOf(now) !== wordsOf(command)) return { command, rewrite: slice(after.text, now), reasons: [] };
    const own =
      forms(reasons)
        .map((form) => excluded.get(form))
        .find(Boolean) ?? reasons.own;
    return { command, rewrite: null, reasons: reasonsFor({ ...reasons, own }, observation) };
  });
}
