import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { folder, shared } from "../support/index.js";
import { handbook } from "./free-text.support.js";
import { snapshot } from "./support.js";

test.each(["0.50.0", "1.1.0"])("the three samples give their results on %s", async (version) => {
  const on = (name) => handbook(shared("instructions"), `${name}.md --rtk ${version}`);
  const [sound, stale, silent] = await Promise.all(["true", "stale", "no-claims"].map(on));
  expect([sound.exitCode, stale.exitCode, silent.exitCode]).toEqual([0, 1, 0]);
  expect([...sound.claims, ...stale.claims].filter(({ verdict }) => verdict === "unchecked")).toEqual([]);
  expect(sound.faults).toEqual(version === "1.1.0" ? ["warning rtk proxy is one of RTK's commands"] : []);
  expect(stale.faults).toEqual([
    "error npm test is rewritten",
    "error vitest becomes rtk vitest run",
    "error git diff > change.patch is rewritten",
    "error find . -name x is not rewritten",
    "error yarn lint is rewritten",
    "warning commands are rewritten",
    "warning rtk can be put in front of a command",
  ]);
  expect(silent.faults).toEqual([]);

  const text = readFileSync(shared("instructions/stale.md"), "utf8");
  const cwd = folder({ "a.md": text });
  expect((await handbook(cwd, `a.md --rtk ${version} --write`)).exitCode).toBe(1);
  expect(snapshot(cwd)["a.md"]).toBe(text.replace("rtk vitest run", "rtk vitest"));
});
