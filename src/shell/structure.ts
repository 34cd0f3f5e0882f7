import type { ConstructKind } from "./constructs.js";
import type { CompoundSpan } from "./outline.js";
import type { Compound, Pipeline, Redirect, RedirectKind, SimpleCommand, Stage, Token } from "./parsed-command.js";
import { programName, type Source, unquote } from "./word.js";

const MARKED_TOKENS = new Map<string, ConstructKind>([
  ["&&", "and-chain"],
  ["||", "or-chain"],
  ["&", "background"],
  ["|&", "stderr-pipe"],
  ["!", "negation"],
  ["time", "timed"],
  ["coproc", "coprocess"],
]);
const SHELLS = new Set(["sh", "bash", "zsh", "dash", "ksh", "fish"]);
const TAKES_VALUE = /^[-+]\w*[oO]\w*$|^--(rcfile|init-file)$/;
const NOT_CODE = new Set(["comment", "heredoc"]);

function redirectKind(operator: string, target: string): RedirectKind {
  if (operator.endsWith("<<<")) return "here-string";
  if (operator.includes("<<")) return "heredoc";
  if (operator.endsWith("&") && /^(\d+-?|-)$/.test(target)) return "redirect-descriptor";
  if (target === "/dev/null") return "redirect-null";
  return operator.includes(">") ? "redirect-to-file" : "redirect-from-file";
}

/** The word that holds the script in `bash -c SCRIPT` and the like, even after a wrapper such as `sudo`. */
export function shellScript({ words }: SimpleCommand): Token | undefined {
  const isFlag = ({ text }: Token): boolean => text[0] === "-" && /^-[a-zA-Z]{0,8}c[a-zA-Z]{0,8}$/.test(text);
  if (!words.some(isFlag)) return undefined;
  const isOption = (at: number): boolean => /^[-+]/.test(words[at]?.text ?? "");
  const shell = words.findIndex(({ text }, at) => isOption(at + 1) && SHELLS.has(programName(text)));
  // The script is the shell's first operand, which may stand behind further options: `bash -euo pipefail -c -- SCRIPT`.
  const script = words.findIndex(
    (_, at) => at > shell && !isOption(at) && !TAKES_VALUE.test(words[at - 1]?.text ?? ""),
  );
  return shell >= 0 && words.slice(shell, Math.max(0, script)).some(isFlag) ? words[script] : undefined;
}

/** Groups valid tokens into pipelines of stages, and marks the constructs that they form. */
export function buildStructure(
  tokens: Token[],
  compounds: CompoundSpan[],
  mark: Source["mark"],
): { pipelines: Pipeline[]; commands: SimpleCommand[] } {
  const pipelines: Pipeline[] = [];
  const commands: SimpleCommand[] = [];
  const open: Compound[] = [];
  let nextCompound = 0;
  let stage: Stage | undefined;
  let piping: Pipeline | undefined;
  const pipelineAt = (start: number): Pipeline => {
    const pipeline = piping ?? { start, end: start, stages: [], parent: open.at(-1) ?? null };
    if (!piping) pipelines.push(pipeline);
    piping = undefined;
    return pipeline;
  };
  const lastCode = tokens.findLast((token) => token.kind !== "newline" && token.kind !== "heredoc")?.start ?? 0;

  for (const [index, token] of tokens.entries()) {
    const { kind, text, start, end } = token;
    for (let span = compounds[nextCompound]; span?.start === start; span = compounds[++nextCompound]) {
      const name = span.kind === "function" ? ((kind === "name" ? token : tokens[index + 1])?.text ?? null) : null;
      const compound: Compound = { ...span, name, redirects: [], pipeline: pipelineAt(start) };
      compound.pipeline.stages.push(compound);
      open.push(compound);
      mark(span.kind, span.start, span.end);
    }
    if (kind === "word" || kind === "assignment" || kind === "redirect" || kind === "target") {
      if (!stage) {
        stage = { kind: "simple", start, end, assignments: [], words: [], redirects: [], pipeline: pipelineAt(start) };
        stage.pipeline.stages.push(stage);
        commands.push(stage);
      }
      stage.pipeline.end = stage.end = end;
      if (kind === "target") stage.redirects.push(redirectOf(tokens[index - 1] ?? token, token, mark));
      else if (kind === "assignment") mark("assignment", start, end);
      if (stage.kind === "simple" && kind === "word") stage.words.push(token);
      if (stage.kind === "simple" && kind === "assignment") stage.assignments.push(token);
      continue;
    }
    const marked = kind === "operator" || kind === "keyword" ? MARKED_TOKENS.get(text) : undefined;
    if (marked) mark(marked, start, end);
    if (kind === "comment") mark("comment", start, end);
    if (kind === "newline" && start < lastCode && index > 0 && tokens[index - 1]?.kind !== "newline")
      mark("multi-line", start, end);
    if (kind === "operator" && text === ";" && stage && startsCommand(tokens[index + 1])) mark("sequence", start, end);
    if (kind === "operator" && (text === "|" || text === "|&")) piping = stage?.pipeline;
    if (!NOT_CODE.has(kind)) stage = undefined;
    for (let closed = open.at(-1); closed?.end === end; closed = open.at(-1)) {
      stage = open.pop();
      closed.pipeline.end = end;
    }
  }
  for (const { stages, start, end } of pipelines) if (stages.length > 1) mark("pipeline", start, end);
  for (const command of commands) if (shellScript(command)) mark("shell-wrapper", command.start, command.end);
  return { pipelines, commands };
}

/** Whether a command starts at this token. A `;` before `do`, `then` or `}` is only punctuation, not a sequence. */
function startsCommand(token: Token | undefined): boolean {
  if (!token || token.kind === "newline" || token.kind === "comment") return false;
  if (token.kind === "operator") return token.text === "(";
  return token.kind !== "keyword" || !/^(do|done|then|elif|else|fi|esac|\})$/.test(token.text);
}

function redirectOf(operator: Token, target: Token, mark: Source["mark"]): Redirect {
  const kind = redirectKind(operator.text, unquote(target.text));
  mark(kind, operator.start, target.end);
  return { kind, operator, target, start: operator.start, end: target.end };
}
