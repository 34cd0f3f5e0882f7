import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../../src/base/digest.js";
import { readFreeText } from "../../src/handbook/read/free-text/index.js";
import { verifyStatements } from "../../src/handbook/verify/index.js";
import { verifierFor } from "../../src/handbook/verify/question.js";
import { cli, folder, release } from "../support/index.js";
import { handbook } from "./free-text.support.js";
import { COVERAGE, FREE_WORDING, NO_CLAIMS, PAIRS, STRUCTURE } from "./free-text-wordings.js";
import { LINE, snapshot } from "./support.js";

const MARKS = { holds: "+", contradicted: "-", unchecked: "?" };

async function claimsIn(text) {
  const found = await verifyStatements(await verifierFor(await release("0.50.0")), readFreeText(`## RTK\n\n${text}\n`));
  return found.flatMap(({ statement, verdicts }) => verdicts.map((claim) => ({ ...claim, about: statement.about })));
}

test.each([...PAIRS, ...COVERAGE, ...FREE_WORDING, ...STRUCTURE])(
  "%j is read and judged",
  async (text, ...expected) => {
    const claims = (await claimsIn(text)).filter(({ about }) => about !== "subcommand");
    const markOf = ({ verdict, cause }) => (verdict === "holds" && cause ? "!" : MARKS[verdict]);
    expect(claims.map((claim) => `${markOf(claim)} ${claim.text}`)).toEqual(expected);
  },
);

test.each(NO_CLAIMS)("%j raises no alarm", async (text) => {
  expect((await claimsIn(text)).filter(({ cause }) => cause)).toEqual([]);
});

test.each([
  ["Prefer small commits.", 1],
  ["Avoid shell aliases.", 1],
  ["Always prefix commands with `rtk`.", 0],
])("after the opening %j, an arrow in the section on RTK makes %i claims", (opening, claims) => {
  const found = readFreeText(`# Rules\n\n${opening}\n\n## RTK\n\n- \`cat a\` → \`rtk cat a\`\n`);
  expect(found.filter(({ statement, isDoubtful }) => statement.about === "pair" && !isDoubtful)).toHaveLength(claims);
});

const MENDABLE = `\ufeff# RTK

| You type | It runs |
| - | - |
| \`rg <pattern>\` | \`rtk grep <pattern>\` |
| \`head -N <file>\`  | **\`rtk read <file> --max-lines N\`** |
| \`ls \\| grep x\` | \`rtk ls \\| grep x\` |

- Note: a call with a heredoc is still rewritten. Mind that.
- For raw output: \`rtk proxy git diff\`.

<!-- rtk-instructions v2 -->
\`rtk proxy <cmd>\`
<!-- /rtk-instructions -->
`.replaceAll("\n", "\r\n");

test("--write mends what has one true form, leaves what rtk init owns, and changes no other byte", async () => {
  const cwd = folder({ "a.md": MENDABLE });
  const { exitCode, stdout } = await cli(["handbook", "a.md", "--rtk", "1.1.0", "--write"], { cwd });
  const mended = MENDABLE.replace("rtk grep <pattern>", "rtk rg <pattern>")
    .replace("--max-lines", "--head-lines")
    .replace("rtk ls \\| grep x", "ls \\| rtk grep x")
    .replace("a call with a heredoc is still rewritten", "a Bash call containing a heredoc is never rewritten");
  expect([exitCode, readFileSync(join(cwd, "a.md"), "utf8")]).toEqual([0, mended]);
  expect(stdout).toContain("Run `rtk init` again");
  expect((await handbook(cwd, "a.md --rtk 1.1.0 --write")).written).toBe(false);
});

test("a subcommand that only other releases have is an error, and this release's name is told but not written", async () => {
  const cwd = folder({ "a.md": "Run `rtk bypass ls`, or `rtk make`.\n" });
  expect((await handbook(cwd, "a.md --rtk 0.50.0")).faults).toEqual(["error rtk bypass is one of RTK's commands"]);
  expect(await handbook(cwd, "a.md --rtk 0.50.0 --write")).toMatchObject({
    exitCode: 1,
    claims: [{ write: "`rtk proxy`" }, {}],
  });
  expect(snapshot(cwd)["a.md"]).toBe("Run `rtk bypass ls`, or `rtk make`.\n");
});

test("beside the labelled line a false statement is a warning, and is left, unless --whole-file", async () => {
  const text = `${LINE}\n\n\`vitest\` -> \`rtk vitest run\`\n`;
  const cwd = folder({ "a.md": text });
  const lenient = await handbook(cwd, "a.md --rtk 0.50.0 --write");
  expect([lenient.exitCode, lenient.faults]).toEqual([0, ["warning vitest becomes rtk vitest run"]]);
  expect(snapshot(cwd)["a.md"]).toBe(text);
  expect((await handbook(cwd, "a.md --rtk 0.50.0 --whole-file")).exitCode).toBe(1);
  expect((await handbook(cwd, "a.md --rtk 0.50.0 --whole-file --write")).exitCode).toBe(0);
});

test("statements are judged under the user's config, which can also accept a cause", async () => {
  const cwd = folder({ "a.md": "RTK leaves `curl` alone.\n", "c.toml": '[hooks]\nexclude_commands = ["curl"]\n' });
  expect((await handbook(cwd, "a.md --rtk 0.50.0")).exitCode).toBe(1);
  expect((await handbook(cwd, "a.md --rtk 0.50.0 --rtk-config c.toml")).exitCode).toBe(0);
  const accepting = folder({ ...snapshot(cwd), "rtk-conform.toml": '[known]\nfalse-coverage = "being reworded"\n' });
  expect(await handbook(accepting, "a.md --rtk 0.50.0")).toMatchObject({ exitCode: 0, claims: [{ known: true }] });
});

test("a folder gives the files that speak of RTK, to handbook and to init alike", async () => {
  const cwd = folder({
    ".cursor/rules/shell.mdc": "RTK rewrites `ls`.\n",
    ".windsurfrules": "See `rtk gain`.\n",
    "CHANGELOG.md": "RTK rewrites `npm test`.\n",
    "store.md": "State lives in RTK Query.\n",
  });
  const found = [".cursor/rules/shell.mdc", ".windsurfrules"];
  expect((await handbook(cwd, ". --rtk 0.50.0")).files.map(({ path }) => path)).toEqual(found);
  expect((await handbook(cwd, "store.md --rtk 0.50.0")).exitCode).toBe(2);
  expect(await handbook(cwd, "store.md .windsurfrules --rtk 0.50.0")).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("store.md says nothing about RTK"),
  });
  expect(JSON.parse((await cli(["init", "--rtk", "0.50.0", "--json"], { cwd })).stdout).handbooks).toEqual(found);
  expect((await cli(["gate"], { cwd })).exitCode).toBe(0);
});

test.each([
  ["# A\n\n## RTK\n\n- one\n\n## B\n", "# A\n\n## RTK\n\n- one\n\n%\n\n## B\n"],
  ["## RTK\r\n## B", "## RTK\r\n\r\n%\r\n\r\n## B"],
  ["# Redux (RTK)\n\n# B\ntext", "# Redux (RTK)\n\n# B\ntext\n\n%\n"],
  [
    "<!-- rtk-instructions -->\n# RTK\n<!-- /rtk-instructions -->\n",
    "<!-- rtk-instructions -->\n# RTK\n<!-- /rtk-instructions -->\n\n%\n",
  ],
  [undefined, "%\n"],
])("--add puts the line into %j, once", async (text, expected) => {
  const cwd = folder(text === undefined ? {} : { "a.md": text });
  const { exitCode, line } = await handbook(cwd, "--add a.md --rtk 1.1.0");
  expect([exitCode, line.includes("bash -c")]).toEqual([0, true]);
  expect((await handbook(cwd, "--add a.md --rtk 1.1.0")).written).toBe(false);
  expect(snapshot(cwd)["a.md"]).toBe(expected.replace("%", () => line));
});

test("--add keeps to the budget and the checksum, or changes nothing", async () => {
  const cwd = folder({ "a.md": "# RTK\n", SUMS: `${sha256("# RTK\n")}  a.md\n` });
  const refused = await handbook(cwd, "--add a.md --rtk 0.50.0 --max-bytes 100");
  expect([refused.exitCode, snapshot(cwd)["a.md"]]).toEqual([2, "# RTK\n"]);
  expect((await handbook(cwd, "--add a.md --rtk 0.50.0 --max-bytes 300 --checksums SUMS")).exitCode).toBe(0);
  const bytes = readFileSync(join(cwd, "a.md"));
  expect([bytes.length <= 300, snapshot(cwd).SUMS]).toEqual([true, `${sha256(bytes)}  a.md\n`]);
});
