import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../../src/base/digest.js";
import { PINNED } from "../../src/rtk/releases.js";
import { LINE, PIPES, PIPES_ON_045, snapshot, textsWith } from "../handbook/support.js";
import { folder, plantFault } from "../support/index.js";
import { handbook } from "./handbook.support.js";

test("with no files, standard output is the line alone, and --json adds its claims", async () => {
  const cwd = folder();
  const { stdout, stderr } = await handbook(cwd, "--rtk 0.50.0");
  const { line, claims, rtk } = JSON.parse((await handbook(cwd, "--rtk 0.50.0 --json")).stdout);
  expect([stdout, rtk.version]).toEqual([line, "0.50.0"]);
  expect(stderr).toContain("RTK 0.50.0");
  expect(new Set(claims.map(({ verdict }) => verdict))).toEqual(new Set(["holds"]));
});

test("the config file's files, label and checksums are used from a folder below", async () => {
  const line = LINE.replace("Automatic RTK:", "Hook:");
  const root = folder({
    "rtk-conform.toml":
      'rtk = "0.45.0"\n[handbook]\nlabel = "Hook:"\nfiles = ["a.md", { path = "sub/b.md", checksums = "SUMS" }]\n',
    "a.md": line,
    "sub/b.md": line,
    SUMS: `${sha256(line)}  sub/b.md\n`,
  });
  const mended = line.replace(PIPES, PIPES_ON_045);
  expect((await handbook(join(root, "sub"), "b.md --write")).exitCode).toBe(0);
  expect(snapshot(root)).toMatchObject({ "a.md": line, "sub/b.md": mended, SUMS: `${sha256(mended)}  sub/b.md\n` });
  const { exitCode, stdout } = await handbook(join(root, "sub"), "--format markdown --verbose");
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/vacuous.*gh as a producer is not rewritten/);
  expect((await handbook(root, "--print")).stdout).toMatch(/^Hook: a Bash call/);
});

test("a receipt is the same wherever it is made, and holds both surfaces' answers", async () => {
  const [one, other] = [
    folder({ "docs/a.md": LINE, "docs/c.md": Buffer.from("No liné.", "latin1") }),
    folder({ "docs/a.md": LINE }),
  ];
  await handbook(one, "docs --rtk 0.45.0 --receipt r.json");
  await handbook(one, `${join(other, "docs/a.md")} --rtk 0.45.0 --receipt ${join(other, "r.json")}`);
  const [text, again] = [one, other].map((root) => readFileSync(join(root, "r.json"), "utf8"));
  expect(again).toBe(text);
  const { rtk, files, claims, probes } = JSON.parse(text);
  expect([rtk.sha256, files[0].sha256]).toEqual([PINNED["0.45.0"], sha256(LINE)]);
  expect(textsWith(claims, "vacuous")).toHaveLength(1);
  expect(probes).toContainEqual({
    command: "git status $(pwd)",
    hook: { kind: "unchanged" },
    check: { kind: "rewritten", text: "rtk git status $(pwd)" },
  });
});

test("a binary that stops splitting lines is caught, and the line is mended for it", async () => {
  const rtk = await plantFault("0.50.0", '(command, ask) => (command.includes("\\n") ? null : ask(command))');
  const cwd = folder({ "a.md": LINE });
  expect((await handbook(cwd, `a.md --rtk ${rtk} --write`)).exitCode).toBe(0);
  expect(snapshot(cwd)["a.md"]).toContain("segment by segment. Multi-line blocks are never rewritten. A supported");
});

test.each([
  ["missing.md", "missing.md: no such file"],
  ["--write", "name the files"],
  ["a.md --checksums a.md", "no entry for any file given"],
  ["a.md --write --receipt a.md", "a.md: the receipt would overwrite"],
  ["a.md --write --receipt .", ".: not a regular file"],
  ["a.md --write --receipt no/r.json", "no/r.json: no such folder"],
])("handbook %s is exit 2 with one line, and changes nothing", async (words, message) => {
  const cwd = folder({ "a.md": LINE });
  const { exitCode, stdout, stderr } = await handbook(cwd, `${words} --rtk 0.45.0`);
  expect([exitCode, stdout, stderr.split("\n").length]).toEqual([2, "", 1]);
  expect(stderr).toContain(message);
  expect(snapshot(cwd)).toEqual({ "a.md": LINE });
});
