import { countRtk, type Reply, rewriteOf, UNCHANGED } from "../rtk/reply.js";
import type { Surface } from "../rtk/surfaces.js";

/**
 * How commands share one call. `lines`: as lines of a block. A quoted newline blocks a block, so such commands
 * share one line, as a `;` chain; and as a pipe and a bracket block a line, those with a pipe go apart.
 */
export type BatchMode = "lines" | "chain" | "piped-chain";

export const MARKER = "rtk_conform_next";

const MAX_BYTES: Record<Surface, number> = { hook: 500_000, check: 126_000 };
// About the size at which RTK's work on a batch equals its start-up.
const WORTHWHILE_BYTES = 100_000;

const glue = (mode: BatchMode): string => (mode === "lines" ? `\n${MARKER}\n` : `; ${MARKER}; `);

/** A control stands at each end, so that a call that is blocked as a whole cannot pass for many unchanged commands. */
export const joinBatch = (commands: string[], mode: BatchMode, control: string): string =>
  [control, ...commands.map((command) => command.trim()), control].join(glue(mode));

/** Each command's answer, or null if RTK did not go through the batch piece by piece. */
export function splitBatch(
  commands: string[],
  mode: BatchMode,
  reply: Reply | null,
  wrappedControl: string,
): Reply[] | null {
  const parts = reply?.kind === "rewritten" ? reply.text.split(glue(mode)) : [];
  if (parts.length !== commands.length + 2 || parts[0] !== wrappedControl || parts.at(-1) !== wrappedControl)
    return null;
  return commands.map((command, index) => {
    const part = parts[index + 1] ?? command;
    // Once RTK rewrites any of a call, it also joins its continuations and respaces its line.
    return part === command || countRtk(part) === countRtk(command) ? UNCHANGED : rewriteOf(command, part.trim());
  });
}

/** Batches of even size that fit the surface: `atLeast` of them, where each would still be worth its start-up. */
export function packBatches(commands: string[], surface: Surface, atLeast: number): string[][] {
  const sizeOf = (command: string): number =>
    Buffer.byteLength(surface === "hook" ? JSON.stringify(command) : command) + MARKER.length + 4;
  const sizes = commands.map(sizeOf);
  const limit = Math.min(
    MAX_BYTES[surface],
    Math.max(WORTHWHILE_BYTES, sizes.reduce((sum, size) => sum + size, 0) / atLeast + 1000),
  );
  const batches: string[][] = [];
  let room = 0;
  for (const [index, command] of commands.entries()) {
    const size = sizes[index] ?? 0;
    if (size > room) {
      batches.push([]);
      room = limit;
    }
    batches.at(-1)?.push(command);
    room -= size;
  }
  return batches;
}
