import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { type Fields, fieldsOf, parseFields, stringOf } from "../base/fields.js";
import { gitRootOf } from "../base/paths.js";
import { quote } from "../shell/edit.js";
import type { Agent, TranscriptEvent } from "./agent.js";
import { claude } from "./claude.js";

const codexHome = (): string => process.env.CODEX_HOME || join(homedir(), ".codex");

const SHELL_TOOLS = new Set<unknown>(["exec_command", "shell", "shell_command", "container.exec"]);
/** The first versions wrote these items with no `response_item` around them. */
const BARE_ITEMS = new Set<unknown>(["function_call", "function_call_output", "local_shell_call"]);
const WITHOUT_CALLS = new Set<unknown>([
  "session_meta",
  "turn_context",
  "event_msg",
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

function itemEvents(item: Fields): TranscriptEvent[] {
  const id = stringOf(item.call_id);
  if (item.type === "function_call_output") return [{ kind: "result", id }];
  const isShell = item.type === "local_shell_call" || (item.type === "function_call" && SHELL_TOOLS.has(item.name));
  const input = isShell ? parseFields(item.arguments ?? item.action) : {};
  const command = scriptOf(input.cmd ?? input.command);
  return command ? [{ kind: "call", id, command }] : [];
}

function eventsOf(record: Fields): TranscriptEvent[] | undefined {
  const type = record.type ?? record.record_type;
  if (type === "response_item") return itemEvents(fieldsOf(record.payload));
  if (BARE_ITEMS.has(type)) return itemEvents(record);
  const isHeader = record.type === undefined && "id" in record && "timestamp" in record;
  return isHeader || WITHOUT_CALLS.has(type) ? [] : undefined;
}

const inFolders = (...names: string[]): string[] =>
  [codexHome(), join(gitRootOf(".") ?? ".", ".codex")].flatMap((folder) => names.map((name) => join(folder, name)));

const places = (): string[] =>
  inFolders("rules")
    .flatMap((folder) =>
      existsSync(folder)
        ? readdirSync(folder)
            .sort()
            .map((name) => join(folder, name))
        : [],
    )
    .filter((path) => path.endsWith(".rules"));

export const codex = {
  name: "codex",
  hookSince: "0.50.0",
  payload: (command: string) => ({
    hook_event_name: "PreToolUse",
    permission_mode: "default",
    ...claude.payload(command),
  }),
  reply: claude.reply,
  registration: { places: () => inFolders("hooks.json", "config.toml"), command: "rtk init -g --codex" },
  transcripts: {
    folders: () => ["sessions", "archived_sessions"].map((name) => join(codexHome(), name)),
    eventsOf,
    recordsRewrites: false,
  },
  rules: { host: "Codex", places, load: async () => (await import("./rules/codex.js")).codexPolicy },
} satisfies Agent;
