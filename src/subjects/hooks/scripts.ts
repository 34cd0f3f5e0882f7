// What can be told of a hook's script, in any language, from its text alone.

export const withoutComments = (text: string): string => text.replace(/^[ \t]*(#|\/\/).*/gm, "");

/** The keys under which the hosts take a new command from a hook. */
const NEW_INPUT = /updatedInput|updated_input|modifiedArgs/g;

export const rewritesCalls = (text: string): boolean => text.search(NEW_INPUT) >= 0;

/** As in `rtk rewrite`, `"$RTK" hook claude` or `["rtk", "rewrite"]`. */
const CALLS_RTK = /(?<![a-z])rtk(?!-conform)[\w.}]*["',[\s]+(hook|rewrite)\b/i;

/**
 * Whether a script asks RTK for rewrites, or puts `rtk` in front by itself. A guard that only mentions `rtk` does
 * neither.
 */
export const usesRtk = (code: string): boolean => CALLS_RTK.test(code) || (rewritesCalls(code) && /\brtk /.test(code));

/**
 * Whether a script has a branch for `rtk rewrite`'s exit code 3, which means a rewrite that the host should still
 * prompt for.
 */
const knowsExitThree = (code: string): boolean => /\b3\s*[)\]|:;]|(-eq|-ne|[=!]=)\s*["']?3\b/.test(code);

/** Whether a script takes any exit code but 0 for a failure, as `NEW=$(rtk rewrite "$CMD") || exit 0` does. */
export const treatsExit3AsFailure = (code: string): boolean =>
  /\$\(rtk rewrite .*\)"? *\|\| *(exit|return|\{[^}]*exit)|if !.*\$\(rtk rewrite /.test(code) && !knowsExitThree(code);

/** Whether each answer of a script that holds a new command also holds an `allow`. */
export function allowsEveryRewrite(code: string): boolean {
  const allows = code.match(/permissionDecision\W{1,8}allow/g)?.length ?? 0;
  return rewritesCalls(code) && allows >= (code.match(NEW_INPUT)?.length ?? 0) && !knowsExitThree(code);
}
