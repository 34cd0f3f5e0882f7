import { expect, test } from "vitest";
import { findBinary } from "../../src/rtk/binary.js";
import { cli, folder } from "../support/index.js";
import { codex, program } from "./codex.support.js";
import { realRollout } from "./real-codex.js";

test("a real rollout in code mode, behind RTK's real hook", async () => {
  const items = [
    'text((await tools.exec_command({cmd: "git status"})).output);',
    'for (const cmd of ["ls -la", "git diff | wc -l"]) text((await tools.exec_command({cmd})).output);',
  ].map((input) => program(input));
  const hook = (await findBinary("0.50.0")).path;
  const sessions = await realRollout({ codex, home: folder(), items, hook });
  expect(JSON.parse((await cli(["audit", "--rtk", "0.50.0", "--json", sessions])).stdout)).toMatchObject({
    agents: { codex: 3 },
    skipped: { unknown: 0, unreadable: 0 },
    recorded: { same: 2, neither: 1 },
    causes: [{ program: "git", bytes: 3 }],
  });
});
