import fc from "fast-check";
import { sharedRows } from "./index.js";

export const listOf = (commands, origin = "list") =>
  commands.map((command) => ({ command, source: null, topic: "list", origin }));

export const corpusCommands = () => [
  ...new Set(
    ["claude-code", "codex", "trae", "mini-swe-agent"].flatMap((name) =>
      sharedRows(`corpora/${name}.jsonl`).map(({ command }) => command),
    ),
  ),
];

export const seededSample = (items, size) =>
  fc.sample(fc.shuffledSubarray(items, { minLength: size, maxLength: size }), { seed: 1, numRuns: 1 })[0];

/** Text that mixes a format's own pieces with anything at all. */
export const textOfPieces = (pieces) =>
  fc
    .array(
      fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: "binary", maxLength: 4 })),
      { maxLength: 30 },
    )
    .map((parts) => parts.join(""));
