import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { execa } from "execa";

/** Every program that a call can reach. Each prints its name. */
const STUBS = ["git", "rtk", "ls", "wc", "make"];

/** Stands in for the model on loopback: one item a turn, and then a last word. */
async function serveItems(items) {
  let turn = 0;
  const server = createServer((request, response) => {
    request.resume();
    if (request.method !== "POST" || !request.url.endsWith("/responses")) return response.writeHead(404).end();
    const last = { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
    const item = items[turn] ? { call_id: `call_${turn}`, ...items[turn] } : last;
    const id = `response_${turn++}`;
    const events = [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id } },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** Has real Codex make our own calls, behind the hook of the RTK at `hook`, and returns the folder of its rollout. */
export async function realRollout({ codex, home, items, hook, features = "", rules = "" }) {
  const [bin, cwd, codexHome] = ["bin", "project", ".codex"].map((name) => join(home, name));
  for (const path of [bin, cwd, codexHome]) mkdirSync(path);
  for (const name of STUBS) writeFileSync(join(bin, name), `#!/bin/sh\necho ${name}\n`, { mode: 0o755 });
  for (const name of ["bash", "sh"]) symlinkSync(`/bin/${name}`, join(bin, name));
  mkdirSync(join(codexHome, "rules"));
  writeFileSync(join(codexHome, "rules/test.rules"), rules);
  const server = await serveItems(items);
  writeFileSync(
    join(codexHome, "config.toml"),
    `model_provider = "scripted"
    allow_login_shell = false
    [model_providers.scripted]
    name = "scripted"
    base_url = "http://127.0.0.1:${server.address().port}/v1"
    [features]
    shell_snapshot = false
    ${features}
    [[hooks.PreToolUse]]
    matcher = "Bash"
    hooks = [{ type = "command", command = "${hook} hook codex" }]`,
  );
  // The hook is our own, and the calls reach only stubs.
  const flags = ["--skip-git-repo-check", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"];
  const env = { PATH: bin, SHELL: "/bin/bash", HOME: home, CODEX_HOME: codexHome, RTK_TELEMETRY_DISABLED: "1" };
  await execa(codex, ["exec", ...flags, "Go."], { cwd, env, extendEnv: false, stdin: "ignore" }).finally(() =>
    server.close().closeAllConnections(),
  );
  return join(codexHome, "sessions");
}
