// What `doctor` must tell of the rest of a set-up, and what it must not accuse.

import { expect, test } from "vitest";
import { HOME_CONFIG, HOOK, json, machine, rulesFile } from "../../support/machine.js";

const hookWith = (event, command, more = {}, matcher = "Bash") => ({
  hooks: { [event]: [{ matcher, hooks: [{ type: "command", command, ...more }] }] },
});
const excluding = (pattern) => `[hooks]\nexclude_commands = ["${pattern}"]\n`;
const NO_CLAUDE = { "home/.claude/settings.json": null };

async function findingsOf(files, options = { rtk: "1.1.0" }, ...args) {
  const { findings } = await (await machine(files, options)).report("doctor", ...args);
  return findings.map(({ severity, cause }) => `${severity} ${cause}`);
}

test.each([
  [
    "a hook whose `if` no longer matches the rewrite",
    { "app/.claude/settings.json": json(hookWith("PostToolUse", "true", { if: "Bash(git push *)" })) },
    "hook-bypassed",
  ],
  [
    "filters that RTK does not trust",
    { "app/.rtk/filters.toml": "schema_version = 1\n[filters.a]\nmatch_command = '^a'\n" },
    "rtk-file-untrusted",
  ],
  [
    "allow rules that Claude Code does not trust yet",
    { ...rulesFile({ allow: ["Bash(git status *)"] }), "home/.claude.json": json({ projects: {} }) },
    "rules-untrusted",
  ],
  [
    "a command that escapes an exclusion under another name",
    { [HOME_CONFIG]: '[hooks]\nexclude_commands = ["git"]\n', "app/AGENTS.md": "Run `yadm status` first.\n" },
    "exclusion-escaped",
  ],
  ["pip3, which escapes the exclusion of pip", { [HOME_CONFIG]: excluding("pip") }, "exclusion-escaped"],
  ["an exclusion that RTK cannot compile", { [HOME_CONFIG]: excluding("^git (log") }, "exclusion-invalid"],
  ["one that only we cannot compile", { [HOME_CONFIG]: excluding("^(?x)git . log") }, "exclusion-untried"],
  ["a listed file that is gone", { "app/rtk-conform.toml": '[[handbook.files]]\npath = "a.md"' }, "unreadable-file"],
  ["a command of one word", { "app/AGENTS.md": "Run `pytest` first.\n" }, "pytest-"],
])("doctor tells of %s", async (_, files, cause) => {
  expect(await findingsOf(files)).toContainEqual(expect.stringContaining(cause));
});

test.each([
  ["Bash(git *)", "Bash(rtk git *)"],
  ["Bash(cat *)", "Bash(rtk read *)"],
])("a hook with the `if` %s needs a copy with %s", async (condition, twin) => {
  const user = await machine({ "app/.claude/settings.json": json(hookWith("PostToolUse", "true", { if: condition })) });
  expect((await user.run("doctor")).stdout).toContain(`with "if": "${twin}"`);
});

test("a script that a document names too gets an exclusion, for that script alone", async () => {
  const user = await machine({
    "app/package.json": json({ scripts: { dev: "vite" } }),
    "app/AGENTS.md": "Run `npm run dev`.\n",
  });
  const [{ text }] = (await user.report("doctor")).remedies;
  const excluded = ["npm run dev", "npm run build", "uv run dev"].map((command) => new RegExp(text).test(command));
  expect(excluded).toEqual([true, false, false]);
});

test("a # in quotes hides no later command of a code block", async () => {
  const user = await machine({ "app/AGENTS.md": '```sh\ngit commit -m "fix #12" # note\ngit log\n```\n' });
  const { results } = await user.report("doctor");
  expect(results.map(({ command }) => command)).toEqual(['git commit -m "fix #12"', "git log"]);
});

test("a skipped file's error says what the value must be, and a document may end its lines with CR", async () => {
  const user = await machine({
    "app/.claude/settings.json": json({ cleanupPeriodDays: "30" }),
    "app/AGENTS.md": "# Work\r\rRun `git log` first.\r",
  });
  const { stdout } = await user.run("doctor");
  expect(stdout).toContain('"cleanupPeriodDays" must be a number');
  expect(stdout).toContain("git log (AGENTS.md:3)");
});

test.each([
  [
    "Cursor's script, named from its own folder",
    {
      "home/.cursor/hooks.json": json({
        hooks: { preToolUse: [{ command: "sh ./hooks/rtk-rewrite.sh", matcher: "Shell" }] },
      }),
      "home/.cursor/hooks/rtk-rewrite.sh": "#!/bin/sh\nexec rtk hook cursor\n",
    },
  ],
  [
    "Copilot's matcher `bash`",
    { "app/.github/hooks/rtk.json": json({ hooks: { preToolUse: [{ matcher: "bash", bash: "rtk hook copilot" }] } }) },
  ],
  [
    "a guarded hook of the project's beside one that works",
    {
      "app/.claude/settings.json": json(
        hookWith("PreToolUse", "command -v rtk > /dev/null && rtk hook claude || true"),
      ),
    },
  ],
  ["a user of pi alone", { ...NO_CLAUDE, "home/.pi/agent/extensions/rtk.ts": "// rtk rewrite\n" }],
  [
    "a Starlark comprehension",
    {
      "home/.codex/rules/a.rules":
        '[prefix_rule(pattern = [name], decision = "forbidden") for name in ["shred", "mkfs"]]\n',
    },
  ],
  ["$ARGUMENTS in a slash command", { "app/.claude/commands/show.md": "Run `cat $ARGUMENTS` and explain it.\n" }],
  ["a script that the project does not have", { "app/package.json": "{}", "app/AGENTS.md": "Run `pnpm lint`.\n" }],
  ["a command in a sentence that forbids it", { "app/AGENTS.md": "Never run `biome check .` here.\n" }],
  [
    "a call that the user's own rule allows",
    { ...rulesFile({ allow: ["Bash(git *)"] }), "app/AGENTS.md": "Run `git push`.\n" },
  ],
  [
    "`manual`, which is Claude Code's other name for its default mode",
    { "home/.claude/settings.json": json({ ...HOOK, permissions: { defaultMode: "manual" } }) },
  ],
  [
    "a mode that Claude Code knows",
    { "home/.claude/settings.json": json({ ...HOOK, permissions: { defaultMode: "plan" } }) },
  ],
])("%s is no error", async (_, files) => {
  expect((await findingsOf(files)).filter((one) => one.startsWith("error"))).toEqual([]);
});

test("an example in a document gets no exclusion for the whole machine", async () => {
  const user = await machine({ "app/AGENTS.md": "Run `yadm status` first.\n" });
  const { findings, remedies } = await user.report("doctor");
  expect(findings.map(({ cause }) => cause)).toContain("yadm");
  expect(remedies.filter(({ kind }) => kind === "exclude")).toEqual([]);
});

test("under rtk:posthook, check does not call an unrewritten command's output untouched", async () => {
  const user = await machine(
    { "home/.config/rtk/pipeline.toml": '[pipeline]\nname = "mine"\nextends = ["rtk:posthook"]\n' },
    { rtk: "1.1.0" },
  );
  expect((await user.run("check", "--here", "sort a")).stdout).toMatch(/output +not known: your pipeline/);
});

test("the guide names the worst fault of each of the project's own tools, false successes first", async () => {
  const guideOf = async (files) => (await (await machine(files, { rtk: "1.1.0" })).run("handbook", "--guide")).stdout;
  const web = await guideOf({
    "app/package.json": json({ scripts: { lint: "biome check" } }),
    "app/pnpm-lock.yaml": "",
  });
  expect(web).toMatch(/pnpm (run )?lint[\s\S]*git log/);
  expect(web).not.toMatch(/pytest|golangci/);
  expect(await guideOf({ "app/go.mod": "module a\n", "app/.golangci.yml": "" })).toMatch(/golangci-lint[\s\S]*git log/);
});

test("an entry of a plain list that RTK leaves alone in every form is false", async () => {
  const list = "## RTK\n\nThe hook rewrites these:\n\n- `git`\n- `vue-tsc`\n- `rubocop`\n";
  const { claims } = await (await machine({ "app/AGENTS.md": list }, { rtk: "1.1.0" })).report("handbook", ".");
  expect(claims.map(({ verdict }) => verdict)).toEqual(["holds", "contradicted", "holds"]);
});
