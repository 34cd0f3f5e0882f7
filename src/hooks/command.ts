import { join, relative, resolve } from "node:path";
import { SetupError } from "../base/errors.js";
import { quote } from "../shell/edit.js";
import type { HookName } from "./handler.js";
import type { Target } from "./target.js";

/** Every subagent's hook starts here. It is a stored format: commands in users' settings call it. */
export const LAUNCHER_NAME = "run.sh";

export const LAUNCHER = `# Written by \`rtk-conform hook install\`. Runs a hook of Claude Code: sh run.sh HOOK [FLAGS].
here=\${0%/*}

# Where Node and rtk-conform are on this machine. A clone has no such file, and either may be gone.
node= package=
[ -r "$here/local" ] && { read -r node; read -r package; } < "$here/local"
[ -x "$node" ] || node=$(command -v node) || exit 0

# Only the audit needs the package. Without it, the copy beside this file logs that.
if [ "$1" = subagent-stop ]; then
  for main in "$package" "$CLAUDE_PROJECT_DIR/node_modules/rtk-conform/dist/cli/main.js"; do
    [ -f "$main" ] && exec "$node" "$main" hook "$@"
  done
  command -v rtk-conform > /dev/null && exec rtk-conform hook "$@"
fi
exec "$node" "$here/hook.mjs" "$@"
`;

/** A flag's value, or the file that it names. */
export type Argument = string | { path: string };

/** One word for `sh`, which unlike bash has no way to spell a control character. */
export function shellWord(text: string): string {
  const word = quote(text);
  if (word.startsWith("$")) throw new SetupError(`${text}: a hook cannot run from a path with a control character`);
  return word;
}

/**
 * The command for the settings. In a project, paths follow `CLAUDE_PROJECT_DIR`, so that it works in any clone.
 * `|| true` is for a launcher that is gone: `sh` then exits 2, which would replace a subagent's report.
 */
export function hookCommand(
  { folder, project }: Target,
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
  const root = project === null ? "" : `root=\${CLAUDE_PROJECT_DIR:-${shellWord(project)}}; `;
  return `${root}sh ${[word({ path: join(folder, LAUNCHER_NAME) }), hook, ...options].join(" ")} || true`;
}

export const isOurCommand = (command: string): boolean =>
  /\/rtk-conform[^/]*\/run\.sh'? subagent-(start|stop)\b/.test(command);

/** The project's own path serves only a run by hand, so a clone elsewhere has nothing to change. */
export function isSameCommand(a: string, b: string): boolean {
  const [first, second] = [a, b].map((command) => command.replace(/^root=.*?\}; (?=sh "\$root")/, ""));
  return first === second;
}
