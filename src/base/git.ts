import { spawnSync } from "node:child_process";

/** Runs a read-only git command and returns its output. Undefined if the command fails or git is not installed. */
export function askGit(folder: string, args: string[]): string | undefined {
  // The repository may be untrusted. These options keep its config from running a program as the file-system monitor,
  // from fetching missing objects from a remote, and from taking a committed folder for a repository.
  const settings = ["core.fsmonitor=false", "protocol.allow=never", "safe.bareRepository=explicit", "safe.directory=*"];
  const options = [...settings.flatMap((setting) => ["-c", setting]), "-C", folder];
  const { status, stdout } = spawnSync("git", [...options, ...args], { encoding: "utf8", maxBuffer: 1 << 28 });
  return status === 0 ? stdout : undefined;
}
