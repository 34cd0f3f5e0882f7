import { countRtk, type Reply, rewriteOf, UNCHANGED } from "../../rtk/reply.js";
import type { Surface } from "../../rtk/surfaces.js";

// Joins many commands into one call to RTK, with a marker word between them, and splits the reply at the markers.

/**
 * How the commands of a batch are joined. `lines` puts each on its own line. `chain` joins them with `;`, for a release
 * that does not split at newlines, and for commands that would block a multi-line call, such as one with a quoted
 * newline. `piped-chain` is a separate `;` chain for those with a pipe, because RTK may rewrite nothing on a line that
 * has both a pipe and a parenthesis or brace.
 */
export type BatchMode = "lines" | "chain" | "piped-chain";

export const MARKER = "rtk_conform_next";

const MAX_BYTES: Record<Surface, number> = { hook: 500_000, check: 126_000 };
// About the size at which RTK's work on a batch equals its start-up.
const WORTHWHILE_BYTES = 100_000;
/** RTK matches each command against each permission rule. So many matches take about a second, well within its time limit. */
const MOST_RULE_MATCHES = 250_000;

const separator = (mode: BatchMode): string => (mode === "lines" ? `\n${MARKER}\n` : `; ${MARKER}; `);

/** A control stands at each end, so that a call that is blocked as a whole cannot pass for many unchanged commands. */
export const joinBatch = (commands: string[], mode: BatchMode, control: string): string =>
  [control, ...commands.map((command) => command.trim()), control].join(separator(mode));

/** Each command's answer, or null if RTK did not go through the batch piece by piece. */
export function splitBatch(
  commands: string[],
  mode: BatchMode,
  reply: Reply | null,
  wrappedControl: string,
): Reply[] | null {
  const parts = reply?.kind === "rewritten" ? reply.text.split(separator(mode)) : [];
  if (parts.length !== commands.length + 2 || parts[0] !== wrappedControl || parts.at(-1) !== wrappedControl)
    return null;
  return commands.map((command, index) => {
    const part = parts[index + 1] ?? command;
    // When RTK rewrites any part of a call, it also joins continuations and normalises spacing in the other parts. So a
    // command counts as rewritten only if its number of `rtk`s has changed.
    return countRtk(part) === countRtk(command.trim()) ? UNCHANGED : rewriteOf(command, part.trim());
  });
}

/**
 * Splits the commands into batches of similar size, each within the surface's size limit. It aims for `atLeast`
 * batches, to run in parallel, but makes fewer if they would be too small to be worth starting RTK for.
 */
export function packBatches(commands: string[], surface: Surface, atLeast: number, rules = 0): string[][] {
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
    if (size > room || (batches.at(-1)?.length ?? 0) * rules > MOST_RULE_MATCHES) {
      batches.push([]);
      room = limit;
    }
    batches.at(-1)?.push(command);
    room -= size;
  }
  return batches;
}
