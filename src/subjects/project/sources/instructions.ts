import { withoutGuides } from "../../../handbook/guide/find-guides.js";
import { commandsIn } from "../../../handbook/read/ordered-commands.js";
import { readLoosely } from "../documents.js";
import type { CommandSource } from "./source.js";

/** In a skill or a slash command, the agent fills in `$ARGUMENTS` or `$1` before any shell sees it. */
const IS_TEMPLATE = /(^|\/)(skills|commands|prompts)\/|(^|\/)skill\.md$/i;
const ARGUMENT = /\$\{?ARGUMENTS\b(\[\d+\])?\}?|\$\d\b|\$\{CLAUDE_\w+\}/g;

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
    const filledIn = (command: string): string =>
      IS_TEMPLATE.test(file) ? command.replace(ARGUMENT, "ARGUMENTS") : command;
    return [
      {
        commands: found.map(({ command, line }) => ({
          command: filledIn(command),
          source: { file, line },
          isExample: true,
        })),
      },
    ];
  },
};
