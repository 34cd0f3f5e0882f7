import { expect, test } from "vitest";
import { cli, folder, release } from "../support/index.js";
import { FIRST_SET, SECOND_SET } from "./sentences.js";
import { expectJudged } from "./sentences.support.js";
import { snapshot } from "./support.js";

test.each([[FIRST_SET], [SECOND_SET]])("set %# of sentences is judged as the binary says", async (set) => {
  const rtk = await release("1.1.0");
  const labelled = set.map(async ([text, command, says]) => {
    const { kind, text: rewrite } = await rtk.hook(command);
    return [text, typeof says === "string" ? rewrite === says : (kind === "rewritten") === says];
  });
  await expectJudged(await Promise.all(labelled));
});

test("false advice is shown with the true fact and never edited, and an unread sentence is counted", async () => {
  const text = "Wrap a command in `bash -c` to bypass RTK.\n\nRTK is fond of `cat a`.\n";
  const cwd = folder({ "a.md": text });
  const { exitCode, stdout } = await cli(["handbook", "a.md", "--rtk", "1.1.0", "--write"], { cwd });
  expect([exitCode, snapshot(cwd)["a.md"]]).toEqual([1, text]);
  expect(stdout).toMatch(/write +`bash -c 'git status'` becomes `bash -c 'rtk git status'`/);
  expect(stdout).toMatch(/not checked +1 statement.* at a\.md:3/);
  expect(stdout).toContain("1 contradicted, 1 unchecked");
});

test("a file with nothing but an unread sentence is an error that names its line", async () => {
  const cwd = folder({ "a.md": "# Notes\n\nRTK is fond of `cat a`.\n" });
  expect(await cli(["handbook", "a.md", "--rtk", "1.1.0"], { cwd })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("a.md:3"),
  });
});
