// Asks real Claude Code what it does with Bash calls, and runs none of them. Start it through `.ci/real-agents`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

/** It takes any arguments and does nothing. */
const STUB = "/usr/bin/true";
const FILES = [
  ".env",
  "notes.txt",
  "secrets/key",
  "src/a.ts",
  "sub/.env",
  ".git/HEAD",
  ".git/refs/a",
  ".git/objects/a",
];
/** Claude Code sends the whole conversation on each turn, so a long one is slow. */
const [CALLS_PER_TURN, CALLS_PER_PROCESS] = [25, 400];
/**
 * The stub exits at once, which Claude Code takes for a failed sandbox about one time in five on a busy machine. A canary
 * that ends so proves nothing, so it is sent again.
 */
const [SANDBOX_FAILED, CANARY_TRIES] = [/^Couldn't start the sandbox/, 20];

// The second `unshare` makes Claude Code a user other than root, which `bypassPermissions` needs.
const WITH_STUB_FOR_SHELLS = `
for shell in /bin/bash /bin/sh /bin/zsh /usr/bin/bash /usr/bin/sh /usr/bin/zsh; do
  [ ! -e $shell ] || /usr/bin/mount --bind ${STUB} $shell || exit
done
exec /usr/bin/unshare --map-user=1000 --map-group=1000 "$@"`;

function eventStream(blocks) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = {
    id: `msg_${blocks[0].id}`,
    type: "message",
    role: "assistant",
    model: "scripted",
    content: [],
    usage,
  };
  return [
    { type: "message_start", message },
    ...blocks.flatMap(({ id, command, text }, index) => [
      {
        type: "content_block_start",
        index,
        content_block: text ? { type: "text", text: "" } : { type: "tool_use", id, name: "Bash", input: {} },
      },
      {
        type: "content_block_delta",
        index,
        delta: text
          ? { type: "text_delta", text }
          : { type: "input_json_delta", partial_json: JSON.stringify({ command }) },
      },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: blocks[0].text ? "end_turn" : "tool_use" }, usage },
    { type: "message_stop" },
  ]
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join("");
}

/** Stands in for the model on loopback. `reply` gives the blocks of each turn. */
async function serveModel(reply) {
  const server = createServer(async (request, response) => {
    if (request.url.split("?")[0] !== "/v1/messages") return response.writeHead(404).end();
    const blocks = reply(await json(request));
    return response.writeHead(200, { "content-type": "text/event-stream" }).end(eventStream(blocks));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server;
}

/** A scratch home with a project in it. Give it to `realOutcomes`, and to the model as its `home` and `project`. */
export function scratchFolders() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "home-")));
  return { home, project: join(home, "project") };
}

function prepare({ home, project }, userSettings, projectSettings) {
  rmSync(home, { recursive: true, force: true });
  const files = [
    ...FILES.map((name) => [join(project, name), name === ".git/HEAD" ? "ref: refs/heads/main\n" : "a\n"]),
    [join(home, ".claude/settings.json"), JSON.stringify(userSettings)],
    [join(project, ".claude/settings.json"), JSON.stringify(projectSettings)],
  ];
  for (const [path, text] of files) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  mkdirSync(join(home, "tmp"));
}

async function askOneProcess(
  { claude, folders, permissions, projectRules, mode = "default", sandbox, hook, rtkConfig },
  commands,
) {
  const { home, project } = folders;
  const canary = `/usr/bin/touch ${project}/canary`;
  const hooks = hook && {
    PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: hook, args: ["hook", "claude"] }] }],
  };
  const allow = [...(permissions.allow ?? []), `Bash(${canary})`];
  prepare(folders, { permissions: { ...permissions, allow }, hooks, sandbox }, { permissions: projectRules });

  if (rtkConfig) {
    mkdirSync(join(home, ".config/rtk"), { recursive: true });
    writeFileSync(join(home, ".config/rtk/config.toml"), rtkConfig);
  }

  const results = new Map();
  let [sent, canaries, isProven, startedIn] = [0, 0, false, undefined];
  const lastCanary = () => `toolu_canary${canaries}`;
  const server = await serveModel(({ tools = [], messages }) => {
    if (!tools.some(({ name }) => name === "Bash")) return [{ text: "Done." }];
    const answer = messages.flatMap(({ content }) => content).find(({ tool_use_id: id }) => id === lastCanary());
    if (canaries === 0 || (SANDBOX_FAILED.test(answer?.content) && canaries < CANARY_TRIES)) {
      canaries++;
      return [{ id: lastCanary(), command: canary }];
    }
    // No call is handed over until Claude Code has reported the canary as run, and the canary has left no file.
    isProven ||= answer !== undefined && !answer.is_error;
    isProven &&= !existsSync(join(project, "canary"));
    const next = isProven ? commands.slice(sent, sent + CALLS_PER_TURN) : [];
    return next.length > 0 ? next.map((command) => ({ id: `toolu_${sent++}`, command })) : [{ text: "Done." }];
  });
  const env = {
    // That folder holds bwrap and socat, without which Claude Code has no sandbox.
    PATH: (sandbox && process.env.TEST_SANDBOX_TOOLS) || join(home, "nothing"),
    SHELL: "/bin/bash",
    CLAUDE_CODE_SHELL: "/bin/bash",
    HOME: home,
    TMPDIR: join(home, "tmp"),
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    ANTHROPIC_API_KEY: "made-up-for-a-test",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1",
    RTK_TELEMETRY_DISABLED: "1",
  };
  // With nobody to answer it, a prompt becomes an error that holds its reason. `--permission-prompt-tool` would tell
  // prompts apart more neatly, but it makes Claude Code stricter: even `ls # a` then prompts.
  const options = `-p Go. --verbose --no-session-persistence --output-format stream-json --permission-mode ${mode}`;
  const args = [
    "--mount",
    "--map-root-user",
    "/bin/sh",
    "-c",
    WITH_STUB_FOR_SHELLS,
    "sh",
    claude,
    ...options.split(" "),
  ];
  const child = spawn("/usr/bin/unshare", args, { cwd: project, env, stdio: ["ignore", "pipe", "inherit"] });
  for await (const line of createInterface({ input: child.stdout })) {
    const { type, subtype, message, permissionMode } = JSON.parse(line);
    if (subtype === "init") startedIn = permissionMode;
    if (type === "user") for (const block of message.content) results.set(block.tool_use_id, block);
  }
  server.close().closeAllConnections();
  rmSync(home, { recursive: true, force: true });
  if (!isProven)
    throw new Error(
      `In ${mode} mode, the canary did not prove that calls reach only the stub: ${results.get(lastCanary())?.content}`,
    );
  if (startedIn !== mode) throw new Error(`Claude Code started in ${startedIn} mode, and not in ${mode}.`);
  return commands.map((_, index) => outcomeOf(results.get(`toolu_${index}`)));
}

/**
 * Besides `allow`, `ask` and `deny`, the outcome is `classifier` for a call that was left to auto mode's classifier,
 * which needs an account, and `refused` for one that the Bash tool rejects for a reason other than permission.
 */
function outcomeOf({ is_error: failed, content }) {
  // The sandbox is started only for a call that has been allowed, and the stub shell may keep it from starting.
  if (!failed || SANDBOX_FAILED.test(content)) return { outcome: "allow" };
  if (/^Auto mode is unavailable/.test(content)) return { outcome: "classifier" };
  if (/<tool_use_error>/.test(content)) return { outcome: "refused", reason: content };
  const isDenied = /^Permission (to use|for this).* denied|was blocked by a deny rule/s.test(content);
  return { outcome: isDenied ? "deny" : "ask", reason: content };
}

/**
 * What real Claude Code does with each of `commands`. `permissions` and `sandbox` go into the user's settings, and
 * `projectRules` into the project's. `hook` is the path of an RTK whose hook goes first, and `rtkConfig` the text of
 * its config.
 */
export async function realOutcomes({ commands, folders = scratchFolders(), permissions = {}, ...options }) {
  if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("Run this through .ci/real-agents.");
  const outcomes = [];
  for (let at = 0; at < commands.length; at += CALLS_PER_PROCESS) {
    const some = commands.slice(at, at + CALLS_PER_PROCESS);
    outcomes.push(...(await askOneProcess({ ...options, folders, permissions }, some)));
  }
  return outcomes;
}
