import { expect, test } from "vitest";
import { groupBy } from "../../src/base/lists.js";
import { examine } from "../../src/observe/examine.js";
import { textOf } from "../../src/rtk/reply.js";
import { sharedRows } from "../support/index.js";
import { listOf } from "../support/inputs.js";
import { configFile, open } from "./open.support.js";

test("the published observations are reproduced", async () => {
  const rows = sharedRows("rtk/published-observations.jsonl").filter(({ surface }) => surface !== "rewrite");
  expect(rows).toHaveLength(607);
  for (const group of groupBy(rows, ({ rtk, agent, config }) => JSON.stringify([rtk, agent, config])).values()) {
    const [{ rtk, agent, config }] = group;
    const rtkConfig = config
      ? configFile(`[hooks]\nexclude_commands = ${JSON.stringify(config.exclude_commands)}`)
      : undefined;
    const results = await examine(await open({ rtk, agent, rtkConfig }), listOf(group.map(({ command }) => command)));
    for (const { command, surface, rewrite } of group) {
      const { actual, check } = results.find((result) => result.command === command);
      expect([command, textOf(surface === "hook check" ? check : actual) ?? command]).toEqual([
        command,
        rewrite ?? command,
      ]);
    }
  }
});
