import { expect, test } from "vitest";
import { bothReadings } from "./one-meaning.support.js";

test.each([
  ["`ls && git log -3` becomes `rtk ls && rtk gitlog-3`.", "contradicted"],
  ["`ls && git log -3` becomes `rtk ls  &&  rtk git  log -3`.", "holds"],
])("%s is %s", async (line, verdict) => {
  expect((await bothReadings(line, "0.50.0")).claims.map((claim) => claim.verdict)).toEqual([verdict]);
});
