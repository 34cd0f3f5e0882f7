import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PIPES_ON_045, snapshot, teamFolder } from "../handbook/support.js";
import { handbook } from "./handbook.support.js";

const TEAM = "handbook.md hooks/block.md --checksums hooks/SHA256SUMS --max-bytes 3500 --rtk-config rtk-config.toml";

test.each(["0.50.0", "1.1.0"])("the team's line holds on %s, and --write changes no byte", async (version) => {
  const cwd = teamFolder();
  const before = snapshot(cwd);
  const { exitCode, stdout } = await handbook(cwd, `${TEAM} --rtk ${version} --write --verbose`);
  expect([exitCode, stdout.includes("bash -c")]).toEqual([0, version === "1.1.0"]);
  expect(snapshot(cwd)).toEqual(before);
});

test("the team's line is false on 0.45.0, and once mended is false on 0.50.0", async () => {
  const cwd = teamFolder();
  const before = snapshot(cwd);
  const { exitCode, stdout } = await handbook(cwd, `${TEAM} --rtk 0.45.0`);
  expect(exitCode).toBe(1);
  expect(stdout).toContain(
    "handbook.md:12: error: statement-false [handbook-wrong]: contradicted on RTK 0.45.0: a producer that feeds head is rewritten\n  command  git diff | head -n 5",
  );
  expect(stdout).toContain("vacuous on RTK 0.45.0: gh as a producer");
  expect(snapshot(cwd)).toEqual(before);

  expect((await handbook(cwd, /Apply the corrections: rtk-conform handbook (.*)/.exec(stdout)[1])).exitCode).toBe(0);
  for (const name of ["handbook.md", "hooks/block.md"]) {
    expect(snapshot(cwd)[name]).toBe(before[name].replace(/In a pipeline.*?rewritten\)\./g, PIPES_ON_045));
  }
  execFileSync("sha256sum", ["--check", "--strict", "SHA256SUMS"], { cwd: join(cwd, "hooks") });
  expect((await handbook(cwd, `${TEAM} --rtk 0.45.0`)).exitCode).toBe(0);
  expect((await handbook(cwd, `${TEAM} --rtk 0.50.0`)).exitCode).toBe(1);
});
