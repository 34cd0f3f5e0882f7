import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll } from "vitest";
import { claudeCode } from "../../../src/hosts/rules/claude.js";
import { codexPolicy } from "../../../src/hosts/rules/codex.js";
import { openRtk } from "../../../src/rtk/open.js";
import { loadClassifier } from "../../../src/shell/classify.js";
import { folder, ROOT } from "../../support/index.js";

export const settings = (permissions) => JSON.stringify({ permissions }, null, 2);

export const TEAM_RULES = JSON.parse(readFileSync(join(ROOT, "scripts/bench/rules.json"), "utf8")).permissions;

const opened = new Map();
afterAll(async () => {
  for (const rtk of opened.values()) (await rtk).close();
});

/** A release under these rules of Claude Code's. */
export function under(version, rules) {
  const key = version + settings(rules);
  if (!opened.has(key))
    opened.set(key, openRtk({ rtk: version, permissions: [join(folder({ "s.json": settings(rules) }), "s.json")] }));
  return opened.get(key);
}

/** The model's judge, for the text of a command: Codex's for the text of a `.rules` file, else Claude Code's. */
export async function judgeUnder(rules, setting?) {
  const [host, text] = typeof rules === "string" ? [codexPolicy, rules] : [claudeCode, settings(rules)];
  const classify = await loadClassifier();
  const judge = host.judge(host.read(text, "rules"), classify, setting);
  return (command, decision = null) => judge(classify(command), decision);
}

export const rulingOf = async (rules, command) => (await judgeUnder(rules))(command).permission;
