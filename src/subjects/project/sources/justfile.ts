import { readLoosely } from "../documents.js";
import { type CommandSource, LONGEST_HEAD, taskAt } from "./source.js";

/** `test filter="a":` and `@lint:` are recipes. `name := "a"`, and `_helper:`, which is private, are not. */
const RECIPE = /^@?([A-Za-z][\w-]*)(?:[ \t](?:[^:#"'`]|"[^"]*"|'[^']*'|`[^`]*`)*)?:(?!=)/;
/** Text in triple quotes or backticks may span lines, and may look like a recipe. */
const LONG_TEXT = /(['"`])\1\1[\s\S]*?\1\1\1/g;

export const justfiles: CommandSource = {
  noun: "just recipe",
  pattern: /(^|\/)\.?justfile$/i,
  read: (file) =>
    readLoosely(file)
      .replace(LONG_TEXT, (text) => text.replace(/[^\n]/g, ""))
      .split("\n")
      .flatMap((text, index) => {
        const name = RECIPE.exec(text.slice(0, LONGEST_HEAD))?.[1];
        return name ? taskAt({ file, line: index + 1 }, `just ${name}`) : [];
      }),
};
