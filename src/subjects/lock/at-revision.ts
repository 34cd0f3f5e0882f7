import { existsSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { SetupError } from "../../base/errors.js";
import { stringOf } from "../../base/fields.js";
import { askGit } from "../../base/git.js";
import { memoize } from "../../base/lists.js";
import { parseToml } from "../../base/toml.js";
import { LOCK_NAME, type Lock, parseLock } from "./lock.js";

/** The lock that the config at a git revision names. It throws a `SetupError` that says why there is none. */
export function lockAtRevision(path: string, configFile: string | null, revision: string): Lock {
  const folder = dirname(configFile ?? path);
  const git = (...args: string[]): string | undefined => askGit(folder, args)?.replace(/^\ufeff/, "");
  const commit = git("rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`)?.trim();
  if (!commit) {
    const isShallow = git("rev-parse", "--is-shallow-repository")?.trim();
    if (isShallow === undefined) throw new SetupError("this is no git repository, or git is not installed");
    throw new SetupError(
      isShallow === "true"
        ? `this shallow clone lacks ${revision}; fetch it first, or check out with fetch-depth: 0`
        : `git knows no revision ${revision}`,
    );
  }
  const textAt = memoize((file: string) => git("cat-file", "blob", `${commit}:./${relative(folder, file)}`));
  /** Where a file was at the revision: in the same place, or else where the one file of its name was that has since gone. */
  const formerPath = (file: string): string | undefined => {
    if (textAt(file) !== undefined) return file;
    const top = join(folder, git("rev-parse", "--show-cdup")?.trim() ?? "");
    const names = git("ls-tree", "-rz", "--name-only", "--full-tree", commit)?.split("\0") ?? [];
    const gone = names.filter((name) => basename(name) === basename(file) && !existsSync(join(top, name)));
    return gone.length === 1 ? join(top, gone[0] as string) : undefined;
  };
  const config = configFile && formerPath(configFile);
  const settings = config && parseToml(textAt(config) as string, `${revision}:${config}`);
  const named = settings && join(dirname(config), stringOf(settings.lock) ?? LOCK_NAME);
  const found = named && textAt(named) !== undefined ? named : formerPath(path);
  if (found === undefined) throw new SetupError(`there is no lock at ${revision}: it has no ${path}`);
  return parseLock(textAt(found) as string, `${revision}:${found}`);
}
