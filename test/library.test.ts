import { expect, onTestFinished, test } from "vitest";
import { checkCommands, classify, openRtk, SetupError, verifyLine } from "../src/index.js";

test("the library classifies, checks commands and verifies a line", async () => {
  expect(await classify("a b && c")).toEqual({
    error: null,
    constructs: [{ kind: "and-chain", start: 4, end: 6, nested: false }],
    commands: [
      { start: 0, end: 3, words: ["a", "b"] },
      { start: 7, end: 8, words: ["c"] },
    ],
  });
  await expect(openRtk({ rtk: "/none" })).rejects.toBeInstanceOf(SetupError);
  const rtk = await openRtk({ rtk: "0.50.0" });
  onTestFinished(() => rtk.close());
  expect(await checkCommands(rtk, ["cd a && ls"])).toMatchObject([
    { actual: { text: "cd a && rtk ls" }, findings: [] },
  ]);
  const claims = await verifyLine(
    rtk,
    "Automatic RTK: a call with a heredoc is never rewritten. A call with && is never rewritten.",
  );
  expect(claims.map(({ verdict }) => verdict)).toEqual(["holds", "contradicted"]);
});
