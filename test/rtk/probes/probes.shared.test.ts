import { expect, test } from "vitest";
import { faultsOfRun } from "../../../src/checks/call-changed/signs.js";
import { probesOfTools } from "../../../src/observe/examine.js";
import { withoutRunners } from "../../../src/rtk/equivalents.js";
import { release, sharedRows } from "../../support/index.js";
import { classify } from "./probes.support.js";

test("of the recorded calls, those that are broken are errors on their probes, and no sound one is", async () => {
  const rows = sharedRows("rtk/calls.jsonl");
  const isError = ({ severity }) => severity === "error";
  for (const { command, release: version } of rows.filter((row) => row.class.startsWith("broken"))) {
    const results = await probesOfTools(await release(version), [command], {});
    expect(results.find((one) => one.command === command).findings.some(isError), command).toBe(true);
  }
  const sound = rows.filter((row) => !row.class.startsWith("broken") && row.calls.length > 0);
  expect(sound.length).toBeGreaterThan(80);
  for (const { command, calls, exits } of sound) {
    const [tool, next] = withoutRunners(command.replace(/^pnpm/, "\0")).replace("\0", "pnpm").split(" ");
    const run = { calls, exits: [exits[0], exits[1]] };
    expect(faultsOfRun({ heading: `${tool} ${next}`, command, row: {} }, run, classify).filter(isError)).toEqual([]);
  }
});
