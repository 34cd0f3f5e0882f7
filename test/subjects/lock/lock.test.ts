import fc from "fast-check";
import { expect, test } from "vitest";
import { SetupError } from "../../../src/base/errors.js";
import { formatLock, parseLock } from "../../../src/subjects/lock/lock.js";

const rtk = {
  pinned: true,
  version: "1.0.0",
  sha256: "a".repeat(64),
  environment: { agent: { name: "claude" }, config: null },
};
const text = fc.string({ unit: "binary" });
const reply = fc.oneof(
  fc.constantFrom({ kind: "unchanged" }, { kind: "denied" }),
  text.map((value) => ({ kind: "rewritten", text: value })),
);
const answers = fc.uniqueArray(fc.record({ command: text, actual: reply, check: reply }), {
  minLength: 1,
  selector: ({ command }) => command,
});

test("any answers read back from their lock, one to a line", async () => {
  await fc.assert(
    fc.asyncProperty(answers, async (recorded) => {
      const lock = await formatLock(rtk, recorded);
      const read = [...parseLock(lock, "lock").answers].map(([command, answer]) => ({
        command,
        actual: answer.hook,
        check: answer.check,
      }));
      expect(read).toEqual(recorded.toSorted((a, b) => (a.command < b.command ? -1 : 1)));
      expect(lock.split("\n")).toHaveLength(recorded.length + 12);
    }),
    { seed: 1 },
  );
});

test("a lock with any edit is read or refused, with no crash", async () => {
  await fc.assert(
    fc.asyncProperty(
      answers,
      fc.nat(300),
      fc.nat(20),
      fc.oneof(text, fc.json()),
      async (recorded, at, cut, inserted) => {
        const lock = await formatLock(rtk, recorded);
        for (const damaged of [lock.slice(0, at) + inserted + lock.slice(at + cut), inserted]) {
          try {
            parseLock(damaged, "lock");
          } catch (error) {
            expect(error).toBeInstanceOf(SetupError);
          }
        }
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});

test("schema 1 opens as it was first written", () => {
  const stored = `{"schema":1,"rtk":{"version":"0.45.0","sha256":"99e0","agent":"claude","configSha256":null},
    "answers":[{"command":"a","rewrite":null,"check":"b"},{"command":"c","rewrite":false}]}`;
  expect(Object.fromEntries(parseLock(stored, "lock").answers)).toEqual({
    a: { hook: { kind: "unchanged" }, check: { kind: "rewritten", text: "b" } },
    c: { hook: { kind: "denied" }, check: { kind: "denied" } },
  });
});
