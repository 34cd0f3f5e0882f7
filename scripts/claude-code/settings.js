// Measures which values make real Claude Code skip a whole settings file, into reports/claude-settings.json.
// Usage: .ci/real-agents node scripts/claude-code/settings.js
//
// The keys come from the JSON schema that Claude Code sends to the model with its skill /update-config. `claude doctor`
// then says which kinds of value it refuses for each. A refusal that it says it ignores does not count.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { makeScratch } from "../../dist/base/scratch.js";
import { serveScript } from "../../dist/hosts/scripted-server.js";
import { putFile } from "../../dist/rtk/probes/scratch.js";

const home = makeScratch().path;
const claude = (args, env) =>
  execa(process.env.TEST_CLAUDE_CODE, args, { cwd: home, input: "", reject: false, env: { HOME: home, ...env } });

async function schemaOfSettings() {
  const server = await serveScript(() => "Done.");
  await claude(["-p", "/update-config a"], { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: "made-up" });
  server.close();
  const sent = server.requests.map(({ text }) => text).join("\n");
  return JSON.parse(/^\{\s*"\$schema": "https?:\/\/json-schema[\s\S]*?^\}/m.exec(sent)[0]);
}

const VALUES = { string: "no such value", number: 1000, boolean: true, array: [], object: {}, null: null };
const { properties } = await schemaOfSettings();

/** Each refusal of these settings: the key's path, and why. */
async function refusalsOf(settings) {
  putFile(join(home, ".claude/settings.json"), JSON.stringify(settings));
  return [...(await claude(["doctor"])).stdout.matchAll(/settings\.json › (\S+): (.*)/g)];
}

/** Sets every key of one object to each kind of value in turn. A key's row lists the kinds that are refused. */
async function rowsFor({ properties = {} }, wrap, prefix) {
  const [keys, rows] = [Object.keys(properties), {}];
  for (const [kind, value] of Object.entries(VALUES)) {
    for (const [, path, why] of await refusalsOf(wrap(Object.fromEntries(keys.map((key) => [key, value]))))) {
      const key = keys.find((one) => prefix + one === path);
      const choices = /^Invalid value\. Expected one of: (.*)/.exec(why)?.[1];
      if (!key || !(choices || /^Expected \w+, but received/.test(why))) continue;
      rows[key] ??= { refused: [] };
      if (choices && kind === "string") rows[key].choices = JSON.parse(`[${choices}]`);
      else rows[key].refused.push(kind);
    }
  }
  // A refusal does not list the other names of a choice, such as `manual` for `default`. The key's schema quotes them.
  for (const [key, { choices }] of Object.entries(rows)) {
    const quoted = choices ? `${properties[key].description} ${JSON.stringify(properties[key].enum)}` : "";
    for (const word of new Set(quoted.match(/(?<=['"`])[\w-]+(?=['"`])/g)))
      if (!choices.includes(word) && (await refusalsOf(wrap({ [key]: word }))).length === 0) choices.push(word);
  }
  return rows;
}

const hookKinds = properties.hooks.additionalProperties.items.properties.hooks.items;
const commandHook = (hookKinds.anyOf ?? hookKinds.oneOf).find((one) => one.properties.type.const === "command");
const withHook = (fields) => ({
  hooks: { PreToolUse: [{ hooks: [{ command: "true", ...fields, type: "command" }] }] },
});

const tables = {
  top: await rowsFor({ properties }, (fields) => fields, ""),
  permissions: await rowsFor(properties.permissions, (permissions) => ({ permissions }), "permissions."),
  sandbox: await rowsFor(properties.sandbox, (sandbox) => ({ sandbox }), "sandbox."),
  hook: await rowsFor(commandHook, withHook, "hooks.PreToolUse.0.hooks.0."),
};
const [version] = (await claude(["--version"])).stdout.split(" ");

// One key to a line, so that a new version's changes show in a diff.
const texts = Object.entries(tables).map(([name, rows]) => {
  const lines = Object.keys(rows)
    .sort()
    .map((key) => `    ${JSON.stringify(key)}: ${JSON.stringify(rows[key])}`);
  return `  "${name}": {\n${lines.join(",\n")}\n  }`;
});
writeFileSync(
  new URL("../../reports/claude-settings.json", import.meta.url),
  `{\n  "schema": 1,\n  "version": "${version}",\n${texts.join(",\n")}\n}\n`,
);
