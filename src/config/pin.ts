import { describeError, SetupError } from "../base/errors.js";
import { abridge } from "../base/escape.js";
import { lineAt } from "../base/paths.js";
import { readText } from "../base/text-file.js";
import { isVersion, type Settings } from "./settings.js";

/** The version that the pattern's first group finds in the team's own file. `config` is the file that names them. */
export function readPin(file: string, pattern: string, config: string): Pick<Settings, "rtk" | "pin"> {
  try {
    const text = readText(file, "document");
    const match = new RegExp(pattern, "md").exec(text);
    if (!match) throw new Error(`the pattern ${pattern} matches nothing in ${file}`);
    const [version, line] = [match[1]?.trim(), lineAt(text, match.indices?.[1]?.[0] ?? 0)];
    if (version === undefined) throw new Error(`the pattern ${pattern} needs a group, in brackets, around the version`);
    if (!isVersion(version))
      throw new Error(`"${abridge(version, 40)}", at ${file}:${line}, is no version such as 0.50.0`);
    return { rtk: version, pin: { file, line } };
  } catch (error) {
    throw new SetupError(`${config}: rtk: ${describeError(error)}`);
  }
}
