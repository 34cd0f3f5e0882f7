import { type Fields, fieldsOf, parseFields, stringOf } from "../base/fields.js";
import { quote } from "../shell/edit.js";
import { outputOf, type TranscriptEvent } from "./agent.js";

const SHELL_TOOLS = new Set<unknown>(["exec_command", "shell", "shell_command", "container.exec"]);
/** The first versions wrote these items with no `response_item` around them. */
const BARE_ITEMS = new Set<unknown>(["function_call", "function_call_output", "local_shell_call"]);
const WITHOUT_CALLS = new Set<unknown>([
  "session_meta",
  "turn_context",
  "world_state",
  "token_usage_record",
  "compacted",
  "message",
  "reasoning",
  "state",
]);

/** Older versions give an argument list, most often `bash -lc SCRIPT`. */
function scriptOf(command: unknown): string | undefined {
  if (!Array.isArray(command)) return stringOf(command);
  if (!command.every((word) => typeof word === "string") || command[0] === "apply_patch") return undefined;
  const [program = "", flag = "", script] = command;
  return /(^|\/)(ba|z|da)?sh$/.test(program) && /^-[a-z]*c$/.test(flag) ? script : command.map(quote).join(" ");
}

const COMMENT_OR_STRING =
  /\/\/.*|\/\*[\s\S]*?\*\/|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|'[^'\\\n]*(?:\\.[^'\\\n]*)*'|`[^`\\]*(?:\\[\s\S][^`\\]*)*`/g;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", "\n": "" };

const valueOfString = (token: string): string =>
  token
    .slice(1, -1)
    .replace(/\\(?:u([\da-f]{4})|x([\da-f]{2})|([\s\S]))/gi, (_, wide, narrow, char) =>
      char ? (ESCAPES[char] ?? char) : String.fromCharCode(Number.parseInt(wide ?? narrow, 16)),
    );

/** In code mode the model writes JavaScript, which is read here and never run. A plain `cmd: "…"` is a call. */
function programEvents(source: string, id: string | undefined): TranscriptEvent[] {
  const strings = [...source.matchAll(COMMENT_OR_STRING)].filter(([token]) => !/^\/|^`.*(?<!\\)\$\{/s.test(token));
  const calls = strings.filter(
    ({ 0: token, index }) =>
      /\bcmd["']?\s*:\s*$/.test(source.slice(Math.max(0, index - 40), index)) &&
      /^\s*[,}]/.test(source.slice(index + token.length, index + token.length + 40)),
  );
  return [
    { kind: "strings", id, texts: strings.map(([token]) => valueOfString(token)) },
    // The record has one output for the whole program, so it is matched to a call only if the program makes just one.
    ...calls.map(
      ([token], nth): TranscriptEvent => ({
        kind: "call",
        id: id && calls.length > 1 ? `${id} ${nth}` : id,
        command: valueOfString(token),
      }),
    ),
  ];
}

/** What the user typed in Codex's own shell, and input to a running command, pass no hook. */
const NO_CALLS = new Set<unknown>(["user_shell", "unified_exec_interaction"]);

function executionEvents(event: Fields): TranscriptEvent[] {
  const item = fieldsOf(event.item);
  const isCall = event.type === "item_completed" && item.type === "CommandExecution" && !NO_CALLS.has(item.source);
  const command = isCall && scriptOf(item.command);
  return command ? [{ kind: "ran", id: stringOf(item.id), command, output: outputOf(item.aggregated_output) }] : [];
}

function itemEvents(item: Fields): TranscriptEvent[] {
  const id = stringOf(item.call_id);
  if (item.type === "function_call_output" || item.type === "custom_tool_call_output")
    return [{ kind: "result", id, output: outputOf(item.output), settles: false }];
  if (item.type === "custom_tool_call" && item.name === "exec") return programEvents(stringOf(item.input) ?? "", id);
  const isShell = item.type === "local_shell_call" || (item.type === "function_call" && SHELL_TOOLS.has(item.name));
  const input = isShell ? parseFields(item.arguments ?? item.action) : {};
  const command = scriptOf(input.cmd ?? input.command);
  return command ? [{ kind: "call", id, command }] : [];
}

export function rolloutEvents(record: Fields): TranscriptEvent[] | undefined {
  const type = record.type ?? record.record_type;
  if (type === "response_item") return itemEvents(fieldsOf(record.payload));
  if (type === "event_msg") return executionEvents(fieldsOf(record.payload));
  if (BARE_ITEMS.has(type)) return itemEvents(record);
  const isHeader = record.type === undefined && "id" in record && "timestamp" in record;
  return isHeader || WITHOUT_CALLS.has(type) ? [] : undefined;
}
