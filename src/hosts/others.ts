import type { Agent } from "./agent.js";
import { claude } from "./claude.js";

const toolCall =
  (tool: string, event?: string): Agent["payload"] =>
  (command) => ({ hook_event_name: event, tool_name: tool, tool_input: { command } });

const replyIn = (command: string, decision = "decision"): Agent["reply"] => ({ command, decision });

/** The agents whose hook we can ask, and whose rules and transcripts we do not read. */
export const OTHER_AGENTS: Agent[] = [
  {
    name: "cursor",
    hookSince: "0.40.0",
    payload: toolCall("Shell"),
    reply: replyIn("updated_input.command", "permission"),
  },
  {
    name: "gemini",
    hookSince: "0.40.0",
    payload: toolCall("run_shell_command"),
    reply: replyIn("hookSpecificOutput.tool_input.command"),
  },
  { name: "copilot", hookSince: "0.40.0", payload: claude.payload, reply: claude.reply },
  { name: "droid", hookSince: "0.44.2", payload: toolCall("Execute", "PreToolUse"), reply: claude.reply },
  {
    name: "vibe",
    hookSince: "0.45.0",
    payload: toolCall("bash", "pre_tool"),
    reply: replyIn("hook_specific_output.tool_input.command"),
  },
  { name: "trae", hookSince: "0.50.0", payload: toolCall("RunCommand", "PreToolUse"), reply: claude.reply },
  {
    name: "antigravity",
    hookSince: "0.51.0",
    payload: (command) => ({ toolCall: { name: "run_command", args: { CommandLine: command } } }),
    reply: replyIn("overwrite.CommandLine"),
  },
  { name: "opencode", hookSince: "0.52.0", payload: null, reply: replyIn("command") },
];
