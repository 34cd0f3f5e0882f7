// Regenerates reports/ from the pinned releases.
// Usage: npm run reports -- [--check] [--only answers|calls|outputs|sizes|handlers]… [RELEASE…]
// With --check, it fails if what is there differs. With releases, only those are measured, and the others' results kept.

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { packageFile } from "../dist/base/package-file.js";
import { openRtk } from "../dist/rtk/open.js";
import { answerReports } from "./reports/answers.js";
import { callReports } from "./reports/calls.js";
import { versions } from "./reports/common.js";
import { handlerReports, sizeReports } from "./reports/generated.js";
import { outputReports } from "./reports/outputs.js";

/** Each takes the open releases by version, and gives its files' names and texts. */
const PARTS = {
  answers: answerReports,
  calls: callReports,
  outputs: outputReports,
  sizes: sizeReports,
  handlers: handlerReports,
};

const options = { check: { type: "boolean" }, only: { type: "string", multiple: true } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const parts = values.only ?? Object.keys(PARTS);
const unknown = [
  ...parts.filter((part) => !Object.hasOwn(PARTS, part)),
  ...positionals.filter((one) => !versions.includes(one)),
];
if (unknown.length > 0) throw new Error(`neither a part nor a pinned release: ${unknown.join(", ")}`);

const opened = new Map();
for (const version of versions)
  if (positionals.length === 0 || positionals.includes(version)) opened.set(version, await openRtk({ rtk: version }));
const files = new Map();
for (const part of parts) for (const [name, text] of await PARTS[part](opened)) files.set(name, text);
for (const rtk of opened.values()) rtk.close();

const pathOf = (name) => packageFile(`reports/${name}`);
const stale = [...files].filter(
  ([name, text]) => !existsSync(pathOf(name)) || readFileSync(pathOf(name), "utf8") !== text,
);
const isWhole = !values.only && positionals.length === 0;
const strays = isWhole ? readdirSync(pathOf("")).filter((name) => !files.has(name) && !name.startsWith("claude-")) : [];
if (!values.check) for (const [name, text] of stale) writeFileSync(pathOf(name), text);
else if (stale.length + strays.length > 0) {
  console.error(`Stale in reports/: ${[...stale.map(([name]) => name), ...strays].join(", ")}. Run: npm run reports`);
  process.exitCode = 1;
}
