import { runInNewContext } from "node:vm";
import { describeError, SetupError } from "../../base/errors.js";
import { lineAt } from "../../base/paths.js";
import { readText } from "../../base/text-file.js";
import { isVersion } from "../../rtk/releases.js";
import type { Settings } from "./settings.js";

const PATTERN_MS = 1000;

/** A pattern such as `(?:\w+\s*)+=` can backtrack for years. Only `vm` can stop a regular expression part-way. */
function firstMatch(pattern: string, text: string): RegExpExecArray | null {
  const scope = { expression: new RegExp(pattern, "md"), text };
  try {
    return runInNewContext("expression.exec(text)", scope, { timeout: PATTERN_MS });
  } catch {
    throw new Error(`the pattern ${pattern} takes too long; make it simpler, as in RTK_VERSION=(\\S+)`);
  }
}

/** The version that the pattern's first group finds in the team's own file. `config` is the file that names them. */
export function readPin(file: string, pattern: string, config: string): Pick<Settings, "rtk" | "pin"> {
  try {
    const text = readText(file, "document");
    const match = firstMatch(pattern, text);
    if (!match) throw new Error(`the pattern ${pattern} matches nothing in ${file}`);
    const [version, line] = [match[1]?.trim(), lineAt(text, match.indices?.[1]?.[0] ?? 0)];
    if (version === undefined) throw new Error(`the pattern ${pattern} needs a group, in brackets, around the version`);
    // What was found is not shown, since the file could be a `.env` and the message could reach a public log.
    if (!isVersion(version)) throw new Error(`what the pattern finds at ${file}:${line} is no version such as 0.50.0`);
    return { rtk: version, pin: { file, line } };
  } catch (error) {
    throw new SetupError(`${config}: rtk: ${describeError(error)}`);
  }
}
