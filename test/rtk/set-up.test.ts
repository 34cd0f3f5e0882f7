import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { sha256 } from "../../src/base/digest.js";
import { AGENTS } from "../../src/hosts/index.js";
import { examine } from "../../src/observe/examine.js";
import { filesOf } from "../../src/rtk/environment.js";
import { CONFIG_FOLDER } from "../../src/rtk/here.js";
import { openRtk } from "../../src/rtk/open.js";
import { textOf } from "../../src/rtk/reply.js";
import { cli, folder, release } from "../support/index.js";
import { listOf } from "../support/inputs.js";

const rule = (name, pattern, action) =>
  `[[hook.before_tool.shell]]\nname = "${name}"\naction = "${action}"\nwhen.command_matches = '${pattern}'\n`;
const HEAD = 'schema_version = 1\npipeline = { name = "team", extends = "rtk:default" }\n';
const PIPELINE = HEAD + rule("raw-logs", "^git log", "passthrough") + rule("no-deploys", "make deploy", "deny");
const DENY_LS = JSON.stringify({ env: { TOKEN: "SECRET" }, permissions: { deny: ["Bash(ls *)", "WebFetch"] } });

async function open(options) {
  const rtk = await openRtk(options);
  onTestFinished(rtk.close);
  return rtk;
}

/** A user with these files in the home, whose project is `project/` there. */
function user(files, at = "project") {
  const home = realpathSync(folder(files));
  mkdirSync(join(home, at), { recursive: true });
  const env = { HOME: home, XDG_CONFIG_HOME: "", XDG_DATA_HOME: "", CLAUDE_CONFIG_DIR: "", CODEX_HOME: "" };
  const run = (...args) => cli(args, { cwd: join(home, at), env });
  const check = async (...args) => JSON.parse((await run("check", "--rtk", "1.1.0", "--json", ...args)).stdout);
  return { home, run, check, rewrite: async (...args) => textOf((await check(...args)).results[0].actual) };
}

test.each(AGENTS.map(({ name }) => name))("the hook of %s is asked in its own form", async (agent) => {
  const { hook } = await open({ rtk: "1.1.0", agent });
  expect([textOf(await hook("git log | head")), (await hook("echo a")).kind]).toEqual([
    "rtk git log | head",
    "unchanged",
  ]);
});

test.each(AGENTS.map(({ name }) => name))(
  "the hook of %s rewrites as Claude Code's, in bulk as alone",
  async (agent) => {
    const inputs = listOf(
      [1, 2, 3, 4].flatMap((n) => [`git log -${n} | head`, `echo ${n}`, `ls ${n} && pwd`, `-${n}`]),
    );
    const rtk = await open({ rtk: "1.1.0", agent });
    const [bulk, exact] = [await examine(rtk, inputs), await examine(rtk, inputs, { exact: true })];
    const usual = await examine(await release("1.1.0"), inputs);
    expect(bulk.map(({ actual }) => textOf(actual))).toEqual(usual.map(({ actual }) => textOf(actual)));
    expect(bulk.map(({ actual }) => actual.decision)).toEqual(exact.map(({ actual }) => actual.decision));
    expect(bulk.flatMap(({ findings }) => findings.filter(({ severity }) => severity === "error"))).toEqual([]);
  },
);

test("a release that lacks the hook is refused", async () => {
  await expect(openRtk({ rtk: "0.50.0", agent: "opencode" })).rejects.toThrow("RTK 0.50.0 has no hook for opencode");
});

test("a pipeline's rules act on whole calls, also among others", async () => {
  const rtk = await open({ rtk: "1.1.0", rtkPipeline: join(folder({ "p.toml": PIPELINE }), "p.toml") });
  const kinds = ["git log && ls", "ls && git log", "ls && make deploy", "git status"];
  const results = await examine(rtk, listOf([1, 2, 3, 4].flatMap((n) => kinds.map((kind) => `${kind} a${n}`))));
  const round = ["unchanged null", "rewritten null", "denied deny", "rewritten null"];
  expect(results.map(({ actual }) => `${actual.kind} ${actual.decision}`)).toEqual(Array(4).fill(round).flat());
  const causes = results.flatMap(({ findings }) => findings.map(({ severity, cause }) => `${severity} ${cause}`));
  expect(new Set(causes)).toEqual(new Set(["warning check-ignores-set-up"]));
});

test.each([
  [["--rtk", "0.50.0", "--rtk-pipeline"], PIPELINE, "the claude hook of this release ignores a pipeline.toml"],
  [["--rtk", "1.1.0", "--agent", "codex", "--rtk-pipeline"], PIPELINE, "the codex hook of this release ignores"],
  [["--rtk", "1.1.0", "--rtk-pipeline"], HEAD + rule("a", "a", "explode"), "RTK drops this pipeline with no warning"],
  [["--rtk", "1.1.0", "--rtk-pipeline"], "[hooks]\nexclude_commands = []", "RTK drops this pipeline with no warning"],
  [["--rtk", "1.1.0", "--rtk-config"], PIPELINE, "give it with --rtk-pipeline"],
])("%j with %j is refused", async (flags, text, cause) => {
  const { exitCode, stderr } = await cli(["check", ...flags, "p.toml", "ls"], { cwd: folder({ "p.toml": text }) });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(cause)]);
});

test("RTK gets only the rules on Bash out of a settings file", async () => {
  const rtk = await open({ rtk: "1.1.0", permissions: [join(folder({ "s.json": DENY_LS }), "s.json")] });
  expect(filesOf(rtk.environment)).toEqual([
    [".claude/settings.json", '{"permissions":{"allow":[],"ask":[],"deny":["Bash(ls *)"]}}'],
  ]);
});

test("--here takes the home's and the project's files, other flags beat it, and without it a note names it", async () => {
  const { run, check, rewrite } = user(
    {
      [`${CONFIG_FOLDER}/config.toml`]: '[hooks]\nexclude_commands = ["du"]',
      [`${CONFIG_FOLDER}/pipeline.toml`]: PIPELINE,
      ".claude/settings.json": DENY_LS,
      "project/.claude/settings.local.json": '{"permissions":{"deny":["Bash(ps *)"]}}',
      "project/sub/none.json": "{}",
    },
    "project/sub",
  );
  expect(await Promise.all(["du", "git log", "ls", "ps a"].map((command) => rewrite("--here", command)))).toEqual(
    Array(4).fill(null),
  );
  expect(await rewrite("--here", "--permissions", "none.json", "ls")).toBe("rtk ls");
  expect((await run("check", "--rtk", "1.1.0", "--here", "git log")).stdout).toMatch(
    /^RTK.*config.toml, pipeline .*, rules .*settings.json and .*settings.local.json\)[\s\S]*"raw-logs", at .*pipeline.toml:3/,
  );
  const [silenced, same] = [await check("ls"), await check("git status")];
  expect(silenced.results[0].actual.text).toBe("rtk ls");
  expect([silenced.explanation.note, same.explanation.note]).toEqual([
    expect.stringMatching(/unchanged. Add --here to use it$/),
    null,
  ]);
});

test("what --here finds and RTK would drop is a warning", async () => {
  const { run } = user({
    [`${CONFIG_FOLDER}/config.toml`]: "[tracking]\nenabled = true",
    [`${CONFIG_FOLDER}/pipeline.toml`]: PIPELINE,
    ".claude/settings.json": "{",
  });
  const { exitCode, stdout, stderr } = await run("check", "--rtk", "0.50.0", "--here", "ls");
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining("default config)")]);
  expect(stderr.match(/(?<=warning: \S*\/)\w+\.\w+/g)).toEqual(["settings.json", "config.toml", "pipeline.toml"]);
});

test("--here knows an agent's worktree", async () => {
  const { results, explanation } = await user({}, "project/.claude/worktrees/fix/src").check(
    "--here",
    "git status && ls",
  );
  expect([results[0].actual.text, results[0].predicted.text]).toEqual(Array(2).fill("git status && rtk ls"));
  expect(explanation.segments[0].reasons[0].cause).toBe("worktree");
});

test("--here takes a project's filters only while they are as the user trusted them", async () => {
  const text = 'schema_version = 1\n[filters.frob]\nmatch_command = "^frob"\nmax_lines = 5\n';
  const { home, rewrite } = user({ "project/.rtk/filters.toml": text });
  const [filters, store] = ["project/.rtk/filters.toml", ".local/share/rtk/trusted_filters.json"].map((path) =>
    join(home, path),
  );
  mkdirSync(dirname(store), { recursive: true });
  writeFileSync(store, JSON.stringify({ version: 1, trusted: { [filters]: { sha256: sha256(text) } } }));
  expect(await rewrite("--here", "frob a")).toBe("rtk frob a");
  writeFileSync(filters, `${text}\n`);
  expect(await rewrite("--here", "frob a")).toBeNull();
});

test("audit names --here when the user's rules would change its answers", async () => {
  const call = { type: "tool_use", id: "a", name: "Bash", input: { command: "ls a" } };
  const { run } = user({
    ".claude/settings.json": DENY_LS,
    "project/t.jsonl": JSON.stringify({ type: "assistant", sessionId: "s", message: { content: [call] } }),
  });
  const audit = async (...flags) => (await run("audit", "--rtk", "1.1.0", ...flags, "t.jsonl")).stdout;
  expect(await audit()).toContain("1 command would get a different result. Add --here to use it");
  expect(await audit("--here")).not.toContain("Add --here");
});

test("a lock made with a pipeline is not compared without it", async () => {
  const { run } = user({ "project/p.toml": PIPELINE });
  await run("gate", "--rtk", "1.1.0", "--rtk-pipeline", "p.toml", "--update");
  expect((await run("gate", "--rtk", "1.1.0", "--rtk-pipeline", "p.toml")).exitCode).toBe(0);
  const { exitCode, stderr } = await run("gate", "--rtk", "1.1.0");
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("another pipeline")]);
});
