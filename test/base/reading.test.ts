import { chmodSync, readFileSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { sha256 } from "../../src/base/digest.js";
import { findCopies } from "../../src/handbook/read/find-copies.js";
import { readCorpus } from "../../src/subjects/commands/read.js";
import { BIN, cli, folder } from "../support/index.js";
import { lines, use } from "../support/records.js";

const LINE = "Automatic RTK: a call with a heredoc is never rewritten.\n";
const read = async (name, content) => (await readCorpus([join(folder({ [name]: content }), name)])).inputs;

/** A Zstandard frame with one block that is stored as it is. */
function zstdFrame(text) {
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, 0x58, 0, 0, 0]);
  header.writeUIntLE((Buffer.byteLength(text) << 3) | 1, 6, 3);
  return Buffer.concat([header, Buffer.from(text)]);
}

test("a folder's dot folders, capitals and compressed files are read, and .git and node_modules are not", async () => {
  const at = folder({
    ".claude/projects/p/a.jsonl": lines([use("a", "ls hidden")]),
    "B.SH": "### b\nls capital",
    "c.jsonl.zst": zstdFrame(lines([use("c", "ls compressed")])),
    ".git/a.sh": "### a\nls git",
    "node_modules/a.sh": "### a\nls modules",
  });
  symlinkSync(".", join(at, "loop"));
  const commands = async (arg) => (await readCorpus([arg])).inputs.map(({ command }) => command);
  expect(await commands(at)).toEqual(["ls hidden", "ls capital", "ls compressed"]);
  expect(await commands(join(at, "**/*.jsonl"))).toEqual(["ls hidden"]);
  expect(JSON.parse((await cli(["audit", "--rtk", "0.50.0", "--json", at])).stdout).calls).toBe(2);
});

test("a compressed file that is cut short is an error", async () => {
  await expect(read("a.jsonl.zst", zstdFrame(lines([use("a", "ls")])).subarray(0, 30))).rejects.toThrow("a.jsonl.zst");
});

test("a subfolder that cannot be read is named", async () => {
  const cwd = folder({ "a.sh": "### a\nls", "closed/b.sh": "### b\npwd" });
  chmodSync(join(cwd, "closed"), 0);
  // Root may read any folder, unless it gives that right up.
  const drop = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : ["env"];
  const run = await execa(drop[0], [...drop.slice(1), process.execPath, BIN, "test", "."], { cwd, reject: false });
  chmodSync(join(cwd, "closed"), 0o700);
  expect(run).toMatchObject({ exitCode: 2, stderr: "rtk-conform: closed: permission denied" });
});

test("init and handbook find the same documents and checksums, and none that git ignores", async () => {
  const documents = [".claude/agents/a.md", ".windsurfrules", "B.MD", "vendor/c.rst"];
  const cwd = folder({
    ...Object.fromEntries([...documents, "out/d.md", "node_modules/e.md"].map((name) => [name, LINE])),
    ".gitignore": "out/\n",
    SHA256SUMS: `SHA256 (B.MD) = ${sha256(LINE)}\n`,
  });
  await execa("git", ["init", "-q"], { cwd });
  const run = async (...args) => JSON.parse((await cli([...args, "--rtk", "0.50.0", "--json"], { cwd })).stdout);
  expect((await run("handbook", ".")).files.map(({ path }) => path)).toEqual(documents);
  expect((await run("init")).handbooks).toEqual(documents);
  expect(readFileSync(join(cwd, "rtk-conform.toml"), "utf8")).toContain('path = "B.MD"\nchecksums = "SHA256SUMS"');
});

test.each([
  "Automatic `RTK`:",
  "`Automatic RTK`:",
  "`Automatic RTK:`",
  "**Automatic `RTK`:**",
  "Automatic **RTK**:",
  "Automatic [RTK](https://example.invalid/a_b):",
  "Automatic [`RTK`][rtk]:",
  "[Automatic RTK](a.md):",
  "[Automatic RTK:](a.md)",
  'Automatic <a href="a.html"><code>RTK</code></a>:',
])("the label %j is found", (label) => {
  const copies = findCopies(`- ${label} a call with a \`heredoc\` is never rewritten.\n`);
  expect(copies.map(({ body }) => body.text)).toEqual(["a call with a `heredoc` is never rewritten."]);
});

test.each([
  ["### a\nls\n  #> unchanged", "ls", { kind: "unchanged" }, 0],
  ["### a\nls\n\t#> known a: b\n#> unchanged", "ls", { kind: "unchanged" }, 1],
  ["### a\nls\n#> unchanged\n #> known a: b", "ls", { kind: "unchanged" }, 1],
  ["### a\nls\n #> rewritten\nrtk ls", "ls", { kind: "rewritten", text: "rtk ls" }, 0],
  ["### a\ncat <<E\n #> denied\nE\n#> unchanged", "cat <<E\n #> denied\nE", { kind: "unchanged" }, 0],
  ["### a\nR <<E\n  #> [1] 3\nE", "R <<E\n  #> [1] 3\nE", null, 0],
])("an indented #> in %j", async (text, command, expected, known) => {
  const [input] = await read("a.sh", text);
  expect([input.command, input.case.expected, input.case.known.length]).toEqual([command, expected, known]);
});

test.each([
  ["commands.txt", "ls a\n\n# a note\n[ -f x ] && ls\n", "list", ["ls a", "[ -f x ] && ls"]],
  ["commands", '[ "$a" ] && ls\r\n{ ls; }\r\n', "list", ['[ "$a" ] && ls', "{ ls; }"]],
  ["a.json", '[\n "ls a",\n "a\\nb"\n]', "list", ["ls a", "a\nb"]],
  [".bash_history", "ls a\n### note\nls \\\n b\n", "history", ["ls a", "ls \\\n b"]],
  [".bash_history", Buffer.from("ls \xe9\nls a\n", "latin1"), "history", ["ls a"]],
  ["saved", "old\n#1700000000\nls a\n#1700000001\nif a\nthen b; fi\n", "history", ["old", "ls a", "if a\nthen b; fi"]],
  ["saved", ": 1700000000:0;ls a\n: 1700000001:12;ls \\\\\n b\\\nc\n", "history", ["ls a", "ls \\\n b\nc"]],
  [".zsh_history", Buffer.from(": 1:0;ls \xe2\x83\xa6\x83\xb2\n", "latin1"), "history", ["ls →"]],
])("%s is read (%#)", async (name, content, origin, commands) => {
  expect((await read(name, content)).map((input) => [input.origin, input.command])).toEqual(
    commands.map((command) => [origin, command]),
  );
});

test("a shell's history never enters the lock, and a list does", async () => {
  const cwd = folder({ ".zsh_history": ": 1:0;ls SECRET\n", "commands.txt": "ls listed\n" });
  await cli(["gate", "--rtk", "0.50.0", "--update", ".zsh_history", "commands.txt", "-"], { cwd, input: "ls SECRET2" });
  expect(readFileSync(join(cwd, "rtk-conform.lock.json"), "utf8")).toMatch(/^(?!.*SECRET).*ls listed/s);
});

test.each([
  [["handbook", "big"], "16 MiB"],
  [["gate", "--lock", "big"], "256 MiB"],
  [["check", "ls", "--rtk-config", "big"], "4 MiB"],
  [["check", "ls", "--rtk-config", "/dev/zero"], "4 MiB"],
  [["check", "-"], "1 MiB"],
  [["test", "big"], "64 MiB"],
])("%j refuses 700 MB, and names the limit", async (args, limit) => {
  const cwd = folder({ big: "" });
  truncateSync(join(cwd, "big"), 700e6);
  const options = { cwd, input: undefined, inputFile: join(cwd, "big") };
  expect(await cli([...args, "--rtk", "0.50.0"], options)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(limit),
  });
});
