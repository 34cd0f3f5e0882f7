const fs = process.getBuiltinModule?.("node:fs") ?? (await import("node:fs"));
const home = process.env.HOME || (await import("node:os")).homedir();
export const DEFAULT_MAX_BYTES = 3500;
export const LOG_CAP_BYTES = 4 << 20;
/** Claude Code kills a hook after this long. An audit gives up a second sooner, and says so in the log. */
export const TIMEOUT_SECONDS = 5;
const CLEAN_UP_MS = 400;
const MAX_PAYLOAD_BYTES = 16 << 20;
export function stateFolder() {
    const configured = process.env.XDG_STATE_HOME;
    return `${configured?.startsWith("/") ? configured : `${home}/.local/state`}/rtk-conform`;
}
export const logPaths = (folder = stateFolder()) => [
    `${folder}/hooks.1.jsonl`,
    `${folder}/hooks.jsonl`,
];
function appendToLog(entry) {
    const [older, current] = logPaths();
    fs.mkdirSync(stateFolder(), { recursive: true, mode: 0o700 });
    if ((sizeOfFile(current) ?? 0) > LOG_CAP_BYTES / 2)
        fs.renameSync(current, older);
    fs.appendFileSync(current, `${JSON.stringify(entry)}\n`, { mode: 0o600 });
}
function sizeOfFile(path) {
    const found = fs.existsSync(path) ? fs.statSync(path) : undefined;
    return found?.isFile() ? found.size : undefined;
}
/** `reason` is a fixed name, since an error's message can quote a command. */
const failed = (reason) => ({ outcome: "failed", reason });
const skipped = (reason) => ({ outcome: "skipped", reason });
/** The name of the block for one type of agent. */
export const roleFile = (agentType) => `${encodeURIComponent(agentType)}.md`;
async function start(payload, flags) {
    if (/(^|:)blind-/.test(String(payload.agent_type)))
        return skipped("blind");
    const own = flags.has("roles") && `${flags.get("roles")}/${roleFile(String(payload.agent_type))}`;
    const path = own && fs.existsSync(own) ? own : (flags.get("block") ?? "");
    const maxBytes = flags.get("max-bytes") ?? DEFAULT_MAX_BYTES;
    if (!/^\d+$/.test(String(maxBytes)))
        return failed("bad-flag");
    const size = sizeOfFile(path);
    if (size === undefined)
        return failed("no-block");
    if (size > Number(maxBytes))
        return failed("block-too-large");
    const bytes = fs.readFileSync(path);
    const text = bytes.toString();
    if (!bytes.equals(Buffer.from(text)) || text.includes("\0"))
        return failed("block-not-utf8");
    if (text.trim() === "")
        return failed("no-block");
    const hookSpecificOutput = { hookEventName: "SubagentStart", additionalContext: text.replace(/^\ufeff/, "") };
    fs.writeFileSync(1, `${JSON.stringify({ hookSpecificOutput })}\n`);
    const { createHash } = process.getBuiltinModule?.("node:crypto") ?? (await import("node:crypto"));
    return { outcome: "delivered", block: createHash("sha256").update(bytes).digest("hex") };
}
async function stop(payload, flags) {
    const { agent_type: type, agent_transcript_path: transcript } = payload;
    if (type === "" || typeof transcript !== "string" || sizeOfFile(transcript) === undefined)
        return skipped("internal");
    // The installed copy of this file has no package around it.
    if (!import.meta.url.endsWith("/handler.js"))
        return failed("not-installed");
    // The audit has a thread of its own, so that no computation can keep this one past its time.
    const { Worker } = await import("node:worker_threads");
    const left = (TIMEOUT_SECONDS - 1 - process.uptime()) * 1000;
    const job = { transcript, flags, deadline: Date.now() + left - CLEAN_UP_MS };
    const worker = new Worker(new URL("../../cli/subagent-audit.js", import.meta.url), { workerData: job });
    let audit = {};
    worker.on("message", (message) => {
        audit = message;
    });
    return new Promise((resolve) => {
        const giveUp = (reason) => resolve({ ...failed(reason), ...audit });
        setTimeout(giveUp, left, "timeout");
        process.on("SIGTERM", () => giveUp("timeout"));
        // An error can overtake the thread's last message. Only by `exit` have all messages arrived.
        let reason = "timeout";
        worker.on("error", ({ name }) => {
            reason = name === "SetupError" ? "bad-setup" : "fault";
        });
        worker.on("exit", (code) => (code === 0 ? resolve({ outcome: "audited", ...audit }) : giveUp(reason)));
    });
}
const HOOKS = {
    "subagent-start": { event: "SubagentStart", flags: ["block", "roles", "max-bytes"], handle: start },
    "subagent-stop": { event: "SubagentStop", flags: ["rtk", "rtk-config", "scope"], handle: stop },
};
function parseFlags(args, names) {
    const flags = new Map();
    for (const rest = [...args]; rest.length > 0;) {
        const [, name = "", value = rest.shift()] = /^--([^=]+)(?:=(.*))?$/s.exec(rest.shift() ?? "") ?? [];
        if (!names.includes(name) || value === undefined)
            return undefined;
        flags.set(name, value);
    }
    return flags;
}
/** Stops at the end of the JSON, so that a writer that keeps the pipe open does not hold the hook. */
function readPayload() {
    const bytes = Buffer.allocUnsafe(MAX_PAYLOAD_BYTES);
    for (let size = 0;;) {
        try {
            const added = fs.readSync(0, bytes, size, bytes.length - size, null);
            if (added === 0)
                return {};
            size += added;
            if (bytes.subarray(Math.max(0, size - 64), size).includes("}"))
                return JSON.parse(bytes.toString("utf8", 0, size).trim());
        }
        catch (error) {
            const mayGoOn = error instanceof SyntaxError || error.code === "EAGAIN";
            if (!mayGoOn || process.uptime() > TIMEOUT_SECONDS - 1)
                return {};
        }
    }
}
/** Handles one firing, logs it, and exits 0 whatever happens: any other end would disturb the subagent. */
export async function runHook(name, args) {
    const { event, flags: names, handle } = HOOKS[name];
    const isOff = process.env.RTK_CONFORM_HOOKS === "off";
    const payload = isOff ? {} : readPayload();
    const finish = (outcome) => {
        const label = (value) => (typeof value === "string" ? value.slice(0, 200) : null);
        const agent = { agent_type: label(payload.agent_type), agent_id: label(payload.agent_id) };
        try {
            appendToLog({
                schema: 1,
                time: new Date().toISOString(),
                event,
                ...agent,
                ms: Math.round(process.uptime() * 1000),
                ...outcome,
                project: process.env.CLAUDE_PROJECT_DIR || (typeof payload.cwd === "string" ? payload.cwd.slice(0, 4096) : undefined),
            });
        }
        finally {
            process.exit(0);
        }
    };
    if (isOff)
        return finish(skipped("off"));
    if (typeof payload.agent_type !== "string" || (payload.hook_event_name ?? event) !== event)
        return finish(failed("bad-payload"));
    const flags = parseFlags(args, names);
    return finish(flags ? await handle(payload, flags).catch(() => failed("fault")) : failed("bad-flag"));
}
await runHook(process.argv[2], process.argv.slice(3));
