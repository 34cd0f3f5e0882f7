import { expect, test } from "vitest";
import { hunkLines } from "../../src/report/diff.js";

test("a rule that is added to a .rules file is shown whole, and no other line is", () => {
  const rule = (words) => `prefix_rule(pattern = ${JSON.stringify(words)}, decision = "forbidden")`;
  const [old, added] = [rule(["git", "push"]), rule(["rtk", "git", "push"])];
  const change = { path: "a.rules", before: `${old}\n${old}\n`, after: `${old}\n${added}\n${old}\n` };
  expect(hunkLines(change, 3).slice(1)).toEqual([`+${added}`]);
});
