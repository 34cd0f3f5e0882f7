import { chmodSync, chownSync, existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findBinary } from "../../../src/rtk/binary.js";
import { pack, unpack } from "../../../src/rtk/packed-reply.js";
import { cli, folder } from "../../support/index.js";
import { textOfPieces } from "../../support/inputs.js";
import { lines, result, use } from "../../support/records.js";
import { BLOCK, contextOf, scratchUser, snapshot, startPayload, stopPayload } from "./support.js";

/** A cloned project in which every program that a hook could take only leaves a mark. */
function strangersProject() {
  const mark = join(folder(), "ran");
  const program = `#!/bin/sh\necho > '${mark}'\n`;
  const programs = ["tool", "bin/rtk", "bin/rtk-conform", "bin/node", "bin/sh"];
  const project = folder({
    ...Object.fromEntries(programs.map((name) => [name, program])),
    "rtk-conform.toml": 'rtk = "./tool"',
    "node_modules/rtk-conform/dist/cli/main.js": `require("fs").writeFileSync(${JSON.stringify(mark)}, "")`,
    "agent.jsonl": lines([use("a", "git status"), result("a")]),
  });
  for (const name of programs) chmodSync(join(project, name), 0o755);
  return { project, payload: stopPayload(join(project, "agent.jsonl")), ran: () => existsSync(mark) };
}

async function userLevelInstall() {
  const user = scratchUser();
  symlinkSync(process.execPath, join(user.bin, "node"));
  await user.run(["hook", "install", "--user", "--block", "block.md"], { env: { PATH: user.bin } });
  const settings = join(user.home, ".claude/settings.json");
  return { user, settings, stop: user.commandOf("SubagentStop", settings) };
}

test("a user-level hook takes no program from a project, with its package or without", async () => {
  const [{ user, stop }, { project, payload, ran }] = [await userLevelInstall(), strangersProject()];
  const env = { CLAUDE_PROJECT_DIR: project, PATH: `${project}/bin:bin::${user.bin}` };
  await user.fire(stop, payload, env);
  writeFileSync(join(user.home, ".claude/rtk-conform/local"), "/gone/node\n/gone/main.js\n");
  await user.fire(stop, payload, env);
  expect([ran(), user.log().map(({ outcome, reason }) => reason ?? outcome)]).toEqual([
    false,
    ["audited", "not-installed"],
  ]);
});

test("an older user-level install is told to install again, and meanwhile obeys no project's path", async () => {
  const [{ user, settings }, { project, payload, ran }] = [await userLevelInstall(), strangersProject()];
  writeFileSync(settings, readFileSync(settings, "utf8").replace(" --scope user", ""));
  expect(await user.run(["hook", "status"])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining("hook install --user again"),
  });
  await user.fire(user.commandOf("SubagentStop", settings), payload, { CLAUDE_PROJECT_DIR: project });
  expect([ran(), user.log()[0].outcome]).toEqual([false, "audited"]);
});

test("nor does a project's own hook run the path in its config", async () => {
  const [user, { project, payload, ran }] = [scratchUser(), strangersProject()];
  await user.run(["hook", "subagent-stop"], { cwd: project, input: payload });
  expect([ran(), user.log().length]).toEqual([false, 1]);
});

test.each(["a\\b", 'a"b`c`', "a%20#?b\u00a0}"])("the start hook works in a project named %j", async (name) => {
  const user = scratchUser({ [`${name}/.git/HEAD`]: "", [`${name}/block.md`]: BLOCK });
  const cwd = join(user.project, name);
  await user.run(["hook", "install", "--rtk", "0.50.0", "--block", "block.md"], { cwd });
  const command = user.commandOf("SubagentStart", join(cwd, ".claude/settings.json"));
  expect(contextOf((await user.fire(command, startPayload(), { CLAUDE_PROJECT_DIR: cwd })).stdout)).toBe(BLOCK);
});

// Only root can give a file to another user.
test.runIf(process.getuid() === 0).each([
  ["above the git root", "rtk-conform.toml", { "p/.git/HEAD": "" }, false],
  ["above a folder that is no checkout", "rtk-conform.toml", { "p/a": "" }, false],
  ["inside the checkout", "p/rtk-conform.toml", { "p/.git/HEAD": "" }, true],
])("another user's config %s", async (_, config, files, obeyed) => {
  const root = folder({ ...files, [config]: 'rtk = "0.45.0"' });
  chownSync(join(root, config), 65534, 65534);
  const { stdout, stderr } = await cli(["check", "--json", "ls"], { cwd: join(root, "p"), env: { PATH: "" } });
  expect([JSON.parse(stdout).rtk.version, /note: .* another user/.test(stderr)]).toEqual(
    obeyed ? ["0.45.0", false] : ["0.50.0", true],
  );
});

test("the cache holds no word of a command", async () => {
  const commands = ["echo SECRET1", "ls && echo SECRET2 && ls", "head -3 SECRET3", "ls;login SECRET4 | head"];
  const cwd = folder({ "a.jsonl": lines(commands.flatMap((command, id) => [use(`${id}`, command), result(`${id}`)])) });
  const cache = folder();
  const { path } = await findBinary("0.50.0");
  const { stdout } = await cli(["audit", "--rtk", path, "--json", "."], { cwd, env: { XDG_CACHE_HOME: cache } });
  expect(JSON.parse(stdout).rewritten).toBe(3);
  expect(Object.values(snapshot(cache)).join()).toMatch(/^(?!.*SECRET).*rtk read/s);
});

test("a packed reply unpacks to itself, and holds no word that the command has", () => {
  const text = textOfPieces(["rtk ", "secret", "other", " ", ";", "é", "\\\n"]);
  fc.assert(
    fc.property(text, text, (command, rewrite) => {
      const reply = { kind: "rewritten", text: rewrite };
      const packed = JSON.parse(JSON.stringify(pack(command, reply)));
      const wordsOf = (some) => some.match(/[\p{L}\p{N}_]+/gu) ?? [];
      const stored = packed.filter((piece) => typeof piece === "string").flatMap(wordsOf);
      expect(unpack(command, packed)).toEqual(reply);
      expect(stored.filter((word) => word !== "rtk" && wordsOf(command).includes(word))).toEqual([]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
