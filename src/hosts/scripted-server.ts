import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type Fields, fieldsOf } from "../base/fields.js";

/** What an agent sent to the model. */
export interface ModelRequest {
  /** All its text, the system prompt's too. */
  text: string;
  /** The text up to the model's first turn, which holds the task. */
  opening: string;
  /** How many turns the model has had. */
  turn: number;
  /** What the last call of a tool gave, if there was one. */
  result?: string;
  tools: unknown[];
  userAgent: string;
}

/** The model's turn: its last word, or a call of a tool. */
export type Turn = string | { tool: string; input: object };

export interface ScriptedServer {
  url: string;
  requests: ModelRequest[];
  close(): void;
}

const textIn = (value: unknown): string =>
  typeof value === "string" ? value : Object.values(fieldsOf(value)).map(textIn).join("\n");

const fieldsInList = (value: unknown) => (Array.isArray(value) ? value : []).map(fieldsOf);

/** Claude Code sends `messages`, and Codex sends `input`. */
function readRequest(body: Fields, userAgent = ""): ModelRequest {
  const messages = fieldsInList(body.messages ?? body.input);
  const turns = messages.flatMap(({ role, type }, index) =>
    role === "assistant" || type === "function_call" ? [index] : [],
  );
  const tools = fieldsInList(body.tools).map(({ name }) => name);
  const last = [...messages, ...messages.flatMap(({ content }) => fieldsInList(content))].findLast(
    ({ type }) => type === "tool_result" || type === "function_call_output",
  );
  const [opening, result] = [textIn(messages.slice(0, turns[0])), last && textIn(last.content ?? last.output)];
  return { text: textIn(body), opening, turn: turns.length, result, tools, userAgent };
}

type StreamEvent = Fields & { type: string };

function claudeEvents(turn: Turn, serial: number): StreamEvent[] {
  const [content_block, delta, stop_reason] =
    typeof turn === "string"
      ? [{ type: "text", text: "" }, { type: "text_delta", text: turn }, "end_turn"]
      : [
          { type: "tool_use", id: `toolu_${serial}`, name: turn.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(turn.input) },
          "tool_use",
        ];
  const usage = { input_tokens: 1, output_tokens: 1 };
  return [
    {
      type: "message_start",
      message: { id: `msg_${serial}`, type: "message", role: "assistant", model: "scripted", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
}

function codexEvents(turn: Turn, serial: number): StreamEvent[] {
  const item =
    typeof turn === "string"
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: turn }] }
      : { type: "function_call", call_id: `call_${serial}`, name: turn.tool, arguments: JSON.stringify(turn.input) };
  const response = { id: `response_${serial}` };
  return [
    { type: "response.created", response },
    { type: "response.output_item.done", item },
    { type: "response.completed", response },
  ];
}

const EVENTS_BY_PATH = new Map([
  ["/v1/messages", claudeEvents],
  ["/v1/responses", codexEvents],
]);

/** Stands in for the model on loopback: answers each request by the script, and keeps it. */
export async function serveScript(script: (request: ModelRequest) => Turn): Promise<ScriptedServer> {
  const requests: ModelRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const eventsOf = incoming.method === "POST" && EVENTS_BY_PATH.get(incoming.url?.split("?")[0] ?? "");
    const body = eventsOf && (await json(incoming).catch(() => false));
    if (!eventsOf || !body) return response.writeHead(404).end();
    const request = readRequest(fieldsOf(body), incoming.headers["user-agent"]);
    const events = eventsOf(script(request), requests.push(request));
    const stream = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    return response.writeHead(200, { "content-type": "text/event-stream" }).end(stream.join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}

/** The variables that send Claude Code to the scripted model, and keep it from fetching anything else. */
export const scriptedClaudeEnv = (url: string): Record<string, string> => ({
  ANTHROPIC_BASE_URL: url,
  ANTHROPIC_API_KEY: "made-up-for-a-probe",
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
  CLAUDE_CODE_MAX_RETRIES: "0",
  DISABLE_AUTOUPDATER: "1",
});
