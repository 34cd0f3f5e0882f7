import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, ROOT } from "../../support/index.js";
import { json } from "../../support/machine.js";
import { repository } from "../../support/repository.js";

const LOCK = "rtk-conform.lock.json";
const lockOf = (version) => readFileSync(join(ROOT, `reports/${version}.answers.json`), "utf8");
const fromAMac = (lock) => lock.replace(/"sha256": "\w+"/, `"sha256": "${"a".repeat(64)}"`);

const RULES = { "rules.json": json({ permissions: { allow: ["Bash(rtk *)"], ask: ["Bash(dotnet restore *)"] } }) };
const KNOWN = '[known]\npast-rules-by-runner = "tested elsewhere"\n';
const underRules = (version, known = "") => `rtk = "${version}"\npermissions = ["rules.json"]\n${KNOWN}${known}`;

/** A repository whose last commit has the first files, and whose folder has the second. */
async function upgraded(before, after) {
  const { root, commit } = await repository(before);
  await commit();
  const write = (files) => Object.entries(files).map(([name, text]) => writeFileSync(join(root, name), text));
  write(after);
  const run = (...args) => cli(args, { cwd: root });
  return { root, write, run, read: (name) => readFileSync(join(root, name), "utf8") };
}

test.each([
  ["Linux", lockOf("0.51.0")],
  ["a Mac", fromAMac(lockOf("0.51.0"))],
])("no lock from %s accepts a new gap, and [known] does", async (_, lock) => {
  const { run, read, write } = await upgraded(
    { ...RULES, [LOCK]: lock, "rtk-conform.toml": underRules("0.51.0"), "own.txt": "ls\n" },
    { "rtk-conform.toml": underRules("1.1.0") },
  );
  const { exitCode, stdout } = await run("gate", "--update", "own.txt");
  expect([exitCode, read(LOCK)]).toEqual([1, lock]);
  expect(stdout).toMatch(/calls now get past Bash\(dotnet restore \*\)[\s\S]*fixed .*ls -h/);
  write({ [LOCK]: lockOf("1.1.0") });
  expect(await run("gate", "--base", "HEAD")).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("dotnet") });
  write({ [LOCK]: lock, "rtk-conform.toml": underRules("1.1.0", 'past-ask-dotnet-restore = "harmless"') });
  expect([(await run("gate", "--update")).exitCode, (await run("gate", "--base", "HEAD")).exitCode]).toEqual([0, 0]);
});

test("a lock from another platform is of the same release", async () => {
  const { run } = await upgraded({ [LOCK]: fromAMac(lockOf("0.50.0")), "rtk-conform.toml": 'rtk = "0.50.0"' }, {});
  expect(await run("gate")).toMatchObject({ exitCode: 0, stdout: expect.not.stringContaining("worse") });
});

test("a gap counts as new if the lock's release cannot be had", async () => {
  const lock = fromAMac(lockOf("1.1.0")).replace('"1.1.0"', '"1.0.0"');
  const { run } = await upgraded({ ...RULES, [LOCK]: lock, "rtk-conform.toml": underRules("1.1.0") }, {});
  expect(await run("gate")).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("counts as new") });
});

test("a renamed lock is found through the base's config", async () => {
  const { root, run } = await upgraded(
    { [LOCK]: lockOf("0.50.0"), "rtk-conform.toml": 'rtk = "0.50.0"' },
    { "new.json": lockOf("1.1.0"), "rtk-conform.toml": 'rtk = "1.1.0"\nlock = "new.json"' },
  );
  rmSync(join(root, LOCK));
  expect((await run("gate", "--base", "HEAD")).stdout).toMatch(
    /OK: \d+ of [\d,]+ commands changed.*the lock accepts this/,
  );
});

test("the lock of a project that has moved is found in its old folder", async () => {
  const { root, run } = await upgraded(
    { [`old/${LOCK}`]: lockOf("0.50.0"), "old/rtk-conform.toml": 'rtk = "0.50.0"' },
    { [LOCK]: lockOf("1.1.0"), "rtk-conform.toml": 'rtk = "1.1.0"' },
  );
  rmSync(join(root, "old"), { recursive: true });
  expect((await run("gate", "--base", "HEAD")).stdout).toMatch(/OK: \d+ of [\d,]+ commands changed/);
});

test("deleting the changed lines of the lock does not pass an upgrade", async () => {
  const [old, now] = ["0.50.0", "1.1.0"].map((version) => JSON.parse(lockOf(version)));
  const answers = old.answers.filter((one, at) => JSON.stringify(one) === JSON.stringify(now.answers[at]));
  const { run, write } = await upgraded(
    { [LOCK]: lockOf("0.50.0"), "rtk-conform.toml": 'rtk = "0.50.0"' },
    { [LOCK]: json({ ...old, answers }), "rtk-conform.toml": 'rtk = "1.1.0"' },
  );
  expect((await run("gate")).exitCode).toBe(1);
  write({ [LOCK]: json({ ...now, answers }) });
  expect((await run("gate", "--base", "HEAD")).exitCode).toBe(1);
});

test("a guide that the config does not list fails the gate once stale, and only it is renewed", async () => {
  const guideOf = async (version) => (await cli(["handbook", "--guide", "--rtk", version])).stdout;
  const around = (guide) => `# RTK\n\nRTK rewrites \`cat a\` to \`rtk cat a\`.\n\n${guide}\n`;
  const { run, read } = await upgraded(
    {
      [LOCK]: lockOf("1.1.0"),
      "rtk-conform.toml": 'rtk = "1.1.0"',
      ".claude/rules/a.md": around(await guideOf("0.50.0")),
    },
    {},
  );
  expect(await run("gate")).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("guide-stale") });
  await run("handbook", "--write");
  const renewed = (await run("handbook", "--guide")).stdout;
  expect([read(".claude/rules/a.md"), (await run("gate")).exitCode]).toEqual([around(renewed), 0]);
});
