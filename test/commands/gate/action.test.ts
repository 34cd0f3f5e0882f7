import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { cli, folder, ROOT } from "../../support/index.js";
import { repository, shallowClone } from "../../support/repository.js";

const ACTION = parse(readFileSync(join(ROOT, "action.yml"), "utf8"));
const LOCK = "rtk-conform.lock.json";

const linesOf = (path) => readFileSync(path, "utf8").split("\n").filter(Boolean);

/**
 * Does what GitHub's runner does with the action's steps, up to the one whose id is `until`. It runs each script, and
 * only records each `uses:` step. The action finds dist/, and so builds nothing: the job `action` of ci.yml does.
 */
async function runAction(workspace, { inputs = {}, base, event = "pull_request.base.sha", env = {}, until } = {}) {
  const temp = folder({ summary: "", path: "" });
  const context = {
    ...Object.fromEntries(
      Object.entries(ACTION.inputs).map(([name, one]) => [`inputs.${name}`, inputs[name] ?? one.default]),
    ),
    [`github.event.${event}`]: base,
    "runner.os": "Linux",
    "runner.arch": "X64",
  };
  const firstOf = (names) => context[names.split(" || ").find((name) => context[name])] ?? "";
  const fill = (text) => String(text).replace(/\$\{\{ (.+?) }}/g, (_, names) => firstOf(names));
  const holds = (condition) => {
    const [name, operator, value] = condition.replaceAll("'", "").split(" ");
    return name === "always()" || (context[name] === value) === (operator === "==");
  };
  const fillAll = (values = {}) => Object.fromEntries(Object.entries(values).map(([name, text]) => [name, fill(text)]));
  const job = { exitCode: 0, log: "", used: {}, context };
  for (const step of ACTION.runs.steps) {
    if (job.exitCode !== 0 && !step.if?.includes("always()")) continue;
    if (step.if && !step.if.split(" && ").every(holds)) continue;
    if (step.uses) {
      context[`steps.${step.id}.outcome`] = "success";
      job.used[step.uses.split("@")[0]] = fillAll(step.with);
      // setup-node puts its own folder first on PATH.
      if (step.uses.includes("setup-node")) writeFileSync(join(temp, "path"), `${dirname(process.execPath)}\n`);
      continue;
    }
    writeFileSync(join(temp, "output"), "");
    const { exitCode, all } = await execa(step.shell, ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run], {
      cwd: resolve(workspace, fill(step["working-directory"] ?? ".")),
      reject: false,
      all: true,
      input: "",
      env: {
        GITHUB_ACTIONS: "true",
        GITHUB_ACTION_PATH: ROOT,
        GITHUB_WORKSPACE: workspace,
        GITHUB_REF: "refs/heads/main",
        GITHUB_OUTPUT: join(temp, "output"),
        GITHUB_PATH: join(temp, "path"),
        GITHUB_STEP_SUMMARY: join(temp, "summary"),
        RUNNER_TEMP: temp,
        ...env,
        PATH: [...linesOf(join(temp, "path")).reverse(), env.PATH ?? process.env.PATH].join(delimiter),
        ...fillAll(step.env),
      },
    });
    for (const line of linesOf(join(temp, "output")))
      context[`steps.${step.id}.outputs.${line.split("=")[0]}`] = line.slice(line.indexOf("=") + 1);
    Object.assign(job, { exitCode, log: job.log + all });
    if (until && step.id === until) break;
  }
  return { ...job, summary: readFileSync(join(temp, "summary"), "utf8"), addedToPath: linesOf(join(temp, "path")) };
}

/** Merges the branch `change` into main as GitHub does for a pull request, and runs the action on a shallow clone of that. */
async function runOnPullRequest({ root, git }, options) {
  await git("checkout", "-q", "-B", "merged", "main");
  await git("merge", "-q", "--no-ff", "-m", "Merge", "change");
  const env = { GITHUB_REF: "refs/pull/1/merge", GITHUB_SHA: await git("rev-parse", "HEAD") };
  const workspace = await shallowClone(root);
  await git("checkout", "-q", "change");
  return runAction(workspace, { base: await git("rev-parse", "main"), env, ...options });
}

test("the action takes a project from 0.50.0 to 1.1.0, through red to a green that shows the upgrade", async () => {
  const team = await repository({
    "web app/.claude/settings.json": JSON.stringify({ permissions: { allow: ["Bash"], ask: ["Bash(git push *)"] } }),
    "web app/AGENTS.md": "Automatic RTK: a heredoc is never rewritten. Use `rtk proxy <cmd>` for exact bytes.\n",
  });
  const cwd = join(team.root, "web app");
  await cli(["init", "--rtk", "0.50.0", "--action", "example/rtk-conform@v1"], { cwd });
  await team.commit();
  const workflow = parse(readFileSync(join(team.root, ".github/workflows/rtk-conform.yml"), "utf8"));
  const { with: inputs } = workflow.jobs.gate.steps.find(({ uses }) => uses === "example/rtk-conform@v1");

  await team.git("checkout", "-q", "-b", "change");
  const config = join(cwd, "rtk-conform.toml");
  writeFileSync(config, readFileSync(config, "utf8").replace("0.50.0", "1.1.0"));
  await team.commit();
  const red = await runOnPullRequest(team, { inputs });
  expect(red.exitCode).toBe(1);
  expect(red.summary).toContain("FAIL");
  expect(red.used).toHaveProperty("actions/cache/save");
  expect(red.log).toMatch(/^::\w+ file=web app\/AGENTS.md,line=1,/m);

  // The new release has one more runner, and the lock accepts no new gap.
  const twins = JSON.parse((await cli(["gate", "--json"], { cwd })).stdout).remedies.filter(
    ({ kind }) => kind === "rule",
  );
  const ask = ["Bash(git push *)", ...twins.map(({ text }) => text)];
  writeFileSync(join(cwd, ".claude/settings.json"), JSON.stringify({ permissions: { allow: ["Bash"], ask } }));
  await cli(["handbook", "--write"], { cwd });
  await cli(["gate", "--update"], { cwd });
  await team.commit();
  const green = await runOnPullRequest(team, { inputs });
  expect(green.exitCode).toBe(0);
  const changed = /[1-9][\d,]* of [\d,]+ commands changed/.exec(red.summary)[0];
  for (const fact of [changed, "RTK 0.50.0", "RTK 1.1.0", "BUSL-1.1", "git diff-tree", "rtk bypass"]) {
    expect(red.summary).toContain(fact);
    expect(green.summary).toContain(fact);
  }
  expect(green.summary).not.toContain("no change");

  const [before, after] = [red, green].map(({ used }) => used["actions/cache/restore"]);
  expect(after.key).not.toBe(before.key);
  expect(existsSync(join(green.used["actions/cache/save"].path, `1.1.0-${process.platform}-${process.arch}`))).toBe(
    true,
  );
});

test("the probes run if they are asked for, or if the lock holds them", async () => {
  const cwd = folder({ "rtk-conform.toml": 'rtk = "0.50.0"\nlock = "other.json"\n' });
  const ranProbes = async (inputs) => /Ran \d+ probes/.test((await runAction(cwd, { inputs })).summary);
  await cli(["gate", "--update"], { cwd });
  expect([await ranProbes(), await ranProbes({ "run-probes": "true" })]).toEqual([false, true]);
  await cli(["gate", "--update", "--run-probes"], { cwd });
  expect(await ranProbes()).toBe(true);
});

const baseOf = ({ context }) => context["steps.base.outputs.revision"];

test("the base is the commit that the pull request was merged into, though the event names an older one", async () => {
  const team = await repository({ a: "" });
  const older = await team.commit();
  const newer = await team.commit();
  await team.git("checkout", "-q", "-b", "change", older);
  await team.commit({ b: "" });
  expect(baseOf(await runOnPullRequest(team, { base: older, until: "base" }))).toBe(newer);
});

test("a push has no base, a named one is fetched, and one that cannot be had is left to the gate", async () => {
  const team = await repository();
  const first = await team.commit();
  await team.git("tag", "v1");
  await team.commit();
  const clone = await shallowClone(team.root);
  const baseFor = async (base) => baseOf(await runAction(clone, { inputs: { base }, until: "base" }));
  expect(await baseFor("")).toBeUndefined();
  expect(await baseFor("v1")).toBe(first);
  expect(await baseFor("$(touch x)")).toBe("$(touch x)");
  expect(existsSync(join(clone, "x"))).toBe(false);
});

test("a Node that is too old is replaced for the action alone", async () => {
  const old = folder();
  symlinkSync("/usr/bin/false", join(old, "node"));
  const env = { PATH: `${old}${delimiter}${process.env.PATH}` };
  const { used, addedToPath, context } = await runAction(folder(), { env, until: "lock" });
  expect(used).toHaveProperty("actions/setup-node");
  expect(context["steps.build.outputs.node"]).toBe(process.execPath);
  expect((await execa("readlink", [join(addedToPath.at(-1), "node")])).stdout).toBe(join(old, "node"));
});

test.each([
  [{}, `${LOCK}: no lock file`],
  [{ "run-probes": "yes" }, "run-probes must be true or false"],
])("with the inputs %j and no lock, the action says what is wrong, and leaves Node alone", async (inputs, message) => {
  const job = await runAction(folder({ "rtk-conform.toml": 'rtk = "0.50.0"\n' }), { inputs });
  expect(job).toMatchObject({ exitCode: 2, log: expect.stringContaining(message), addedToPath: [] });
});

test("no expression is pasted into a script", () => {
  const scripts = ACTION.runs.steps.flatMap(({ run }) => run ?? []);
  expect(scripts).not.toEqual([]);
  expect(scripts.filter((script) => script.includes("${{"))).toEqual([]);
});

test("in a merge queue, the base is that of the group", async () => {
  const team = await repository();
  const base = await team.commit();
  await team.commit();
  expect(baseOf(await runAction(team.root, { base, event: "merge_group.base_sha", until: "base" }))).toBe(base);
});

test("each action that the action uses is pinned to a commit", () => {
  const used = ACTION.runs.steps.flatMap(({ uses }) => uses ?? []);
  expect(used).toHaveLength(5);
  for (const one of used) expect(one).toMatch(/@[0-9a-f]{40}$/);
});
