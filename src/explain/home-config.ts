import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { SetupError } from "../base/errors.js";
import { openRtk, type Rtk } from "../rtk/open.js";
import type { Reply } from "../rtk/reply.js";
import { CONFIG_FOLDER } from "../rtk/sandbox.js";

export interface HomeConfig {
  path: string;
  reply: Reply;
}

/** RTK's answer under the config in the user's home, if there is one that loads and is not already in use. */
export async function askUnderHomeConfig(rtk: Rtk, command: string): Promise<HomeConfig | null> {
  const moved = process.platform !== "darwin" && process.env.XDG_CONFIG_HOME;
  const path = join(moved ? join(moved, "rtk") : join(homedir(), CONFIG_FOLDER), "config.toml");
  if (!existsSync(path)) return null;
  try {
    const rtkConfig = (await import("../rtk/rtk-config.js")).readRtkConfig(path);
    if (rtkConfig.sha256 === rtk.config?.sha256) return null;
    const home = await openRtk({ rtk: rtk.path, agent: rtk.agent, rtkConfig });
    return { path, reply: await home.hook(command).finally(() => home.close()) };
  } catch (error) {
    // A config that RTK drops changes no answer.
    if (error instanceof SetupError) return null;
    throw error;
  }
}
