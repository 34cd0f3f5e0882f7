import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../../dist/base/package-file.js";

export const RULES = packageFile("scripts/bench/rules.json");

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The wall time of one process, and its standard error. An exit code above 1 means that nothing was measured. */
export async function time(program, args, { input = "", ...options } = {}) {
  const start = performance.now();
  const child = spawn(program, args, { stdio: ["pipe", "ignore", "pipe"], ...options });
  let stderr = "";
  child.stderr.on("data", (part) => {
    stderr += part;
  });
  child.stdin.on("error", () => {}).end(input);
  const [code] = await once(child, "close");
  if (code !== 0 && code !== 1) throw new Error(`${args.join(" ")} failed: ${stderr}`);
  return { ms: performance.now() - start, stderr };
}

export function isolated(scratch) {
  const home = join(scratch, "home");
  mkdirSync(join(home, ".claude"), { recursive: true });
  return { cwd: home, env: { HOME: home, PATH: process.env.PATH, RTK_TELEMETRY_DISABLED: "1" } };
}

export const payload = (command) => JSON.stringify({ tool_name: "Bash", tool_input: { command } });

export const askOnce = ({ rtk, scratch }, command) =>
  time(rtk, ["hook", "claude"], { input: payload(command), ...isolated(scratch) });
