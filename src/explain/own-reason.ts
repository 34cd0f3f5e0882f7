import { onItsOwn } from "../model/reasons.js";
import type { Frames } from "../rtk/frames.js";
import { slice } from "../shell/edit.js";
import type { Shape, SimpleCommand, Span, Token } from "../shell/shape.js";
import { shellScript } from "../shell/structure.js";
import { programName, unquote } from "../shell/word.js";

/** Why a simple command is left alone. */
export interface Reason {
  /** A stable name. */
  cause: string;
  message: string;
  /** The part to underline, and the words beside it. */
  blame?: Span & { label: string };
  /** A spelling that RTK does rewrite, and how it differs in effect. */
  instead?: { command: string; caveat: string };
}

/** Programs that run the command in their arguments. This is about the shell, not RTK: that is asked. */
const RUNNERS = new Set(
  "env sudo doas su timeout time nice nohup ionice stdbuf setsid command builtin exec eval watch xargs strace flock chronic caffeinate sshpass direnv dotenv poetry pipenv pdm hatch conda mise bundle nix-shell parallel".split(
    " ",
  ),
);
const MOST_WORDS_TRIED = 8;

// Enough to tell a program with no rule at all from a form of it that has none.
const COMMON_FORMS = [
  "",
  "a",
  "status",
  "list",
  "test",
  "build",
  "install",
  "run a",
  "ps",
  "get a",
  "pr list",
  "plan",
  "check",
];

export const hiddenBy = ({ start, end }: Span): Reason["blame"] => ({
  start,
  end,
  label: "this hides the command from RTK",
});

/** If RTK rewrites the probe, the reason is right. */
type Guess = [probe: string, reason: Reason];

function guesses(shape: Shape, command: SimpleCommand, prefixes: string[]): Guess[] {
  const words = command.words.map(({ text }) => text);
  const [first = ""] = words;
  const program = programName(first);
  const blame = (from: number, to: number): Reason["blame"] =>
    hiddenBy({ start: command.words[from]?.start ?? command.start, end: command.words[to - 1]?.end ?? command.end });
  const probeOf = (kept: Token[]): string => onItsOwn(shape, { ...command, assignments: [], words: kept });
  const without = (cause: string, from: number, to: number, message: (dropped: string) => string): Guess => {
    const dropped = words.slice(from, to).join(" ");
    const instead = { command: words.toSpliced(from, to - from).join(" "), caveat: `it drops \`${dropped}\`` };
    return [
      probeOf(command.words.toSpliced(from, to - from)),
      { cause, message: message(dropped), blame: blame(from, to), instead },
    ];
  };
  const cuts = words.slice(1, MOST_WORDS_TRIED).map((_, index) => index + 1);
  const options = cuts.filter((at) => /^[-+]/.test(words[at] ?? ""));
  const found: Guess[] = [];

  const assignment = command.assignments.at(-1);
  if (assignment) {
    const span = { start: command.start, end: assignment.end };
    const message = `RTK does not look past \`${slice(shape.text, span)}\``;
    found.push([probeOf(command.words), { cause: "behind-assignment", message, blame: hiddenBy(span) }]);
  }
  const script = shellScript(command);
  if (script) {
    const at = command.words.indexOf(script);
    const message = `RTK does not look inside the script of \`${words.slice(0, at).join(" ")}\``;
    // Anything around the script would bind differently once its quotes are gone.
    const standsAlone = shape.text.trim() === words.slice(0, at + 1).join(" ") && at === 2;
    const instead = standsAlone
      ? { command: unquote(script.text), caveat: "it runs in the agent's own shell, not in a new one" }
      : undefined;
    found.push([unquote(script.text), { cause: "inside-script", message, blame: blame(0, at), instead }]);
  }
  const prefix = prefixes.find((entry) => entry.split(" ")[0] === first);
  if (RUNNERS.has(program) || prefix) {
    const literal = prefix
      ? `; transparent_prefixes has "${prefix}", but a prefix is matched as literal text, options and all`
      : "";
    found.push(
      ...cuts.map((at) =>
        without("behind-wrapper", 0, at, (dropped) => `RTK does not look behind the wrapper \`${dropped}\`${literal}`),
      ),
    );
  }
  if (first !== program) {
    const message = `RTK has a rule for ${program}, but does not know it ${first.includes("/") ? "by its path" : "in quotes or behind a backslash"}`;
    const instead = {
      command: words.with(0, program).join(" "),
      caveat: `it runs whichever ${program} the shell finds`,
    };
    found.push([
      `${program} ${probeOf(command.words.slice(1))}`.trim(),
      { cause: "spelling", message, blame: blame(0, 1), instead },
    ]);
  }
  const option = (dropped: string): string =>
    `RTK has no rule for ${RUNNERS.has(program) ? "this command" : program} with \`${dropped}\`, though it has one without`;
  return [...found, ...[1, 2].flatMap((length) => options.map((at) => without("option", at, at + length, option)))];
}

/** Why RTK leaves the command alone wherever it stands, or null if it rewrites it on its own. */
export function ownReason(shape: Shape, command: SimpleCommand, frames: Frames, prefixes: string[]): Reason | null {
  const [first, second = ""] = command.words.map(({ text }) => text);
  if (first === undefined) return { cause: "no-program", message: "it runs no program" };
  const program = programName(first);
  if (program === "rtk" || (RUNNERS.has(program) && command.words.some(({ text }) => text === "rtk"))) {
    return { cause: "already-prefixed", message: "it is already prefixed with rtk" };
  }
  // All are asked before any is looked at, so that one call to RTK answers them.
  const rewritten = frames.alone(onItsOwn(shape, command));
  const [right] = guesses(shape, command, prefixes).filter(([probe]) => frames.alone(probe));
  const forms = /^[\w.+-]+$/.test(program)
    ? COMMON_FORMS.filter((form) => frames.alone(`${program} ${form}`.trim()))
    : [];
  if (rewritten) return null;

  const optOut = [...command.assignments, ...(first === "env" ? command.words : [])].find(({ text }) =>
    text.startsWith("RTK_DISABLED="),
  );
  if (optOut)
    return {
      cause: "opted-out",
      message: "RTK_DISABLED in front turns RTK off for this command",
      blame: hiddenBy(optOut),
    };
  if (right) return right[1];
  if (shellScript(command))
    return {
      cause: "inside-script",
      message: "RTK rewrites nothing in this script, even as a call of its own; check the script by itself to see why",
    };
  if (forms.length === 0)
    return {
      cause: "no-rule",
      message: `RTK has no rule for ${program}${RUNNERS.has(program) ? ", or for what it runs" : ""}`,
    };
  const form =
    /^[a-z][\w-]*$/.test(second) && !forms.includes("a") ? `\`${program} ${second}\`` : `this form of ${program}`;
  return { cause: "no-rule", message: `RTK has no rule for ${form}, though it has for others` };
}
