import { withoutGuides } from "../../../handbook/guide/find-guides.js";
import { commandsIn } from "../../../handbook/read/ordered-commands.js";
import { readLoosely } from "../documents.js";
import type { CommandSource } from "./source.js";

/** Each file counts once, whatever number of commands its code spans and blocks hold. */
export const instructionFiles: CommandSource = {
  noun: "instruction file",
  pattern:
    /(^|\/)((claude|agents?|gemini|rtk|skill|copilot-instructions)(\.\w+)?\.md|\.(cursor|windsurf|cline|roo)rules|\.goosehints|\.(claude|codex|cursor|windsurf|clinerules|roo|github\/instructions)\/.*\.(md[cx]?|markdown|txt|rst|adoc))$/i,
  isAnywhere: true,
  read(file, { classify, statements }) {
    const skipped = new Set(statements.flatMap((place) => (place.file === file ? place.line : [])));
    // The commands that our own guide warns of are not the project's.
    const found = commandsIn(withoutGuides(readLoosely(file)), classify, skipped);
    return [{ commands: found.map(({ command, line }) => ({ command, source: { file, line } })) }];
  },
};
