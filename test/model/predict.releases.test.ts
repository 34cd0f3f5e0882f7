import { expect, test } from "vitest";
import { examine } from "../../src/observe/examine.js";
import { tally } from "../../src/report/tally.js";
import { everydayCommands } from "../../src/rtk/vocabulary.js";
import { builtInCases } from "../../src/subjects/commands/read.js";
import { RELEASES, release } from "../support/index.js";
import { listOf } from "../support/inputs.js";
import { unlistedDoubts } from "./predict.support.js";

test.each(RELEASES)(
  "on %s no built-in case, and no everyday command in a chain or a pipeline, is mispredicted",
  async (version) => {
    const shapes = ["cd a && %", "% | head -5", "% 2>&1 | wc -l", "% > out", "%; %", "%\n%", "echo $(%)"];
    const everyday = everydayCommands().map((command, index) => shapes[index % shapes.length].replaceAll("%", command));
    const inputs = [...listOf(everyday), ...(version === "0.50.0" ? await builtInCases() : [])];
    const results = await examine(await release(version), inputs, { kinds: ["model-wrong"] });
    expect(results.filter(({ findings }) => findings.length > 0).map(({ command }) => command)).toEqual([]);
    expect(unlistedDoubts(results.slice(0, everyday.length))).toEqual([]);
    // 0.40.0 takes many of these for one command, and such a command is not counted.
    expect(tally(results).predicted.right).toBeGreaterThanOrEqual(everyday.length / (version === "0.40.0" ? 2 : 1));
  },
);
