import type { Reason } from "../../model/reasons/reason.js";
import { type Rtk, withVariant } from "../../rtk/open.js";

/** For each command that the config's exclusions keep RTK from rewriting, the line that does it. RTK is asked. */
export async function exclusionReasons(rtk: Rtk, commands: string[]): Promise<Map<string, Reason>> {
  const { config } = rtk.environment;
  if (!config || config.exclusions.length === 0 || commands.length === 0) return new Map();
  const { withExclusions } = await import("../../rtk/rtk-config.js");
  const rewrittenUnder = (patterns: string[], asked: string[]): Promise<string[]> =>
    withVariant(rtk, { config: withExclusions(config, patterns) }, async ({ hook }) => {
      const replies = await Promise.all(asked.map(hook));
      return asked.filter((_, index) => replies[index]?.kind === "rewritten");
    });
  const excluded = await rewrittenUnder([], commands);
  if (excluded.length === 0) return new Map();
  const spared = await Promise.all(config.exclusions.map(({ pattern }) => rewrittenUnder([pattern], excluded)));
  return new Map(
    excluded.map((command) => {
      const entry = config.exclusions.find((_, index) => !spared[index]?.includes(command));
      const where = entry
        ? `"${entry.pattern}" in exclude_commands, at ${config.path}:${entry.line}`
        : `exclude_commands in ${config.path}`;
      return [command, { cause: "excluded", message: `it is excluded by your config: ${where}` }];
    }),
  );
}

const IN_WORKTREE: Reason = { cause: "worktree", message: "this release leaves it alone in an agent's worktree" };

/** RTK leaves these commands alone. Each that it rewrites outside a worktree gets the worktree as its reason. */
export async function worktreeReasons(rtk: Rtk, commands: string[]): Promise<[string, Reason][]> {
  if (!rtk.environment.worktree) return [];
  const replies = await withVariant(rtk, { worktree: null }, ({ hook }) => Promise.all(commands.map(hook)));
  return commands.filter((_, index) => replies[index]?.kind === "rewritten").map((command) => [command, IN_WORKTREE]);
}
