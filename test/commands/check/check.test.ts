import { readFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import stringWidth from "string-width";
import { expect, onTestFinished, test, vi } from "vitest";
import { CONFIG_FOLDER } from "../../../src/rtk/here.js";
import { quote } from "../../../src/shell/edit.js";
import { BIN, cli, folder } from "../../support/index.js";

const check = (args, options) => cli(["check", "--rtk", "0.50.0", ...args], options);
const HEREDOC = `cat <<END\n${"a line of text\n".repeat(35_000)}END`;

test.each([
  [[""], "", "the command is empty"],
  [["echo 'a"], "", "not valid bash: a single quote is never closed"],
  [["-la x"], "", "RTK has no rule for -la"],
  [["--", "--version"], "", "RTK has no rule for --version"],
  [["git", "commit", "-m", "a b"], "", "rtk git commit -m 'a b'"],
  [["-"], "\ufeffls\r\nls\r\n", "rtk ls⏎rtk ls\n"],
  [["-"], HEREDOC, "there is a heredoc, so RTK rewrites nothing in this command"],
])("check %j gives a short, sensible answer", async (args, input, expected) => {
  const { exitCode, stdout } = await check(args, { input });
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining(expected)]);
  expect(stdout.length).toBeLessThan(2000);
});

test("a broken rewrite is exit 1, and the JSON has one result", async () => {
  const { exitCode, stdout } = await check(["--json", "npm run lint"]);
  expect([exitCode, JSON.parse(stdout).results]).toMatchObject([
    1,
    [{ source: null, findings: [{ kind: "broken-rewrite" }] }],
  ]);
});

test("wide and control characters do not shift the underline", async () => {
  const [, , source, underline] = (await check(["ls 日本😀\t'\x1b' $(x)"])).stdout.split("\n");
  expect(source).toContain("\\t'\\x1b'");
  expect(underline.indexOf("^^^^ ")).toBe(stringWidth(source.slice(0, source.indexOf("$(x)"))));
});

test("releases stand side by side", async () => {
  const { stdout } = await check(["--rtk", "1.1.0", "bash -c 'ls'"]);
  expect(stdout).toMatch(/0\.50\.0 +unchanged\n.*inside the script.*\n +1\.1\.0 +bash -c 'rtk ls'/);
});

test("the config in the user's home is not used, and is mentioned where it would matter", async () => {
  const HOME = folder({ [`${CONFIG_FOLDER}/config.toml`]: '[hooks]\nexclude_commands = ["ls"]' });
  const env = { HOME, XDG_CONFIG_HOME: "" };
  expect((await check(["ls"], { env })).stdout).toMatch(
    /RTK's answer +rtk ls[\s\S]*config.toml\) is not in use here; with it this command is unchanged. Add --here/,
  );
  expect((await check(["git status"], { env })).stdout).not.toContain("--here");
});

/** `check` in a real pseudo-terminal, which util-linux's `script` provides. */
async function openPrompt(env = {}) {
  const cwd = folder();
  const command = `stty cols 60; exec ${[process.execPath, BIN, "check", "--rtk", "0.50.0"].map(quote).join(" ")}`;
  const child = execa("script", ["-qefc", command, "/dev/null"], {
    cwd,
    reject: false,
    env: { TERM: "xterm", FORCE_COLOR: undefined, NO_COLOR: "", ...env },
  });
  onTestFinished(() => child.kill());
  let screen = "";
  child.stdout.setEncoding("utf8").on("data", (part) => {
    screen += part;
  });
  const type = async (keys, until = /rtk> $/) => {
    if (keys) screen = "";
    child.stdin.write(keys);
    await vi.waitFor(() => expect(stripVTControlCharacters(screen.slice(-5000))).toMatch(until), {
      timeout: 40_000,
      interval: 10,
    });
    return screen.slice(-5000);
  };
  await type("");
  return { child, cwd, type };
}

const answered = (pattern) => new RegExp(`${pattern}[\\s\\S]*rtk> $`);

test("the prompt edits, recalls, continues, takes a paste whole, switches release and saves", async () => {
  const { child, cwd, type } = await openPrompt({ NO_COLOR: "1" });
  await type("it status\x01g\r", answered("RTK's answer +rtk git status"));
  await type("\x1b[A -s\r", answered("RTK's answer +rtk git status -s"));
  await type("for a in b; do\r", /\.\.\.> $/);
  await type("ls\r", /\.\.\.> $/);
  await type("done\r", answered("a loop in a multi-line block"));
  await type("\x1b[200~ls\r", /\.\.\.> $/);
  await type("du\r\x1b[201~", /\.\.\.> $/);
  await type("\r", answered("RTK's answer +rtk ls⏎rtk du"));
  await type("ls\rdf\r", answered("RTK's answer +rtk ls⏎rtk df"));
  await type(":rtk 0.45.0\r", answered("RTK 0.45.0"));
  await type("nice ls\r", answered("RTK's answer +unchanged"));
  await type(":save kept.sh\r", answered("Saved to kept.sh"));
  expect(readFileSync(join(cwd, "kept.sh"), "utf8")).toBe("### nice ls\nnice ls\n#> unchanged\n");
  await type(":help\r", answered(":save FILE"));
  const screen = await type(`ls ${"a".repeat(40)} && echo ${"b".repeat(40)} $(x)\r`, answered("RTK's answer"));
  const report = / 1 \| [\s\S]*/.exec(stripVTControlCharacters(screen))[0].split("\r\n");
  expect([screen.includes("\x1b[33m"), report.filter((line) => stringWidth(line) > 60)]).toEqual([false, []]);
  child.stdin.write(":quit\r");
  expect((await child).exitCode).toBe(0);
});

test("of the keys, only Ctrl-D on an empty line ends the prompt", async () => {
  const { child, type } = await openPrompt();
  await type("\r");
  await type("echo 'open\r", /\.\.\.> $/);
  await type("\x03", answered("\\^C"));
  await type("echo 'open\r", /\.\.\.> $/);
  await type("\x04", answered("not valid bash"));
  await type("fi\r", answered("not valid bash"));
  await type("--help\r", answered("no rule for --help"));
  await type(":rtk /none\r", answered("no such file"));
  expect(
    await type(`\x1b[200~${HEREDOC.replaceAll("\n", "\r")}\x1b[201~\r`, answered("RTK's answer +unchanged")),
  ).toContain("\x1b[33m");
  await type("ls\r", answered("RTK's answer +rtk ls"));
  child.stdin.write("\x04");
  expect((await child).exitCode).toBe(0);
});
