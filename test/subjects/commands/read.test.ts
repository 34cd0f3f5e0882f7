import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SetupError } from "../../../src/base/errors.js";
import { formatCase, parseCases } from "../../../src/subjects/commands/case-file.js";
import { readCorpus } from "../../../src/subjects/commands/read.js";
import { appendCases } from "../../../src/subjects/commands/save-cases.js";
import { folder, jsonLines } from "../../support/index.js";
import { textOfPieces } from "../../support/inputs.js";

const CASES = `# About this file

### a heredoc, with its blank line and its comment
cat <<E
# kept

E
#> unchanged

### two lines
ls é
ls
#> known some-cause: a reason
#> rewritten
rtk ls é
rtk ls

### exact text
#> command "ls a\\r"
#> rewritten "rtk ls a"

### no expectation
pwd
`;
const LIST = jsonLines(["ls é", "a\r\nb"]);

const read = async (name, content) => (await readCorpus([join(folder({ [name]: content }), name)])).inputs;
const essence = (inputs) => inputs.map(({ command, case: stated }) => [command, stated]);

test("a case file is read with its lines, expectations and accepted findings", async () => {
  expect(
    (await read("topic.sh", CASES)).map(({ command, source, topic, case: { expected, known } }) => [
      topic,
      source.line,
      command,
      expected,
      known,
    ]),
  ).toEqual([
    ["topic", 3, "cat <<E\n# kept\n\nE", { kind: "unchanged" }, []],
    [
      "topic",
      10,
      "ls é\nls",
      { kind: "rewritten", text: "rtk ls é\nrtk ls" },
      [{ cause: "some-cause", reason: "a reason" }],
    ],
    ["topic", 18, "ls a\r", { kind: "rewritten", text: "rtk ls a" }, []],
    ["topic", 22, "pwd", null, []],
  ]);
});

test.each([
  ["a BOM", (text) => `\ufeff${text}`],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["CR", (text) => text.replaceAll("\n", "\r")],
  ["blank rows", (text) => `\n  \n${text}\n\n`],
  ["no last newline", (text) => text.trimEnd()],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
])("%s changes nothing", async (_, save) => {
  for (const [name, text] of [
    ["a.sh", CASES],
    ["a.jsonl", LIST],
    ["a.txt", LIST],
  ]) {
    expect(essence(await read(name, save(text)))).toEqual(essence(await read(name, text)));
  }
});

test.each([
  ["a.jsonl", "", "a.jsonl: no commands in it"],
  ["a.sh", "# only a comment\n", "a.sh: no commands in it"],
  ["a.jsonl", '{"command":"ls"}\n{"command":\n', "a.jsonl:2: not a row of JSON"],
  ["a.jsonl", '{"command":"ls"}\n\n{"cmd":"ls"}', 'a.jsonl:3: the row has no "command" string'],
  ["a.jsonl", 'oops\n{"command":"ls"}', "a.jsonl:1: not a row of JSON"],
  ["a.json", '[{"command":"ls"}]', 'item 1 is not a string; write one {"command": …} a line'],
  ["a.jsonl", Buffer.from('{"command":"ls \xe9"}', "latin1"), "a.jsonl:1: not UTF-8"],
  ["a.jsonl", jsonLines(["x".repeat(1 << 20)]), "a.jsonl:1: the command is over 1 MiB"],
  ["a.sh", "ls\n", 'a.sh:1: expected a case\'s "### title"'],
  ["a.sh", "### a\n#> unchanged", "a.sh:1: the case has no command"],
  ["a.sh", "### a\nls\n#> unchnged", 'a.sh:3: unknown "#> unchnged"'],
  ["a.sh", "### a\nls\n#> unchanged\nls", 'a.sh:4: text after a "#>" line'],
  ["a.sh", "### a\nls\n#> known cause", "a.sh:3: expected"],
])("a fault in %s is named with its place (%#)", async (name, content, message) => {
  await expect(read(name, content)).rejects.toThrow(message);
});

test("in a list, a line goes on after a backslash, but not after an escaped one", async () => {
  const inputs = await read("a.txt", "echo a\\\\\nls \\\n-l\n");
  expect(inputs.map(({ command }) => command)).toEqual(["echo a\\\\", "ls \\\n-l"]);
});

test("folders and globs are read in order, and each file once", async () => {
  const at = folder({ "b/one.sh": "### a\nls", "a.jsonl": jsonLines(["pwd"]), "notes.md": "text" });
  const commands = async (...args) => (await readCorpus(args)).inputs.map(({ command }) => command);
  expect(await commands(at, join(at, "a.jsonl"))).toEqual(["pwd", "ls"]);
  expect(await commands(join(at, "*/*.sh"))).toEqual(["ls"]);
  await expect(commands(join(at, "*.none"))).rejects.toThrow("no file matches");
});

test("a transcript is input too, and its torn line is counted", async () => {
  const call = {
    type: "assistant",
    message: { content: [{ type: "tool_use", name: "Bash", id: "t1", input: { command: "ls" } }] },
  };
  const corpus = await readCorpus([folder({ "a.jsonl": `${JSON.stringify(call)}\n{"type":"assi` })]);
  expect(corpus).toMatchObject({ inputs: [{ command: "ls", origin: "transcript" }], skipped: 1 });
});

const CASE_TEXT = textOfPieces([
  "### a",
  "#> ",
  "rewritten",
  "unchanged",
  "known a: b",
  "command ",
  '"',
  "\n",
  "\r",
  " ",
  "\\",
  "ls",
]);

test("any command and rewrite read back from the case that is written for them", () => {
  fc.assert(
    fc.property(CASE_TEXT, CASE_TEXT, (command, text) => {
      const stated = { title: "a", expected: { kind: "rewritten", text }, known: [] };
      expect(essence(parseCases(formatCase(command, stated).split(/\r?\n/), "a.sh"))).toEqual([[command, stated]]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("any text is read as cases, or refused with its place", () => {
  fc.assert(
    fc.property(CASE_TEXT, (text) => {
      try {
        parseCases(text.split("\n"), "a.sh");
      } catch (error) {
        expect([error instanceof SetupError, error.message]).toEqual([true, expect.stringMatching(/^a\.sh:\d+: /)]);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("saving appends what the file lacks, in its own line ends", () => {
  const path = join(folder({ "a.sh": "### a\r\nls" }), "a.sh");
  const cases = ["ls", "pwd"].map((command) => ({
    command,
    case: { title: "b", expected: { kind: "unchanged" }, known: [] },
  }));
  expect(appendCases(path, cases)).toBe(1);
  expect(readFileSync(path, "utf8")).toBe("### a\r\nls\r\n\r\n### b\r\npwd\r\n#> unchanged\r\n");
});
