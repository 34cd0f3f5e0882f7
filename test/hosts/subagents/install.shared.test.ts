import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shared } from "../../support/index.js";
import { scratchUser } from "./support.js";

test("installs a team's real block under its checksums", async () => {
  const [user, block] = [scratchUser(), shared("handbook/hooks/block.md")];
  expect(await user.install("--block", block, "--checksums", shared("handbook/hooks/SHA256SUMS"))).toMatchObject({
    exitCode: 0,
  });
  expect(readFileSync(join(user.project, ".claude/rtk-conform/block.md"))).toEqual(readFileSync(block));
});
