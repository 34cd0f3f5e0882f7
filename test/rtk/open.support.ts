import { join } from "node:path";
import { onTestFinished } from "vitest";
import { openRtk } from "../../src/rtk/open.js";
import { folder } from "../support/index.js";

export const configFile = (text) => join(folder({ "config.toml": text }), "config.toml");

export async function open(options) {
  const rtk = await openRtk({ rtk: "0.50.0", ...options });
  onTestFinished(() => rtk.close());
  return rtk;
}
