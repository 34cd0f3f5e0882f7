import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findBinary } from "../../../src/rtk/binary.js";
import { realRollout } from "../../hosts/real-codex.js";
import { realOutcomes } from "../../hosts/rules/real-claude.js";
import { rulingOf } from "../../hosts/rules/support.js";
import { folder } from "../../support/index.js";
import { seededSample } from "../../support/inputs.js";
import { HOME_CONFIG } from "../../support/machine.js";
import { applyAll, commandsFor, permissionsIn, RULE_SETS, userWith } from "./remedy-rule.support.js";

const { TEST_CLAUDE_CODE: claude, TEST_CODEX: codex, TEST_SEED = 1 } = process.env;
const hook = (await findBinary("1.1.0")).path;

const real = async (options) => (await realOutcomes({ claude, ...options })).map(({ outcome }) => outcome);

/** The user's rules and RTK config as they are now, behind RTK's hook. */
const setUpOf = (user) => ({
  permissions: JSON.parse(user.read("app/.claude/settings.json")).permissions,
  rtkConfig: existsSync(join(user.root, HOME_CONFIG)) ? user.read(HOME_CONFIG) : "",
  hook,
});

test.each(fc.sample(RULE_SETS, { seed: Number(TEST_SEED), numRuns: 3 }))(
  "after the remedies for generated rules %#, real Claude Code treats each call as before or as without RTK",
  async (rules) => {
    const [user, commands] = [await userWith(rules), seededSample(commandsFor(rules), 30)];
    const typed = await real({ commands, permissions: permissionsIn(rules) });
    const before = await real({ commands, ...setUpOf(user) });
    await applyAll(user);
    const after = await real({ commands, ...setUpOf(user) });
    const calls = commands.map((command, at) => ({ command, typed: typed[at], before: before[at], after: after[at] }));
    expect(calls.filter((one) => one.after !== one.typed && one.after !== one.before)).toEqual([]);
    expect(calls.filter((one) => one.typed === "deny" && one.after !== "deny")).toEqual([]);
  },
);

test.each([
  ["Bash(git push *)", ["deny", "deny", "deny", "allow"]],
  ["Read(./.env)", ["ask", "ask", "allow", "ask"]],
])("after --write, real Claude Code lets no runner carry a call past %s", async (text, expected) => {
  const user = await userWith({ allow: ["Bash(rtk *)"], ask: [], deny: [{ text }] });
  const command = text.startsWith("Read") ? "cat .env" : "git push origin main";
  const commands = [...["bypass", "run", "lint"].map((runner) => `rtk ${runner} ${command}`), "rtk proxy ls"];
  expect(await real({ commands, ...setUpOf(user) })).toEqual(commands.map(() => "allow"));
  await user.run("doctor", "--write");
  const after = await real({ commands: [...commands, `RTK_DISABLED=1 ${command}`], ...setUpOf(user) });
  expect(after).toEqual([...expected, "deny"]);
});

test("real Codex applies no rule behind RTK_DISABLED=1 or to a quoted program, and the model does not say it does", async () => {
  const rules = ['["git", "push"]', '["rtk", "git", "push"]']
    .map((pattern) => `prefix_rule(pattern = ${pattern}, decision = "forbidden")\n`)
    .join("");
  const commands = ["git push", "RTK_DISABLED=1 git push", "'git' push", "rtk bypass git push"];
  const items = commands.map((cmd) => ({
    type: "function_call",
    name: "exec_command",
    arguments: JSON.stringify({ cmd }),
  }));
  const sessions = await realRollout({ codex, home: folder(), items, hook, rules });
  const rollout = readdirSync(sessions, { recursive: true }).find((name) => name.endsWith(".jsonl"));
  const records = readFileSync(join(sessions, rollout), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).payload);
  const refused = records
    .filter((one) => one?.type === "function_call_output")
    .map(({ output }) => /policy forbids/.test(output));
  expect(refused).toEqual([true, false, false, false]);
  expect(await Promise.all(commands.map(async (command) => (await rulingOf(rules, command)) === "deny"))).toEqual(
    refused,
  );
});
