import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { fieldsOf } from "../../base/fields.js";

/** What Claude Code sent to the model. */
export interface ModelRequest {
  /** All its text, the system prompt's too. */
  text: string;
  /** The text up to the model's first turn, which holds the task. */
  opening: string;
  /** How many turns the model has had. */
  turn: number;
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

function readRequest(body: unknown, userAgent = ""): ModelRequest {
  const messages = fieldsInList(fieldsOf(body).messages);
  const turns = messages.flatMap(({ role }, index) => (role === "assistant" ? [index] : []));
  const tools = fieldsInList(fieldsOf(body).tools).map(({ name }) => name);
  return { text: textIn(body), opening: textIn(messages.slice(0, turns[0])), turn: turns.length, tools, userAgent };
}

function eventStream(turn: Turn, serial: number): string {
  const [content_block, delta, stop_reason] =
    typeof turn === "string"
      ? [{ type: "text", text: "" }, { type: "text_delta", text: turn }, "end_turn"]
      : [
          { type: "tool_use", id: `toolu_${serial}`, name: turn.tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(turn.input) },
          "tool_use",
        ];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const events = [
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
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

/** Stands in for the model on loopback: answers each request by the script, and keeps it. */
export async function serveScript(script: (request: ModelRequest) => Turn): Promise<ScriptedServer> {
  const requests: ModelRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const isMessage = incoming.method === "POST" && incoming.url?.split("?")[0] === "/v1/messages";
    const body = isMessage && (await json(incoming).catch(() => false));
    if (!body) return response.writeHead(404).end();
    const request = readRequest(body, incoming.headers["user-agent"]);
    const serial = requests.push(request);
    return response.writeHead(200, { "content-type": "text/event-stream" }).end(eventStream(script(request), serial));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}
