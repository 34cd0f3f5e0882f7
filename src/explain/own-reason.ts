import { onItsOwn } from "../model/reasons.js";
import type { Frames } from "../rtk/frames.js";
import type { Shape, SimpleCommand, Span } from "../shell/shape.js";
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

interface Guess extends Reason {
  /** If RTK rewrites this, the guess is right. */
  probe: string;
}

function guesses(command: SimpleCommand, prefixes: string[]): Guess[] {
  const words = command.words.map(({ text }) => text);
  const [first = "", ...rest] = words;
  const program = programName(first);
  const part = (from: number, to: number, label: string): Reason["blame"] => ({
    start: command.words[from]?.start ?? command.start,
    end: command.words[to - 1]?.end ?? command.end,
    label,
  });
  const without = (cause: string, from: number, to: number, message: (dropped: string) => string): Guess => {
    const dropped = words.slice(from, to).join(" ");
    const probe = [...words.slice(0, from), ...words.slice(to)].join(" ");
    return {
      cause,
      probe,
      message: message(dropped),
      blame: part(from, to, "this hides the command from RTK"),
      instead: { command: probe, caveat: `it drops \`${dropped}\`` },
    };
  };
  const cuts = words.slice(1, MOST_WORDS_TRIED).map((_, index) => index + 1);
  const prefix = prefixes.find((entry) => entry.split(" ")[0] === first);
  const literal = prefix
    ? `; transparent_prefixes has "${prefix}", but a prefix is matched as literal text, options and all`
    : "";
  const script = shellScript(command);
  const option = (dropped: string): string =>
    `RTK has no rule for ${program} with \`${dropped}\`, though it has one without`;
  const options = cuts.filter((at) => /^[-+]/.test(words[at] ?? ""));
  const assigned = command.assignments.map(({ text }) => text).join(" ");
  const assignment: Guess = {
    cause: "behind-assignment",
    probe: words.join(" "),
    message: `RTK does not look past \`${assigned}\``,
    blame: {
      start: command.start,
      end: command.assignments.at(-1)?.end ?? command.end,
      label: "this hides the command from RTK",
    },
  };
  const inScript = (text: string, at: number): Guess => ({
    cause: "inside-script",
    probe: unquote(text),
    message: `RTK does not look inside the script of \`${words.slice(0, at).join(" ")}\``,
    blame: part(0, at, "this hides the script from RTK"),
    instead: { command: unquote(text), caveat: "it runs in the agent's own shell, not in a new one" },
  });
  const spelling = first.includes("/") ? "by its path" : "in quotes or behind a backslash";
  const bare = [program, ...rest].join(" ");
  const byName: Guess = {
    cause: "spelling",
    probe: bare,
    message: `RTK has a rule for ${program}, but does not know it ${spelling}`,
    blame: part(0, 1, "this hides the program from RTK"),
    instead: { command: bare, caveat: `it runs whichever ${program} the shell finds` },
  };
  return [
    ...(assigned ? [assignment] : []),
    ...(script ? [inScript(script.text, command.words.indexOf(script))] : []),
    ...(RUNNERS.has(program) || prefix
      ? cuts.map((at) =>
          without(
            "behind-wrapper",
            0,
            at,
            (dropped) => `RTK does not look behind the wrapper \`${dropped}\`${literal}`,
          ),
        )
      : []),
    ...(first === program ? [] : [byName]),
    ...[1, 2].flatMap((length) => options.map((at) => without("option", at, at + length, option))),
    ...(options.length > 1 ? [without("option", options[0] as number, words.length, option)] : []),
  ];
}

/** Why RTK leaves the command alone wherever it stands, or null if it rewrites it on its own. */
export function ownReason(shape: Shape, command: SimpleCommand, frames: Frames, prefixes: string[]): Reason | null {
  const [first, second] = command.words.map(({ text }) => text);
  const rewritten = frames.alone(onItsOwn(shape, command));
  const optOut = [...command.assignments, ...(first === "env" ? command.words : [])].find(({ text }) =>
    text.startsWith("RTK_DISABLED="),
  );
  if (first === undefined) return { cause: "no-program", message: "it runs no program" };
  const program = programName(first);
  if (program === "rtk" || (RUNNERS.has(program) && command.words.some(({ text }) => text === "rtk"))) {
    return { cause: "already-prefixed", message: "it is already prefixed with rtk" };
  }
  // All are asked before any is looked at, so that one call to RTK answers them.
  const [right] = guesses(command, prefixes).filter(
    ({ probe }) => !/[`(]/.test(probe.replace(/'[^']*'/g, "")) && frames.alone(probe),
  );
  const known = [
    program,
    `${program} a`,
    ...["status", "list", "test", "build", "install", "run a", "ps", "get a", "pr list", "plan", "check"].map(
      (form) => `${program} ${form}`,
    ),
  ];
  const [otherForm] = /^[\w.+-]+$/.test(program) ? known.filter((probe) => frames.alone(probe)) : [];
  if (rewritten) return null;
  if (optOut)
    return {
      cause: "opted-out",
      message: "RTK_DISABLED in front turns RTK off for this command",
      blame: { start: optOut.start, end: optOut.end, label: "the opt-out" },
    };
  if (right) return { cause: right.cause, message: right.message, blame: right.blame, instead: right.instead };
  if (!otherForm) return { cause: "no-rule", message: `RTK has no rule for ${program}` };
  const form =
    /^[a-z][\w-]*$/.test(second ?? "") && !/^\S+( a)?$/.test(otherForm)
      ? `\`${program} ${second}\``
      : `this form of ${program}`;
  return { cause: "no-rule", message: `RTK has no rule for ${form}, though it has for others` };
}
