import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { BIN } from "../support/index.js";
import { runScenario, SCENARIOS } from "./runs.js";

const released = readFileSync(join(import.meta.dirname, "released.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((row) => JSON.parse(row));

test.each(Object.keys(SCENARIOS))("%s keeps its released exit codes and JSON keys", async (name) => {
  for (const [line, { exitCode, keys }] of Object.entries(await runScenario(name, BIN))) {
    const then = released.find((row) => row.line === line);
    const lost = then.keys.filter((key) => !keys.includes(key));
    expect.soft({ exitCode, lost }, line).toEqual({ exitCode: then.exitCode, lost: [] });
  }
});
