// Holds a change to what an earlier build printed: every command's JSON and exit code, on a broad set of inputs.
// Usage: node scripts/record-outputs.js record FILE EARLIER/dist/cli/main.js
//        node scripts/record-outputs.js compare FILE

import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execa } from "execa";

const ROOT = resolve(import.meta.dirname, "..");
const [mode, file, main = join(ROOT, "dist/cli/main.js")] = process.argv.slice(2);
const shared = (path) => join(ROOT, "../shared", path);
const rowsOf = (path) => readFileSync(shared(path), "utf8").trim().split("\n").map(JSON.parse);

const CONFIG = ["--rtk-config", "handbook/rtk-config.toml"];
const LISTS = ["structure", "damaged", "sound"].map((name) => shared(`rtk/${name}.jsonl`));
const HISTORY = shared("corpora/claude-code.jsonl");

// They run in order in one folder, so later ones see the files that earlier ones wrote.
const RUNS = [
  ...["0.45.0", "0.50.0", "1.1.0"].flatMap((rtk) =>
    [
      ["test"],
      ["test", ...CONFIG],
      ["test", ...LISTS, HISTORY, shared("claude-code")],
      ["audit", shared("claude-code")],
      ["audit", "--counts-only", shared("claude-code")],
      ["handbook"],
      ["handbook", "handbook", ...CONFIG],
      ["gate", "--from", "0.49.0", HISTORY],
    ].map((args) => [...args, "--rtk", rtk]),
  ),
  ...[...rowsOf("faults/commands.jsonl"), ...rowsOf("rtk/damaged.jsonl")].map(({ command, release }) => [
    "check",
    `--rtk=${release ?? "0.50.0"}`,
    "--",
    command,
  ]),
  ...[
    "check --rtk 0.45.0 --rtk 1.1.0 ls|head",
    `check --rtk 0.50.0 ${CONFIG.join(" ")} diff`,
    "test --rtk 0.50.0 --agent codex",
    "fuzz --rtk 0.50.0 --seed 1 --runs 100",
    "fuzz --rtk 1.1.0 --against 0.45.0 --seed 2 --runs 40",
    `gate --rtk 0.51.0 --from 0.50.0 ${CONFIG.join(" ")}`,
    "gate --rtk 0.50.0",
    "init --rtk 0.50.0",
    "init",
    "gate",
    "test",
    "test --rtk 0.45.0",
    "gate --rtk 0.45.0",
    "hook install --block handbook/hooks/block.md --rtk 0.45.0",
    "hook install --block handbook/hooks/block.md",
    "hook status",
    "hook uninstall",
    "handbook --rtk 0.45.0 --write --receipt receipt.json",
    "gate --rtk 0.45.0 --update",
    "test absent.sh",
  ].map((line) => line.split(" ")),
];

async function record() {
  // The same folder each time, since some documents hold paths.
  const cwd = join(tmpdir(), "rtk-conform-outputs");
  rmSync(cwd, { recursive: true, force: true });
  cpSync(shared("handbook"), join(cwd, "handbook"), { recursive: true });
  await execa("chmod", ["-R", "u+w", cwd]);
  const outputs = {};
  for (const args of RUNS) {
    const words = args.toSpliced(args[0] === "hook" ? 2 : 1, 0, "--json");
    const { exitCode, stdout } = await execa(process.execPath, [resolve(main), ...words], {
      cwd,
      env: { HOME: cwd, XDG_STATE_HOME: cwd },
      reject: false,
      maxBuffer: 1e9,
    });
    outputs[`${Object.keys(outputs).length} ${args.join(" ")}`] = { exitCode, json: JSON.parse(stdout || "null") };
  }
  for (const name of ["rtk-conform.lock.json", "receipt.json", "rtk-conform.toml", "handbook/handbook.md"])
    outputs[name] = existsSync(join(cwd, name)) && readFileSync(join(cwd, name), "utf8");
  return outputs;
}

/** Where `now` differs from `was`. An added key is no difference. */
function differences(was, now, path) {
  if (typeof was !== "object" || was === null || typeof now !== "object" || now === null)
    return was === now
      ? []
      : [`${path}: ${JSON.stringify(was)?.slice(0, 150)} → ${JSON.stringify(now)?.slice(0, 150)}`];
  if (Array.isArray(was) && was.length !== now.length) return [`${path}: ${was.length} → ${now.length} items`];
  return Object.keys(was).flatMap((key) => differences(was[key], now[key], `${path}.${key}`));
}

if (mode === "record") writeFileSync(file, JSON.stringify(await record()));
else {
  const found = differences(JSON.parse(readFileSync(file, "utf8")), await record(), "");
  console.log([...found, `${RUNS.length} runs, ${found.length} differences`].join("\n"));
  process.exitCode = found.length > 0 ? 1 : 0;
}
