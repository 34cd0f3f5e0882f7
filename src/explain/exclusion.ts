import type { Rtk } from "../rtk/open.js";
import type { Reason } from "./own-reason.js";

/** For each command that the config's exclusions keep RTK from rewriting, the line that does it. RTK is asked. */
export async function exclusionReasons(rtk: Rtk, commands: string[]): Promise<Map<string, Reason>> {
  const { config } = rtk;
  const reasons = new Map<string, Reason>();
  if (!config || config.exclusions.length === 0 || commands.length === 0) return reasons;
  const { openWithExclusions } = await import("../rtk/variant.js");
  const rewrittenUnder = async (patterns: string[], asked: string[]): Promise<string[]> => {
    const variant = await openWithExclusions(rtk, config, patterns);
    const replies = await Promise.all(asked.map((command) => variant.hook(command))).finally(() => variant.close());
    return asked.filter((_, index) => replies[index]?.kind === "rewritten");
  };
  const excluded = await rewrittenUnder([], commands);
  if (excluded.length === 0) return reasons;
  const spared = await Promise.all(config.exclusions.map(({ pattern }) => rewrittenUnder([pattern], excluded)));
  for (const command of excluded) {
    const entry = config.exclusions.find((_, index) => !spared[index]?.includes(command));
    const where = entry
      ? `"${entry.pattern}" in exclude_commands, at ${config.path}:${entry.line}`
      : `exclude_commands in ${config.path}`;
    reasons.set(command, { cause: "excluded", message: `it is excluded by your config: ${where}` });
  }
  return reasons;
}
