import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { sha256 } from "../../../src/base/digest.js";
import { runRound } from "../../../src/hosts/subagents/claude-round.js";
import { underTest } from "../../../src/hosts/subagents/delivery.js";
import { groupFor } from "../../../src/hosts/subagents/hook-settings.js";
import { shellWord } from "../../../src/hosts/subagents/shell-command.js";
import { BIN, folder, release } from "../../support/index.js";
import { BLOCK, scratchUser } from "./support.js";

const claude = process.env.TEST_CLAUDE_CODE;

function script(name, text) {
  const path = join(folder({ [name]: `#!/bin/bash\n${text}\n` }), name);
  chmodSync(path, 0o755);
  return path;
}

/** Real Claude Code, for a user whose settings hold `command` as a SubagentStart hook. */
function claudeWithUserHook(command, { guarded }) {
  const settings = JSON.stringify({ hooks: { SubagentStart: [groupFor(command)] } });
  const dropGuard =
    'args=(); while (($#)); do if [[ $1 == --setting-sources ]]; then shift; else args+=("$1"); fi; shift; done; set -- "${args[@]}"';
  return script(
    "claude",
    `mkdir -p "$CLAUDE_CONFIG_DIR"; echo ${shellWord(settings)} > "$CLAUDE_CONFIG_DIR/settings.json"\n${guarded ? "" : dropGuard}\nexec ${shellWord(claude)} "$@"`,
  );
}

async function installedUser() {
  const user = scratchUser();
  expect(await user.install()).toMatchObject({ exitCode: 0 });
  return user;
}

describe("with real Claude Code, which .ci/real-agents installs", () => {
  beforeAll(() => expect(Object.keys(networkInterfaces()), "only loopback may be reachable").toEqual(["lo"]));

  test("a receipt whose write stops half-way is exit 2, and keeps its old bytes", async () => {
    const user = await installedUser();
    const [receipt, runs] = [join(user.project, "probe.json"), join(user.home, "runs")];
    writeFileSync(receipt, "old");
    // After the last of its three runs, the probe may write no more than 100 bytes to a file.
    const limit = `echo >> ${runs}; (($(wc -l < ${runs}) < 3)) || prlimit --pid $PPID --fsize=100`;
    const wrapped = script("claude", `${shellWord(claude)} "$@"\n${limit}`);
    const { exitCode, stderr } = await user.run(["hook", "probe", "--claude", wrapped, "--receipt", receipt]);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(/probe.json.*nothing was changed/)]);
    expect(readFileSync(receipt, "utf8")).toBe("old");
  });

  test("the probe proves that the installed block arrives, and a user's hook does not fire in it", async () => {
    const user = await installedUser();
    const fired = join(user.home, "fired");
    const wrapped = claudeWithUserHook(`touch ${fired}`, { guarded: true });
    const { exitCode, stdout } = await user.run(["hook", "probe", "--claude", wrapped, "--receipt", "probe.json"]);
    expect([exitCode, stdout.match(/^ok: /gm)?.length]).toEqual([0, 3]);
    expect(JSON.parse(readFileSync(join(user.project, "probe.json"), "utf8"))).toEqual({
      schema: 1,
      passed: true,
      claudeCode: expect.stringMatching(/^2\./),
      block: { sha256: sha256(BLOCK), bytes: Buffer.byteLength(BLOCK) },
      runs: [
        { name: "with-hook", passed: true, subagent: true, parent: false, logged: "delivered" },
        { name: "without-hook", passed: true, subagent: false, parent: false, logged: null },
        { name: "blind", passed: true, subagent: false, parent: false, logged: "skipped: blind" },
      ],
    });
    expect([existsSync(fired), user.log()]).toEqual([false, []]);
  });

  test("with the guard removed a user's hook fires, but ours is switched off and cannot start a probe", async () => {
    const user = await installedUser();
    const nested = join(user.home, "nested");
    const planted = [
      `(unset RTK_CONFORM_HOOKS; node ${shellWord(BIN)} hook probe --claude /bin/false 2> ${nested})`,
      `export CLAUDE_PROJECT_DIR=${shellWord(user.project)} XDG_STATE_HOME=${user.home}/state`,
      user.commandOf("SubagentStart"),
    ];
    const { exitCode } = await user.run([
      "hook",
      "probe",
      "--claude",
      claudeWithUserHook(planted.join("; "), { guarded: false }),
    ]);
    expect(exitCode).toBe(0);
    expect(readFileSync(nested, "utf8")).toContain("a probe does not start inside a probe");
    expect(user.log().map(({ reason }) => reason)).toEqual(["off", "off", "off"]);
  });

  test("the probe fails on a hook that prints plain text, which Claude Code drops", async () => {
    const user = await installedUser();
    writeFileSync(join(user.project, ".claude/rtk-conform/run.sh"), 'cat "$3"');
    const flags = ["--claude", claude, "--settings", ".claude/settings.json", "--json"];
    const { exitCode, stdout } = await user.run(["hook", "probe", ...flags]);
    expect([exitCode, JSON.parse(stdout).runs.map(({ passed }) => passed)]).toEqual([1, [false, true, false]]);
    expect(JSON.parse(stdout).runs[0].subagent).toBe(false);
  });

  test("the probe tries a block that is not installed, and tells why it does not arrive", async () => {
    const { exitCode, stdout } = await scratchUser().run([
      "hook",
      "probe",
      "--claude",
      claude,
      "--block",
      "block.md",
      "--max-bytes",
      "10",
    ]);
    expect([exitCode, stdout]).toEqual([1, expect.stringContaining("failed: block-too-large")]);
  });

  test("a whole round: RTK rewrites the subagent's call, the stop hook logs it, and the parent gets the report", async () => {
    const [user, rtk] = [await installedUser(), await release("0.50.0")];
    // Real RTK is only the hook. The rewritten command reaches this stand-in.
    vi.stubEnv("PATH", `${join(script("rtk", 'echo "stand-in got: $*"'), "..")}:${process.env.PATH}`);
    onTestFinished(() => vi.unstubAllEnvs());
    const ours = (event) => [
      groupFor(
        `export XDG_CACHE_HOME=${shellWord(process.env.XDG_CACHE_HOME)}; ${underTest(user.commandOf(event), user.project)}`,
      ),
    ];
    const { parent, subagent, log } = await runRound({
      claude,
      agentType: "worker",
      turns: [{ tool: "Bash", input: { command: "git status" } }, "The report of the subagent."],
      settings: {
        permissions: { allow: ["Bash(rtk git status)"] },
        hooks: {
          PreToolUse: [groupFor(`RTK_TELEMETRY_DISABLED=1 ${shellWord(rtk.path)} hook claude`, "Bash")],
          SubagentStart: ours("SubagentStart"),
          SubagentStop: ours("SubagentStop"),
        },
      },
    });
    expect(subagent.map(({ turn }) => turn)).toEqual([0, 1]);
    expect(subagent[0].text).toContain(BLOCK.trim());
    expect(subagent[1].text).toContain("stand-in got: git status");
    expect(log).toMatchObject([
      { agent_type: "worker", outcome: "delivered" },
      {
        agent_id: log[0].agent_id,
        outcome: "audited",
        counts: { calls: 1, rewritten: 1, missed: 0, broken: 0, unknown: 0 },
      },
    ]);
    expect(parent.at(-1).text).toContain("The report of the subagent.");
  });
});
