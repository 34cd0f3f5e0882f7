import { quote } from "../shell/edit.js";

/** What one record of a transcript tells about a tool call. */
export type Event =
  | { kind: "call"; id: string | undefined; agent: "claude" | "codex"; command: string }
  | { kind: "rewrite"; id: string | undefined; text: string }
  | { kind: "result"; id: string | undefined };

type Fields = Record<string, unknown>;

export const fieldsOf = (value: unknown): Fields =>
  typeof value === "object" && value !== null ? (value as Fields) : {};

export const stringOf = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);

function parseFields(json: unknown): Fields {
  try {
    return fieldsOf(typeof json === "string" ? JSON.parse(json) : json);
  } catch {
    return {};
  }
}

function messageEvents({ message }: Fields): Event[] {
  const { content } = fieldsOf(message);
  return (Array.isArray(content) ? content : []).map(fieldsOf).flatMap((block): Event[] => {
    if (block.type === "tool_result") return [{ kind: "result", id: stringOf(block.tool_use_id) }];
    const command = block.type === "tool_use" && block.name === "Bash" && stringOf(fieldsOf(block.input).command);
    return command ? [{ kind: "call", id: stringOf(block.id), agent: "claude", command }] : [];
  });
}

function attachmentEvents({ attachment }: Fields): Event[] {
  const { type, toolUseID, stdout, command } = fieldsOf(attachment);
  if (type !== "hook_success") return [];
  const text = stringOf(fieldsOf(fieldsOf(parseFields(stdout).hookSpecificOutput).updatedInput).command);
  // Other hooks rewrite commands too.
  const byRtk = /\brtk\b/i.test(`${stringOf(command)} ${stringOf(stdout)} ${text}`);
  return text !== undefined && byRtk ? [{ kind: "rewrite", id: stringOf(toolUseID), text }] : [];
}

/** A parent's `progress` record wraps a record of its subagent. */
function progressEvents({ data }: Fields): Event[] {
  const inner = fieldsOf(fieldsOf(data).message);
  return [...messageEvents(inner), ...attachmentEvents(inner)];
}

/** Older Codex versions give an argument list, most often `bash -lc SCRIPT`. */
function scriptOf(command: unknown): string | undefined {
  if (!Array.isArray(command)) return stringOf(command);
  if (!command.every((word) => typeof word === "string") || command[0] === "apply_patch") return undefined;
  const [program = "", flag = "", script] = command;
  return /(^|\/)(ba|z|da)?sh$/.test(program) && /^-[a-z]*c$/.test(flag) ? script : command.map(quote).join(" ");
}

const CODEX_SHELLS = new Set<unknown>(["exec_command", "shell", "shell_command", "container.exec"]);

function codexEvents(item: Fields): Event[] {
  const id = stringOf(item.call_id);
  if (item.type === "function_call_output") return [{ kind: "result", id }];
  const isShell = item.type === "local_shell_call" || (item.type === "function_call" && CODEX_SHELLS.has(item.name));
  const input = isShell ? parseFields(item.arguments ?? item.action) : {};
  const command = scriptOf(input.cmd ?? input.command);
  return command ? [{ kind: "call", id, agent: "codex", command }] : [];
}

const WITHOUT_CALLS = [
  // Claude Code
  ...["summary", "system", "result", "queue-operation", "file-history-snapshot", "attribution-snapshot", "tag"],
  ...["custom-title", "ai-title", "last-prompt", "agent-name", "agent-setting", "mode", "permission-mode", "pr-link"],
  // Codex
  ...["session_meta", "turn_context", "event_msg", "compacted", "message", "reasoning", "state"],
];

const READERS = new Map<unknown, (record: Fields) => Event[]>([
  ["assistant", messageEvents],
  ["user", messageEvents],
  ["attachment", attachmentEvents],
  ["progress", progressEvents],
  ["response_item", ({ payload }) => codexEvents(fieldsOf(payload))],
  // The first Codex versions wrote these with no wrapper.
  ...["function_call", "function_call_output", "local_shell_call"].map((type) => [type, codexEvents] as const),
  ...WITHOUT_CALLS.map((type) => [type, () => []] as const),
]);

/** Undefined for a record of a kind that is not known. */
export function eventsOf(record: Fields): Event[] | undefined {
  const isCodexHeader = record.type === undefined && "id" in record && "timestamp" in record;
  return isCodexHeader ? [] : READERS.get(record.type ?? record.record_type)?.(record);
}
