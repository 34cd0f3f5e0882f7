import { join } from "node:path";
import { type Fields, fieldsOf, parseFields, stringOf, valueAt } from "../base/fields.js";
import { type Agent, outputOf, type TranscriptEvent } from "./agent.js";
import { claudeHome, claudeSettings } from "./claude-places.js";

const REPLY = { command: "hookSpecificOutput.updatedInput.command", decision: "hookSpecificOutput.permissionDecision" };

function messageEvents(record: Fields): TranscriptEvent[] {
  const content = valueAt(record, "message.content");
  return (Array.isArray(content) ? content : []).map(fieldsOf).flatMap((block): TranscriptEvent[] => {
    if (block.type === "tool_result")
      return [{ kind: "result", id: stringOf(block.tool_use_id), output: outputOf(block.content), settles: true }];
    const command = block.type === "tool_use" && block.name === "Bash" && stringOf(valueAt(block, "input.command"));
    return command ? [{ kind: "call", id: stringOf(block.id), command }] : [];
  });
}

function attachmentEvents({ attachment }: Fields): TranscriptEvent[] {
  const { type, toolUseID, stdout, command } = fieldsOf(attachment);
  if (type !== "hook_success") return [];
  const text = stringOf(valueAt(parseFields(stdout), REPLY.command));
  // Other hooks rewrite commands too.
  const byRtk = /\brtk\b/i.test(`${stringOf(command)} ${stringOf(stdout)} ${text}`);
  return text !== undefined && byRtk ? [{ kind: "rewrite", id: stringOf(toolUseID), text }] : [];
}

/** Older versions record that a hook ran, and not what it answered. */
function hookEvents({ data, toolUseID }: Fields): TranscriptEvent[] {
  const { type, hookName, command } = fieldsOf(data);
  const isRtks = type === "hook_progress" && hookName === "PreToolUse:Bash" && /\brtk\b/i.test(`${stringOf(command)}`);
  return isRtks ? [{ kind: "hook", id: stringOf(toolUseID) }] : [];
}

const WITHOUT_CALLS = new Set<unknown>([
  ...["summary", "system", "result", "queue-operation", "file-history-snapshot", "attribution-snapshot", "tag"],
  ...["custom-title", "ai-title", "last-prompt", "agent-name", "agent-setting", "mode", "permission-mode", "pr-link"],
  ...["atis-latch", "cost-state", "file-history-delta", "bridge-session", "api-request-shape", "worktree-state"],
  ...["api-request", "api-request-route", "api-request-blob", "tools-used", "call-started"],
]);

function eventsOf(record: Fields): TranscriptEvent[] | undefined {
  if (record.type === "assistant" || record.type === "user") return messageEvents(record);
  if (record.type === "attachment") return attachmentEvents(record);
  // A parent's `progress` record wraps a record of its subagent.
  const inner = fieldsOf(valueAt(record, "data.message"));
  if (record.type === "progress")
    return [...hookEvents(record), ...messageEvents(inner), ...attachmentEvents(inner), ...hookEvents(inner)];
  return WITHOUT_CALLS.has(record.type) ? [] : undefined;
}

export const claude = {
  name: "claude",
  hookSince: "0.37.2",
  payload: (command: string) => ({ tool_name: "Bash", tool_input: { command } }),
  reply: REPLY,
  transcripts: { folders: () => [join(claudeHome(), "projects")], forksKeepTime: true, eventsOf },
  rules: {
    host: "Claude Code",
    places: claudeSettings,
    load: async () => (await import("./rules/claude.js")).claudeCode,
  },
} satisfies Agent;
