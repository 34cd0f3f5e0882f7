import fc from "fast-check";
import { expect, test } from "vitest";
import { addHooks, removeHooks } from "../../../src/hosts/subagents/hook-settings.js";
import { hookCommand } from "../../../src/hosts/subagents/shell-command.js";
import { targetAt } from "../../../src/hosts/subagents/target.js";

const commandsFor = (settings, flags = {}) => ({
  SubagentStart: hookCommand(targetAt(settings), "subagent-start", flags),
  SubagentStop: hookCommand(targetAt(settings), "subagent-stop", {}),
});
const COMMANDS = commandsFor("/a b/.claude/settings.json");
const group = (command) => ({ matcher: "", hooks: [{ type: "command", command, timeout: 5 }] });
const add = (text, commands = COMMANDS) => addHooks(text, "settings.json", commands);

test("in any layout, adding is a plain merge that a second run leaves alone and a removal undoes", () => {
  const groups = fc.array(fc.string().map(group), { maxLength: 2 });
  const hooks = fc.record({ SubagentStop: groups, PreToolUse: groups, SubagentStart: groups }, { requiredKeys: [] });
  const settings = fc.record(
    { env: fc.dictionary(fc.string(), fc.string()), hooks, model: fc.string() },
    { requiredKeys: ["model"] },
  );
  const layout = fc.tuple(
    fc.constantFrom("", "  ", "    ", "\t"),
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("", "\ufeff"),
    fc.constantFrom("", "\n"),
  );
  const property = fc.property(settings, layout, (before, [indent, newline, mark, end]) => {
    const print = (value) => `${mark}${JSON.stringify(value, null, indent)}${end}`.replaceAll("\n", newline);
    const merged = Object.entries(COMMANDS).map(([event, command]) => [
      event,
      [...(before.hooks?.[event] ?? []), group(command)],
    ]);
    const { text, created } = add(print(before));
    expect(text).toBe(print({ ...before, hooks: { ...before.hooks, ...Object.fromEntries(merged) } }));
    expect(add(text)).toEqual({ text, created: [] });
    expect(removeHooks(text, "settings.json", created)).toBe(print(before));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("keeps what a parse and a print would change", () => {
  const before =
    '{\n  "b": [1.0, 12345678901234567890],\n  "2": "\\u00e9", "1": {"hooks": 1},\n  "hooks": {"Stop": []},\n  "hooks": {}\n}';
  const { text, created } = add(before);
  expect(text.startsWith(before.slice(0, -3))).toBe(true);
  expect(Object.keys(JSON.parse(text).hooks)).toEqual(["SubagentStart", "SubagentStop"]);
  expect(removeHooks(text, "settings.json", created)).toBe(before);
});

test("new flags replace the command in place, and a clone elsewhere changes nothing", () => {
  const tuned = add("").text.replace('"timeout": 5', '"timeout": 9');
  const { SubagentStart } = JSON.parse(
    add(tuned, commandsFor("/a b/.claude/settings.json", { "max-bytes": "99" })).text,
  ).hooks;
  expect(SubagentStart).toMatchObject([
    { hooks: [{ command: expect.stringContaining("--max-bytes 99"), timeout: 9 }] },
  ]);
  expect(add(tuned, commandsFor("/clone/.claude/settings.json")).text).toBe(tuned);
});

test("removal spares a hook that joined our group, and one written by hand", () => {
  const [joined, byHand] = [{ type: "prompt", prompt: "x" }, group("rtk-conform hook subagent-stop")];
  const { text, created } = add("");
  const settings = JSON.parse(text);
  settings.hooks.SubagentStart[0].hooks.push(joined);
  settings.hooks.SubagentStop.push(byHand);
  expect(JSON.parse(removeHooks(JSON.stringify(settings), "settings.json", [...created, "file"]))).toEqual({
    hooks: { SubagentStart: [{ matcher: "", hooks: [joined] }], SubagentStop: [byHand] },
  });
});

test.each([
  ['{\n  "a": 1,\n}', "settings.json:3: not valid JSON"],
  ["{\n  // why\n}", "settings.json:2: not valid JSON (invalid comment token)"],
  ["[]", "settings.json: must be Object, not Array"],
  ['{"hooks": []}', '"hooks" must be Object, not Array'],
  ['{"hooks": {"SubagentStop": {}}}', '"hooks.SubagentStop" must be Array'],
])("refuses %j", (text, message) => {
  expect(() => add(text)).toThrow(message);
});
