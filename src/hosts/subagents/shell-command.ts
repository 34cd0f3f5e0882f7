import { join, relative, resolve } from "node:path";
import { SetupError } from "../../base/errors.js";
import { packageFile } from "../../base/package-file.js";
import { isInside } from "../../base/paths.js";
import { readText } from "../../base/text-file.js";
import { plainQuote } from "../../shell/edit.js";
import type { HookName } from "./handler.js";
import type { Target } from "./target.js";

/** Every subagent's hook starts here. It is a stored format: commands in users' settings call it. */
export const LAUNCHER_NAME = "run.sh";

export const launcherFor = ({ userLevel }: Target): string =>
  readText(packageFile("templates/run.sh")).replace("scope=project", `scope=${userLevel ? "user" : "project"}`);

/** A flag's value, or the file that it names. */
export type Argument = string | { path: string };

/** One word for `sh`, which unlike bash has no way to spell a control character. */
export function shellWord(text: string): string {
  if (/\p{Cc}/u.test(text)) throw new SetupError(`${text}: a hook cannot run from a path with a control character`);
  return plainQuote(text);
}

/** The argument's path, if these settings are shared and it lies outside their project. */
export function localPathOf({ project }: Target, argument: Argument | undefined): string | undefined {
  if (typeof argument !== "object" || project === null || isInside(project, argument.path)) return undefined;
  return shellWord(argument.path) && argument.path;
}

/**
 * The command for the settings. In a project, paths follow `CLAUDE_PROJECT_DIR`, so that it works in any clone.
 * `|| true` is for a launcher that is gone: `sh` then exits 2, which would replace a subagent's report.
 */
export function hookCommand(
  { folder, project, userLevel }: Target,
  hook: HookName,
  flags: Record<string, Argument | undefined>,
): string {
  const word = (argument: Argument): string => {
    if (typeof argument === "string") return shellWord(argument);
    const inside = project === null ? "../" : relative(project, argument.path);
    return inside.startsWith("../") ? shellWord(resolve(argument.path)) : `"$root"/${shellWord(inside)}`;
  };
  const options = Object.entries(flags).flatMap(([name, value]) =>
    value === undefined ? [] : [`--${name}`, word(value)],
  );
  const root = project === null ? "" : `root=\${CLAUDE_PROJECT_DIR:-.}; `;
  return `${root}${userLevel ? "/bin/sh" : "sh"} ${[word({ path: join(folder, LAUNCHER_NAME) }), hook, ...options].join(" ")} || true`;
}

export const isOurCommand = (command: string): boolean =>
  /\/rtk-conform[^/]*\/run\.sh'? subagent-(start|stop)\b/.test(command);

/** A stop hook that is told this takes no program from the project in which it fires. */
export const USER_SCOPE = { scope: "user" };

export const hasUserScope = (command: string): boolean => / --scope user\b/.test(command);
