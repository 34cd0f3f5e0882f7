import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { sha256 } from "../../src/base/digest.js";
import { severityOf } from "../../src/checks/statement-false/index.js";
import { respondentOf } from "../../src/observe/commands.js";
import { checkHandbook, planMending } from "../../src/observe/documents/index.js";
import { contextOf, scratchUser, startPayload } from "../hosts/subagents/support.js";
import { cli, folder, release } from "../support/index.js";
import { guideFor } from "./guide.support.js";

/** What `handbook` finds in a file with this text, and the text after `--write`. */
async function checked(text, rtk, maxBytes?) {
  const files = [{ path: join(folder({ "a.md": text }), "a.md"), maxBytes }];
  const { statements } = await checkHandbook(rtk, files);
  const { changes } = await planMending(rtk, files);
  return { found: statements.map((one) => [severityOf(one), one.cause]), after: changes[0]?.after ?? text };
}

test("a fresh guide is one statement that holds, and is not read as free text", async () => {
  const text = `# RTK\n\n${await guideFor("1.1.0")}\n- Our own rule.\n`;
  expect(await checked(text, await release("1.1.0"))).toEqual({ found: [[null, undefined]], after: text });
});

test("the guide of another release is an error, and --write renews it and nothing else", async () => {
  const around = (guide) => `\ufeff# RTK\n\n${guide}\n- Our own rule.\n`.replaceAll("\n", "\r\n");
  expect(await checked(around(await guideFor("0.50.0")), await release("1.1.0"))).toEqual({
    found: [["error", "guide-stale"]],
    after: around(await guideFor("1.1.0")),
  });
});

test("other wording is only a warning, and other layout is nothing", async () => {
  const [rtk, guide] = [await release("1.1.0"), await guideFor("1.1.0")];
  const reworded = guide.replace(
    /put `RTK_DISABLED=1` before each.*/,
    "put `rtk bypass` first: `rtk bypass git diff`.",
  );
  expect(await checked(reworded, rtk)).toEqual({ found: [["warning", "guide-reworded"]], after: guide });
  const formatted = guide.replace(":\n", ":\n\n").replace(/^- /gm, "* ").replace(" for RTK ", "\n  for RTK ");
  expect((await checked(formatted, rtk)).found).toEqual([[null, undefined]]);
});

test("a guide that has lost its last line is an error, and is not edited", async () => {
  const text = (await guideFor("1.1.0")).replace(/- Generated.*/, "- Our own rule.");
  const { found, after } = await checked(text, await release("1.1.0"));
  expect([found.at(-1), after]).toEqual([["error", "guide-stale"], text]);
});

test("a new exclusion makes the guide stale, and the new one names it and no longer warns of it", async () => {
  const rtkConfig = join(folder({ "c.toml": '[hooks]\nexclude_commands = ["find"]\n' }), "c.toml");
  const guide = await guideFor("1.1.0");
  const { found, after } = await checked(guide, respondentOf(await release("1.1.0", { rtkConfig })));
  expect(found).toEqual([["error", "guide-stale"]]);
  expect([guide.includes("- `find`"), after.includes("- `find`")]).toEqual([true, false]);
  expect(after).toMatch(/excluded from RTK.*: `find`\./);
});

test.each([400, 700, 1500, 3000])("it keeps to %i bytes, and is then found current", async (maxBytes) => {
  const guide = await guideFor("1.1.0", { maxBytes });
  expect(Buffer.byteLength(guide.replaceAll("\n", "\r\n"))).toBeLessThanOrEqual(maxBytes);
  expect(guide).toContain("`RTK_DISABLED=1`");
  expect((await checked(guide, await release("1.1.0"))).found).toEqual([[null, undefined]]);
});

test("a renewed guide shrinks to the file's budget, and one that cannot fit is refused", async () => {
  const [old, rtk] = [await guideFor("0.50.0"), await release("1.1.0")];
  const { after } = await checked(old, rtk, 900);
  expect(Buffer.byteLength(after)).toBeLessThanOrEqual(900);
  expect((await checked(after, rtk, 900)).found).toEqual([[null, undefined]]);
  await expect(guideFor("1.1.0", { maxBytes: 100 })).rejects.toThrow("does not fit in 100 bytes");
});

test("--guide prints it, --add puts it in once with its checksum, and doctor finds it stale", async () => {
  const user = scratchUser({ "AGENTS.md": "# RTK\n", SUMS: `${sha256("# RTK\n")}  AGENTS.md\n` });
  const read = (name) => readFileSync(join(user.project, name), "utf8");
  const { stdout } = await user.run(["handbook", "--guide", "--rtk", "0.50.0"]);
  for (const _ of [1, 2]) await user.run("handbook --guide --add AGENTS.md --checksums SUMS --rtk 0.50.0".split(" "));
  expect([read("AGENTS.md"), read("SUMS")]).toEqual([
    `# RTK\n\n${stdout}\n`,
    `${sha256(read("AGENTS.md"))}  AGENTS.md\n`,
  ]);
  const { findings, remedies } = JSON.parse((await user.run(["doctor", "--rtk", "1.1.0", "--json"])).stdout);
  expect(findings).toContainEqual(expect.objectContaining({ cause: "guide-stale", severity: "error" }));
  expect(remedies).toContainEqual(expect.objectContaining({ kind: "edit", file: "AGENTS.md" }));
});

test("hook install --guide carries it to subagents, and the log names the block and the project", async () => {
  const user = scratchUser();
  await user.run(["hook", "install", "--guide", "--rtk", "1.1.0"]);
  const guide = await guideFor("1.1.0");
  expect(contextOf((await user.fire(user.commandOf("SubagentStart"), startPayload())).stdout)).toBe(guide);
  expect(user.log()).toMatchObject([{ block: sha256(guide), project: user.project }]);
});

test("the gate fails on a stale guide, and names an unchecked sentence on what changed", async () => {
  const cwd = folder({
    "rtk-conform.toml": '[handbook]\nfiles = ["a.md"]\n',
    "a.md": `${await guideFor("0.50.0")}\n\nRTK is shy of \`bash -c\`.\n\nRTK is shy of \`pwd\`.\n`,
  });
  const { stdout } = await cli(["gate", "--from", "0.50.0", "--rtk", "1.1.0", "--json"], { cwd });
  const own = JSON.parse(stdout).findings.filter(({ source }) => source?.file === "a.md");
  const line = readFileSync(join(cwd, "a.md"), "utf8").split("\n").length - 3;
  expect(own).toMatchObject([
    { cause: "guide-stale", severity: "error" },
    { cause: "unchecked-sentence", severity: "warning", source: { line } },
  ]);
});

// Users' files hold these digests. If one changes, a new rtk-conform alone fails their CI.
test.each([
  ["0.50.0", "d5efb9c0"],
  ["1.1.0", "0071dd21"],
])("the default set-up of %s keeps its digest", async (version, digest) => {
  expect(await guideFor(version)).toContain(`set-up ${digest}.`);
});
