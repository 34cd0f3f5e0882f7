import { chmodSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { machine } from "../../support/machine.js";
import { gitIn } from "../../support/repository.js";

/** A user whose project has four commits, one of which is a merge, and an edit that is not committed. */
async function userWithHistory() {
  const user = await machine({ "app/.git/HEAD": null, "app/README.md": "# Top-secret title\n" }, { rtk: "1.1.0" });
  const app = join(user.root, "app");
  const git = (...args) => gitIn(app, ...args);
  const commit = async (name) => {
    writeFileSync(join(app, name), `top-secret line of ${name}\n`);
    await git("add", "-A");
    await git("commit", "-qm", `Top-secret change to ${name}`);
  };
  await git("init", "-qb", "main");
  await commit("a.txt");
  await git("checkout", "-qb", "side");
  await commit("b.txt");
  await git("checkout", "-q", "main");
  await commit("c.txt");
  await git("merge", "-q", "--no-ff", "-m", "Merge", "side");
  await commit("d.txt");
  writeFileSync(join(app, "a.txt"), "top-secret edit\n");
  const PATH = `${join(user.root, "bin")}:${process.env.PATH}`;
  return { ...user, app, git, doctor: (...args) => user.runIn("app", ["doctor", "--run-probes", ...args], { PATH }) };
}

test("doctor --run-probes counts what RTK hides here, prints no contents, and runs no program of git's config", async () => {
  const { root, app, git, doctor } = await userWithHistory();
  const [trap, sprung] = [join(root, "trap"), join(root, "sprung")];
  writeFileSync(trap, `#!/bin/sh\n: > '${sprung}'\n`);
  chmodSync(trap, 0o755);
  writeFileSync(join(app, ".git/info/attributes"), "* diff=own filter=own\n");
  const keys =
    "core.fsmonitor core.pager diff.external diff.own.textconv diff.own.command filter.own.clean gpg.program";
  for (const key of keys.split(" ")) await git("config", key, trap);
  await git("config", "log.showSignature", "true");

  const { stdout } = await doctor("--json");
  const log = JSON.parse(stdout).results.find(({ command }) => command === "git log");
  expect(log.findings).toMatchObject([{ kind: "output-changed", message: expect.stringMatching(/1 of 5 commits/) }]);
  expect(stdout).not.toMatch(/top-secret/i);
  expect(existsSync(sprung)).toBe(false);
});

test("a command with nothing to look for gets no line, and each measured loss counts as a warning", async () => {
  const { app, doctor } = await userWithHistory();
  rmSync(join(app, "README.md"));
  const { stdout } = await doctor();
  expect(stdout).not.toContain("cat README.md");
  expect(stdout).toMatch(/OK: 0 errors, [1-9]\d* warnings?/);
});
