import { chmodSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { checkProject } from "../../../src/checks/run.js";
import { openSession } from "../../../src/cli/open-session.js";
import { hookLine } from "../../../src/commands/doctor/hook-lines.js";
import { observeSetUp } from "../../../src/observe/set-up/index.js";
import { findBinary } from "../../../src/rtk/binary.js";
import { openRtk } from "../../../src/rtk/open.js";
import { loadSettings } from "../../../src/subjects/config/load-settings.js";
import { cli, folder } from "../../support/index.js";

const UNSET = ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "RTK_CONFIG_DIR", "RTK_DISABLED"];

export const hookOf = (command, matcher = "Bash", more = {}) => ({
  hooks: { PreToolUse: [{ matcher, hooks: [{ type: "command", command, ...more }] }] },
});

/**
 * Moves this process into a made-up machine: a home in `home`, a git repository in `app`, and the release `rtk` on PATH.
 * An object is written as JSON, `<root>` stands for the machine's folder, and a text that starts with `#!` is executable.
 * `links` are further paths of that release.
 */
export async function enterMachine(files, { rtk = "0.50.0", at = "app", env = {}, links = ["bin/rtk"] } = {}) {
  const [{ path: binary }, before] = [await findBinary(rtk), process.cwd()];
  const root = realpathSync(folder({ "app/.git/HEAD": "", "home/.keep": "" }));
  const place = (name) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    return join(root, name);
  };
  for (const [name, content] of Object.entries(files)) {
    const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
    writeFileSync(place(name), text.replaceAll("<root>", root));
    if (text.startsWith("#!")) chmodSync(join(root, name), 0o755);
  }
  for (const link of links) symlinkSync(binary, place(link));
  const variables = { ...Object.fromEntries(UNSET.map((name) => [name, ""])), HOME: "<root>/home", PATH: "<root>/bin" };
  for (const [name, value] of Object.entries({ ...variables, ...env })) vi.stubEnv(name, value.replace("<root>", root));
  process.chdir(dirname(place(`${at}/a`)));
  onTestFinished(() => {
    process.chdir(before);
    vi.unstubAllEnvs();
  });
  return {
    root,
    run: (...args) => cli(args, { cwd: process.cwd() }),
    async open(options) {
      const opened = await openRtk({ rtk, here: true, ...options });
      onTestFinished(opened.close);
      return opened;
    },
    /** What `doctor` learns of the set-up. */
    async examine(flags = {}) {
      const [log, session] = [
        [],
        openSession({ args: [], flags, settings: await loadSettings(), distrustsProject: true }),
      ];
      onTestFinished(session.close);
      const { rtks, installed } = await observeSetUp({ ...session, flags, log });
      const findings = checkProject({ rtk: rtks[0], settings: session.settings, log, installed }, "doctor");
      const [problems, lines] = [
        findings.map((one) => ({ ...one, source: one.subject.file })),
        installed.agents.map(hookLine),
      ];
      const causes = [...new Set(problems.map(({ severity, cause }) => `${severity} ${cause}`))];
      return { rtks, lines, problems, causes, notChecked: log.filter((one) => "what" in one) };
    },
  };
}
