import { execFileSync } from "node:child_process";
import { chmodSync, linkSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { requireChecksum } from "../../src/base/checksums.js";
import { sha256 } from "../../src/base/digest.js";
import { SetupError } from "../../src/base/errors.js";
import { writeFiles } from "../../src/base/write-files.js";
import { severityOf } from "../../src/checks/statement-false/index.js";
import { checkedDocuments } from "../../src/commands/documents.js";
import { checkHandbook, planMending } from "../../src/observe/documents/index.js";
import { FORMATS } from "../../src/report/formats.js";
import { handbookReport } from "../../src/report/handbook.js";
import { loadSettings } from "../../src/subjects/config/load-settings.js";
import { folder, release } from "../support/index.js";
import { LINE, PIPES, PIPES_ON_045, snapshot } from "./support.js";

const MENDED = LINE.replace(PIPES, PIPES_ON_045);

/** A folder of files, and what `handbook` does with the `listed` ones. */
function project(contents, listed = Object.keys(contents).map((path) => ({ path }))) {
  const root = folder(contents);
  const at = (name) => name && join(root, name);
  const files = listed.map((file) => ({
    ...file,
    path: at(file.path),
    checksums: at(file.checksums),
    verbatimIn: at(file.verbatimIn),
  }));
  return {
    root,
    at,
    read: (name) => readFileSync(at(name), "utf8"),
    check: async (version) => checkHandbook(await release(version), files),
    write: async (version) => writeFiles((await planMending(await release(version), files)).changes),
  };
}

test("mode, symbolic links and hard links stay", async () => {
  const { at, read, write } = project({ "a.md": LINE, "b.md": LINE }, [
    { path: "link.md" },
    { path: "a.md" },
    { path: "b.md" },
  ]);
  chmodSync(at("a.md"), 0o751);
  symlinkSync("a.md", at("link.md"));
  linkSync(at("b.md"), at("hard.md"));
  await write("0.45.0");
  expect([read("a.md"), read("hard.md")]).toEqual([MENDED, MENDED]);
  expect([lstatSync(at("link.md")).isSymbolicLink(), statSync(at("a.md")).mode & 0o777]).toEqual([true, 0o751]);
});

test("a true line is not written at all, even to a read-only file", async () => {
  const { at, write } = project({ "a.md": LINE });
  chmodSync(at("a.md"), 0o444);
  const { ino } = statSync(at("a.md"));
  await write("1.1.0");
  expect(statSync(at("a.md")).ino).toBe(ino);
});

test("one file's budget shortens every copy alike", async () => {
  const maxBytes = Buffer.byteLength(MENDED) - 1;
  const { read, write, check } = project({ "a.md": LINE, "b.md": LINE }, [
    { path: "a.md" },
    { path: "b.md", maxBytes },
  ]);
  await write("0.45.0");
  expect(read("b.md").length).toBeLessThanOrEqual(maxBytes);
  expect(read("a.md")).toBe(read("b.md"));
  expect((await check("0.45.0")).statements.filter(severityOf)).toEqual([]);
});

test("a false line that cannot be mended within its budget is still a result", async () => {
  const line = "Automatic RTK: producers are rewritten.";
  const { check } = project({ "a.md": line }, [{ path: "a.md", maxBytes: line.length }]);
  expect(await check("0.45.0")).toMatchObject({
    statements: expect.arrayContaining([expect.objectContaining({ isBinding: true, cause: "handbook-wrong" })]),
    changes: [],
    refusal: expect.stringContaining("shortest true wording"),
  });
});

test.each([
  ["text", (digest) => `${digest}  ../a b.md\n`],
  ["binary, CRLF", (digest) => `${digest} *./../a b.md\r\n`],
  ["tagged", (digest) => `SHA256 (../a b.md) = ${digest}`],
])("a checksum entry in the %s form is updated in place", async (_, entry) => {
  const sums = (text) => `# sums\n${sha256("other")}  a b.md\n${entry(sha256(text))}`;
  const { at, read, write } = project({ "a b.md": LINE, "x/a b.md": "other", "x/SUMS": sums(LINE) }, [
    { path: "a b.md", checksums: "x/SUMS" },
  ]);
  await write("0.45.0");
  expect(read("x/SUMS")).toBe(sums(MENDED));
  expect(() => requireChecksum(at("x/SUMS"), at("a b.md"), MENDED)).not.toThrow();
});

test("a name that sha256sum escapes is found", async () => {
  const { root, at, write } = project({ "a\\b.md": LINE }, [{ path: "a\\b.md", checksums: "SUMS" }]);
  writeFileSync(at("SUMS"), execFileSync("sha256sum", ["a\\b.md"], { cwd: root }));
  await write("0.45.0");
  expect(readFileSync(at("SUMS"), "utf8")).toContain(sha256(MENDED));
});

const WIDE = `${MENDED}\n\n${"—".repeat(100)}`.padEnd(3360, "x");

test.each([
  ["no line", "Nothing here.", {}, /b\.md: no paragraph starts with "Automatic RTK:"/],
  ["an empty file", "", {}, /b\.md: no paragraph starts with/],
  [
    "a line with nothing to read",
    "\nAutomatic RTK: ask Ops.",
    {},
    /b\.md:2: nothing after "Automatic RTK:" could be read/,
  ],
  ["Latin-1", Buffer.from(`é ${LINE}`, "latin1"), {}, /b\.md: not UTF-8/],
  ["UTF-16", Buffer.from(LINE, "utf16le"), {}, /b\.md: not UTF-8/],
  ["a read-only file", LINE, { mode: 0o444 }, /b\.md: the file is read-only/],
  ["a budget that cannot be met", LINE, { maxBytes: 200 }, /b\.md: \d+ bytes with the shortest true wording/],
  ["3,360 characters in 3,560 bytes", WIDE, { maxBytes: 3500 }, /b\.md: 3560 bytes, 60 over its budget of 3500/],
  ["a wrong checksum", `${LINE}\n`, { checksums: "SUMS" }, /SUMS:1: the checksum of .*b\.md is already wrong/],
  ["no checksum", LINE, { checksums: "a.md" }, /a\.md: no entry for b\.md/],
])("%s is refused, and no file changes", async (_, content, { mode, ...demands }, message) => {
  const contents = { "a.md": LINE, "b.md": content, SUMS: `${sha256(LINE)}  b.md\n` };
  const { root, at, write } = project(contents, [{ path: "a.md" }, { path: "b.md", ...demands }]);
  if (mode) chmodSync(at("b.md"), mode);
  const before = snapshot(root);
  const error = await write("0.45.0").catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).toMatch(message);
  expect(snapshot(root)).toEqual(before);
});

test("each bullet of a block must stand in the handbook, however that is wrapped", async () => {
  const contents = { "a.md": `Be\r\nbrief.\n\n${LINE}\n`, "b.md": `RULES\n- Be brief.\n- ${LINE}\n- Be\n  bold.\n` };
  const { check } = project(contents, [{ path: "a.md" }, { path: "b.md", verbatimIn: "a.md" }]);
  expect(await check("0.50.0")).toMatchObject({ strayBullets: [{ line: 4, text: "Be bold." }] });
});

test("other versions are listed if they are RTK's and near the line", async () => {
  const text = `${LINE}\n\nFrom RTK v0.49.0 and rtk 0.50, on Node 20.1.0.\nChecked against 0.45.0.${"\n".repeat(20)}RTK 0.45.0`;
  const { otherVersions } = await project({ "a.md": text }).check("0.50.0");
  expect(otherVersions).toMatchObject([
    { line: 3, text: "RTK v0.49.0" },
    { line: 4, text: "0.45.0" },
  ]);
});

test("what the line leaves out is listed, and what it says is not", async () => {
  const leftOut = async (version) =>
    (await project({ "a.md": LINE }).check(version)).omissions.map(({ text }) => text).join("\n");
  expect(await leftOut("1.1.0")).toContain("a command inside bash -c is rewritten");
  expect(await leftOut("0.50.0")).toContain("|| chains are rewritten segment by segment");
  expect(await leftOut("0.50.0")).not.toMatch(/bash -c|&&|heredoc|head|grep/);
});

test("a user's text stays text in the reports", async () => {
  const report = await project({ "\x1b[1m<b>.md": `${LINE} Ring \x07\x1b[2J ##[error].` }).check("0.45.0");
  const rtk = await release("0.45.0");
  const shown = handbookReport(await checkedDocuments(report, rtk, await loadSettings(folder())), rtk, "mend");
  for (const render of [FORMATS.text, FORMATS.markdown]) {
    const text = (await render(shown, { verbose: true, colored: false, width: Infinity })).join("");
    expect(text).toContain("\\x1b[2J");
    expect(text).not.toMatch(/\p{Cc}|##\[/u);
  }
});
