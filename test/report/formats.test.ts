import { readFileSync } from "node:fs";
import { join } from "node:path";
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { expect, test } from "vitest";
import { loadClassifier } from "../../src/shell/classify.js";
import { unquote } from "../../src/shell/word.js";
import { LINE } from "../handbook/support.js";
import { cli, folder, jsonLines } from "../support/index.js";
import { lines, result, use } from "../support/records.js";

const classify = await loadClassifier();
const transcript = (...commands) => lines(commands.flatMap((command, id) => [use(`${id}`, command), result(`${id}`)]));
const FILES = { "a.md": LINE, "a.jsonl": transcript("yadm status", "git log | head") };

test.each([
  [["test", "a.jsonl", "--rtk", "0.50.0"]],
  [["check", "yadm status", "--rtk", "0.50.0"]],
  [["handbook", "a.md", "--rtk", "0.45.0"]],
  [["gate", "--from", "0.50.0", "--rtk", "0.51.0"]],
  [["fuzz", "--seed", "1", "--runs", "2", "--rtk", "0.50.0"]],
  [["audit", "a.jsonl", "--rtk", "0.50.0"]],
])("%j fails alike in every format, and says what to do", async (args) => {
  const cwd = folder(FILES);
  const runs = [];
  for (const format of ["text", "markdown", "junit", "json"])
    runs.push(await cli([...args, "--format", format], { cwd }));
  const [text, markdown, junit, json] = runs.map(({ stdout }) => stdout);
  expect(runs.map(({ exitCode }) => exitCode)).toEqual([1, 1, 1, 1]);
  expect([text, markdown]).toEqual([expect.stringMatching(/^Next: /m), expect.stringMatching(/^## rtk-conform /)]);
  expect([XMLValidator.validate(junit), JSON.parse(json).schema]).toEqual([true, 1]);
  const { testsuites } = new XMLParser({ ignoreAttributes: false }).parse(junit);
  expect([testsuites["@_failures"] > 0, testsuites["@_time"] > 0]).toEqual([true, true]);
  expect(junit).not.toMatch(/<test\w+ (?!.*time=)/);
});

test.each([
  [["test"]],
  [["test", "many.jsonl"]],
  [["audit", "many.jsonl"]],
  [["handbook", "a.md"]],
  [["gate", "--update"]],
])("a pass of %j fits in 35 lines", async (args) => {
  const commands = ["git log | head", "ls $(a)", "ls > f", "PATH=/a ls", "pnpm tsc", "ls # it's\nls", "(ls)", "ls < f"];
  const cwd = folder({ ...FILES, "many.jsonl": transcript(...commands) });
  const { exitCode, stdout } = await cli([...args, "--rtk", "0.50.0"], { cwd });
  expect([exitCode, stdout.split("\n").length <= 35, stdout.includes("head-tail")]).toEqual([0, true, false]);
});

async function onGitHub(args, files) {
  const cwd = folder({ ...files, ".git/HEAD": "" });
  const env = { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: cwd, GITHUB_STEP_SUMMARY: join(cwd, "summary") };
  const { stdout, stderr } = await cli(args, { cwd, env });
  return { stdout, stderr, summary: readFileSync(env.GITHUB_STEP_SUMMARY, "utf8") };
}

test("annotations keep to ten a level, and name no file of this package", async () => {
  const { stderr } = await onGitHub(["test", "--rtk", "0.40.0"], { "cases/chains.sh": "" });
  expect([stderr.match(/^::error /gm).length, stderr.includes("file=")]).toEqual([10, false]);
});

test.each([
  [["test", "--rtk", "0.50.0", "t.jsonl", ".bash_history"]],
  [["audit", "--rtk", "0.50.0", "t.jsonl"]],
  [["gate", "--from", "0.50.0", "--rtk", "0.51.0", "t.jsonl", ".bash_history"]],
  [["gate", "--from", "0.45.0", "--rtk", "1.1.0", "t.jsonl"]],
  [["gate", "--from", "1.1.0", "--rtk", "0.45.0", "t.jsonl"]],
])("%j shows a private command to its owner, and not on GitHub", async (args) => {
  // Between those releases, the last two change their rewrite, and the very last gets or loses a fault.
  const commands = ["yadm add SECRET", "ls $(SECRET)", "git log SECRET | head", "ls $'SECRET\\'; ls'"];
  const files = { "t.jsonl": transcript(...commands), ".bash_history": "git addSECRET\n" };
  const { stdout, stderr, summary } = await onGitHub([...args, "--verbose", "--json"], files);
  expect(stdout).toContain("SECRET");
  expect([stderr, summary]).toEqual(Array(2).fill(expect.stringMatching(/^(?!.*SECRET).*(error|lost)/s)));
});

/** The arguments that bash would give the command on a `reproduce` line. */
function argumentsOf(line) {
  const ansi = (text) =>
    decodeURIComponent(text.slice(2, -1).replaceAll("\\x", "%").replace(/\\n/g, "\n").replace(/\\(.)/g, "$1"));
  return classify(line).commands[0].words.map(({ text }) => (text.startsWith("$'") ? ansi(text) : unquote(text)));
}

test("each reproduce line shows its finding again", async () => {
  const cwd = folder({
    "a.jsonl": jsonLines(["yadm add a\u00a0b '##[x]'", `npm run lint ${"x".repeat(400)}`]),
    "b.sh": "### a\nls\n#> unchanged\n",
  });
  const { stdout } = await cli(["test", "--rtk", "0.50.0", "."], { cwd });
  const shown = [...stdout.matchAll(/error: (\S+ \[\S+\]).*?reproduce +([^\n]*)/gs)];
  expect(shown).toHaveLength(3);
  for (const [, title, line] of shown) expect((await cli(argumentsOf(line).slice(1), { cwd })).stdout).toContain(title);
  expect(argumentsOf(shown.find(([, title]) => title.includes("yadm"))[2]).at(-1)).toBe("yadm add a\u00a0b '##[x]'");
});

test("fuzz's reproduce line names both releases", async () => {
  const { stdout } = await cli(["fuzz", "--rtk", "0.50.0", "--against", "0.45.0", "--seed", "1", "--runs", "8"]);
  const [, line] = /release-changed.*?reproduce +([^\n]*)/s.exec(stdout);
  expect((await cli(argumentsOf(line).slice(1))).stdout).toContain("The releases differ.");
});
