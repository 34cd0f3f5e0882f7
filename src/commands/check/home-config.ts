import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { SetupError } from "../../base/errors.js";
import { CONFIG_FOLDER, loadEnvironment } from "../../rtk/environment.js";
import { type Rtk, withVariant } from "../../rtk/open.js";
import type { Reply } from "../../rtk/reply.js";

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
    const { config } = await loadEnvironment({ rtkConfig: path });
    if (config?.sha256 === rtk.environment.config?.sha256) return null;
    return { path, reply: await withVariant(rtk, { config }, (home) => home.hook(command)) };
  } catch (error) {
    // A config that RTK drops changes no answer.
    if (error instanceof SetupError) return null;
    throw error;
  }
}
