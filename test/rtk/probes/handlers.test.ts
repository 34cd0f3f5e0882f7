import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterEach, expect, test, vi } from "vitest";
import { askHandlers } from "../../../src/rtk/probes/handlers.js";
import { shippedResults } from "../../../src/rtk/probes/shipped.js";
import { isolatedEnv } from "../../../src/rtk/sandbox.js";
import { loadClassifier } from "../../../src/shell/classify.js";
import { folder, release, wrapped } from "../../support/index.js";

const VERSION = "1.1.0";
const classify = await loadClassifier();
const shipped = new Map(shippedResults(VERSION).handlers.map((answers) => [answers.command, answers]));

afterEach(() => vi.unstubAllEnvs());

/** With an empty cache. */
function ask(rtk, ...tools) {
  vi.stubEnv("XDG_CACHE_HOME", folder());
  return askHandlers(rtk, classify, (tool) => tools.includes(tool));
}

test("a sample of handlers gives the answers that are shipped", async () => {
  const answers = await ask(await release(VERSION), "make", "eslint", "go", "pest", "pnpm");
  expect(answers.length).toBeGreaterThan(10);
  expect(answers).toEqual(answers.map(({ command }) => shipped.get(command)));
});

test("the answers are the same where PATH has no cat", async () => {
  const rtk = await release(VERSION);
  vi.stubEnv("PATH", folder());
  const answers = await ask(rtk, "make");
  expect(answers).toContainEqual(shipped.get("make"));
});

test.each([
  ['"$real" "$@"; exit 0', ["exit-lost"]],
  ['"$real" "$@" < /dev/null; exit', ["input-lost"]],
  ['"$real" "$@" 2> /dev/null; exit', ["error-lost"]],
  ['exec "$real" "$1" "$2"', ["word-lost", "path-lost", "option-lost"]],
])("a handler that is wrapped in `%s` shows %j", async (line, signs) => {
  const rtk = await release(await wrapped(VERSION, `if [[ $1 = cargo ]]; then ${line}; fi`));
  const answers = (await ask(rtk, "cargo")).find(({ command }) => command === "cargo fmt");
  expect([shipped.get("cargo fmt").signs, answers.signs]).toEqual([[], signs]);
});

// The stub is no tool. So what it showed is confirmed here with real ones, which run these scripts of ours.
const JOBS = {
  long: "seq -f 'entry %gx' 200",
  reads: "sed s/^/got-/",
  fails: "echo 'error: quota7x' >&2; exit 2",
  // It ends as soon as its first line has reached the reader, or else after two seconds.
  waits: "echo first; for _ in `seq 20`; do [ -s seen ] && exec echo early; sleep 0.1; done",
};

const PROJECT = {
  Makefile: Object.entries(JOBS)
    .map(([name, script]) => `${name}:\n\t@${script}\n`)
    .join(""),
  "package.json": JSON.stringify({ scripts: JOBS }),
  "long.json": JSON.stringify(Array.from({ length: 200 }, (_, at) => `entry ${at}x`)),
  ...Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`many/entry ${at}x/a`, ""])),
};

/** What `line` prints with RTK in the place of `%`, or with nothing there. */
async function printed(line, prefix) {
  const [home, cwd] = [folder(), folder(PROJECT)];
  symlinkSync((await release(VERSION)).path, join(home, "rtk"));
  const env = { ...isolatedEnv(home, `${home}:${process.env.PATH}`), npm_config_update_notifier: "false" };
  const script = `{ ${line.replace("%", prefix)}; echo "exit $?"; } 2>&1 | tee seen`;
  return (await execa("bash", ["--norc", "-c", script], { cwd, env, extendEnv: false, stdin: "ignore" })).stdout;
}

test.each([
  ["make", "held-back", "% make waits", /^early$/m],
  ["make", "input-lost", "echo pear | % make reads", /got-pear/],
  ["make", "error-lost", "% make fails", /^error: quota7x/m],
  ["make", "exit-lost", "% make fails", /exit 2/],
  ["npm run build", "held-back", "% npm run waits", /^early$/m],
  ["npm run build", "input-lost", "echo pear | % npm run reads", /got-pear/],
  ["npm run build", "error-lost", "% npm run fails", /^error: quota7x/m],
  ["npm run build", "exit-lost", "% npm run fails", /exit 2/],
  ["jq . f", "input-lost", "echo 41 | % jq .+1", /^42$/m],
  ["grep x f", "input-lost", "echo pear | % grep pea", /pear/],
  ["git status", "exit-lost", "% git status", /exit 128/],
  ["git worktree list", "option-lost", "git init -q; % git worktree list --porcelain", /^worktree \//m],
])("the stub's answer for `%s` on %s holds with the real tool", async (command, sign, line, fact) => {
  expect(await printed(line, "")).toMatch(fact);
  expect(!fact.test(await printed(line, "rtk"))).toBe(shipped.get(command).signs.includes(sign));
});

test.each([
  ["make", "% make long"],
  ["npm run build", "% npm run -s long"],
  ["jq . f", "% jq -r .[] long.json"],
  ["du -sh", "% du -s many/*"],
])("the real `%s` is cut where its stub was", async (command, line) => {
  const entries = async (prefix) => (await printed(line, prefix)).match(/entry \d+x/g).length;
  expect([await entries(""), await entries("rtk")]).toEqual([200, shipped.get(command).cap ?? 200]);
});
