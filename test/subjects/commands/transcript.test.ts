import fc from "fast-check";
import { expect, test } from "vitest";
import { isTranscriptRecord, TranscriptReader } from "../../../src/subjects/commands/transcript.js";
import { codexCall, result, rewrite, use } from "../../support/records.js";

function read(...records) {
  const reader = new TranscriptReader();
  for (const [index, record] of records.entries()) reader.add(record, { file: "t.jsonl", line: index + 1 });
  return reader;
}

const commands = (...records) => read(...records).calls.map(({ command }) => command);

test("joins a call, its rewrite and its result by id", () => {
  expect(read(use("a", "one"), use("b", "two"), rewrite("b", "marker"), result("a")).calls).toMatchObject([
    { command: "one", source: { file: "t.jsonl", line: 1 }, agent: "claude", recorded: null, finished: true },
    { command: "two", source: { file: "t.jsonl", line: 2 }, agent: "claude", recorded: "marker", finished: false },
  ]);
});

test("a call in the parent's progress record and in the subagent's file is one call", () => {
  const progress = { type: "progress", sessionId: "s1", data: { message: use("a", "ls") } };
  expect(commands(progress)).toEqual(["ls"]);
  expect(read(progress, use("a", "ls"), result("a")).calls).toMatchObject([{ finished: true }]);
});

test("a fork's copy is the same call, and the same id in an unrelated session is not", () => {
  const first = use("a", "ls", { timestamp: "1" });
  expect(read(first, { ...first, sessionId: "fork" }, result("a", { sessionId: "fork" })).calls).toMatchObject([
    { finished: true },
  ]);
  expect(commands(first, { ...first, sessionId: "other", timestamp: "2" })).toEqual(["ls", "ls"]);
});

test("calls without an id, or with a reused one, all count", () => {
  expect(commands(use(undefined, "ls"), use(undefined, "ls"), use("a", "one"), use("a", "two"))).toHaveLength(4);
});

test("another hook's rewrite is not RTK's", () => {
  expect(read(use("a", "rm x"), rewrite("a", "trash x", "./safe-rm.sh")).calls[0].recorded).toBeNull();
});

test("other tools are no calls, even with a command", () => {
  const other = {
    type: "assistant",
    message: { content: [{ type: "tool_use", id: "a", name: "Monitor", input: { command: "ls" } }] },
  };
  expect(
    commands(
      other,
      codexCall("b", "update_plan", { command: "ls" }),
      codexCall("c", "shell", { command: ["apply_patch", "x"] }),
    ),
  ).toEqual([]);
});

test.each([
  [codexCall("a", "exec_command", { cmd: "ls | wc" }), "ls | wc"],
  [codexCall("a", "shell_command", { command: "ls | wc" }), "ls | wc"],
  [codexCall("a", "shell", { command: ["bash", "-lc", "ls | wc"] }), "ls | wc"],
  [codexCall("a", "shell", { command: ["/bin/zsh", "-c", "ls"] }).payload, "ls"],
  [codexCall("a", "shell", { command: ["grep", "a | b", "f"] }), "grep 'a | b' f"],
  [{ type: "response_item", payload: { type: "local_shell_call", action: { command: ["ls", "-l"] } } }, "ls -l"],
])("reads Codex's form %#", (record, command) => {
  expect(read(record).calls).toMatchObject([{ command, agent: "codex" }]);
});

test("counts unknown records", () => {
  const reader = read({ type: "summary" }, { type: "from-the-future" }, 7, null);
  expect(reader.skipped).toEqual({ unknown: 3, unreadable: 0 });
});

test("tells a transcript's first record from a row of a command list", () => {
  const firsts = [
    { type: "summary" },
    { type: "queue-operation" },
    { type: "session_meta" },
    { type: "new", sessionId: "s" },
    { id: "x", timestamp: "t" },
  ];
  expect(firsts.filter(isTranscriptRecord)).toEqual(firsts);
  expect(
    [{ command: "ls" }, { command: "ls", type: "user" }, { cmd: "ls" }, "ls", null].filter(isTranscriptRecord),
  ).toEqual([]);
});

/** The record with the value at one of its places replaced. */
function damaged(value, choices, junk) {
  const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
  if (keys.length === 0 || choices.length === 0) return junk;
  const key = keys[choices[0] % keys.length];
  return Object.assign(structuredClone(value), { [key]: damaged(value[key], choices.slice(1), junk) });
}

test("no damage to any part of a record crashes the reader or costs another call", () => {
  const samples = [
    use("a", "ls"),
    rewrite("a", "marker"),
    result("a"),
    codexCall("a", "shell", { command: ["ls"] }),
    { type: "progress", data: { message: use("a", "ls") } },
  ];
  const junk = fc.oneof(
    fc.jsonValue(),
    fc.json(),
    fc.constant({ toString: 1 }),
    fc.jsonValue().map((command) => JSON.stringify({ command })),
  );
  const record = fc
    .tuple(fc.constantFrom(...samples), fc.array(fc.nat(), { maxLength: 6 }), junk)
    .map((parts) => damaged(...parts));
  const property = fc.property(fc.array(record), (records) => {
    const { calls } = read(...records, use("last", "sound"), result("last"));
    expect(calls.every(({ command }) => typeof command === "string" && command !== "")).toBe(true);
    expect(calls.at(-1)).toMatchObject({ command: "sound", finished: true });
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("a forked Codex thread's copies, which have new times, count once", () => {
  const reader = new TranscriptReader();
  for (const [file, timestamp] of [
    ["parent", "1"],
    ["fork", "2"],
  ])
    reader.add({ ...codexCall("call_a", "exec_command", { cmd: "ls" }), timestamp }, { file, line: 1 });
  reader.add(codexCall("call_b", "exec_command", { cmd: "ls" }), { file: "fork", line: 2 });
  expect(reader.calls.map(({ source }) => source.file)).toEqual(["parent", "fork"]);
});

test.each(["api-request", "api-request-route", "api-request-blob", "tools-used", "call-started"])(
  "a record of the type %s is known",
  (type) => {
    expect(read({ type }).skipped.unknown).toBe(0);
  },
);
