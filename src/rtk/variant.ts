import { openRtk, type Rtk } from "./open.js";
import { parseRtkConfig, type RtkConfig, withExclusions } from "./rtk-config.js";

/** The same binary with only these of the config's exclusions. */
export const openWithExclusions = (rtk: Rtk, config: RtkConfig, patterns: string[]): Promise<Rtk> =>
  openRtk({
    rtk: rtk.path,
    agent: rtk.agent,
    rtkConfig: parseRtkConfig(withExclusions(config, patterns), config.path),
  });
