import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { severityOf } from "../../../src/checks/statement-false/index.js";
import { planMending } from "../../../src/observe/documents/index.js";
import { cli, folder, release } from "../../support/index.js";

async function mend(text) {
  const path = join(folder({ "a.md": text }), "a.md");
  const { changes, statements } = await planMending(await release("1.1.0"), [{ path }], { wholeFile: true });
  return { after: changes[0]?.after ?? text, left: statements.filter((one) => severityOf(one) === "error") };
}

const INSIDE = "RTK does not rewrite inside `bash -c`";

test.each([
  [`${INSIDE}. Use that to get exact bytes.`, "Use that"],
  [`${INSIDE}, so wrap a command in it for exact bytes.`, "wrap a command"],
  [`${INSIDE}. It is our convention. For raw output, always wrap the call.`, "For raw output"],
  [`${INSIDE}.\nThis is the way to get exact bytes.`, "This is the way"],
  [`${INSIDE}. That means you can rely on its output.`, "That means"],
  [`Wrap a call in \`bash -c\` for exact bytes. ${INSIDE}.`, "Wrap a call"],
  [`- ${INSIDE}.\n- **Use that** for exact bytes.`, "Use that"],
  [`Automatic RTK: ${INSIDE}. Use that to get exact bytes.`, "Use that"],
  ["`rg` is rewritten to `rtk grep`, so use grep's flags.", "so use grep's flags"],
  ["| Typed | Becomes | Note |\n| - | - | - |\n| `rg x` | `rtk grep x` | Pass grep's flags |", "Pass grep's"],
  ["RTK rewrites `head -n 5 f` to `rtk read f --max-lines 5`. Raise `--max-lines` if you can use more.", "Raise"],
])("%j is left for a person, with the true fact and the advice that rests on it", async (words, advice) => {
  const text = `## RTK\n\n${words}\n`;
  const { after, left } = await mend(text);
  expect(after).toBe(text);
  expect(left).toMatchObject([
    { mendedBy: "hand", advice: expect.stringContaining(advice), write: expect.any(String) },
  ]);
});

test.each([
  [`${INSIDE}.\n\n## Git\n\nNever push to main.`, "RTK also rewrites inside bash -c."],
  [`- ${INSIDE}.\n- Never push to main.`, "RTK also rewrites inside bash -c."],
  [`Automatic RTK: ${INSIDE}. Run heavy reads as their own call.`, "RTK also rewrites inside bash -c."],
  ["RTK rewrites `head -n 5 f` to `rtk read f --max-lines 5`. Keep calls short.", "--head-lines 5"],
  ["`rg x` is rewritten to `rtk grep x`.", "`rtk rg x`"],
])("%j has no advice that rests on it, and is corrected", async (words, corrected) => {
  const { after, left } = await mend(`## RTK\n\n${words}\n`);
  expect([after, left]).toEqual([expect.stringContaining(corrected), []]);
});

test("two commands with two handlers are not folded into one that nobody can type", async () => {
  const text = "## RTK\n\n| Typed | Becomes |\n| - | - |\n| `rg/grep <pattern>` | `rtk grep <pattern>` |\n";
  const { after, left } = await mend(text);
  expect([after, left.map(({ write }) => write)]).toEqual([text, ["`rg <pattern>` becomes `rtk rg <pattern>`"]]);
});

test("--write exits 1 where it leaves a statement, and leaves an old name as it is", async () => {
  const cwd = folder({ "a.md": `${INSIDE}. Use that to get exact bytes.\n\nOr run \`rtk proxy ls\`.\n` });
  const { exitCode, stdout } = await cli(["handbook", "a.md", "--rtk", "1.1.0", "--write"], { cwd });
  expect([exitCode, readFileSync(join(cwd, "a.md"), "utf8")]).toEqual([
    1,
    expect.stringMatching(/does not.*rtk proxy/s),
  ]);
  expect(stdout).toMatch(
    /write +RTK also rewrites inside bash -c.*\n +advice +"Use that to get exact bytes\." depends/,
  );
});
