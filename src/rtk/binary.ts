import { existsSync, readFileSync, statSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { cachePath } from "../base/cache-folder.js";
import { sha256 } from "../base/digest.js";
import { onFile, SetupError } from "../base/errors.js";
import { isProgramFile, isSameFile, shownPath } from "../base/paths.js";
import { quote } from "../shell/edit.js";
import {
  DEFAULT_RELEASE,
  describeEdition,
  type Edition,
  editionOf,
  isRelease,
  isVersion,
  PINNED_HERE,
  PLATFORM,
  pinnedDigest,
  releasesIn,
} from "./releases.js";
import { Store } from "./store.js";

export interface Binary {
  path: string;
  sha256: string;
  /**
   * How it was chosen, for reports: "release", "default release", "latest release", "on PATH", or the path as it was
   * given.
   */
  origin: string;
  /** Its digest is one of the pinned releases'. */
  pinned: boolean;
  /** Which edition was fetched, if the release has several. */
  edition?: Edition;
}

export interface BinaryOptions {
  /** Fail rather than download. */
  offline?: boolean;
  /** Which to fetch, of a release that has several. */
  edition?: Edition;
  /** The user's own `rtk`, if it lay in the project and its folder has therefore been taken off PATH. */
  installed?: string;
  onDownload?: (version: string) => void;
}

function identify(path: string, origin: string): Binary {
  const { ino, size, mtimeMs, ctimeMs } = statSync(path);
  // The digest is cached under the file's change time, which every edit moves, since hashing takes as long as a call to
  // RTK.
  const store = new Store("digests");
  const key = [path, ino, size, mtimeMs, ctimeMs].join();
  let digest = store.get<string>(key);
  if (!digest) {
    digest = sha256(readFileSync(path));
    store.set(key, digest);
    store.save();
  }
  return { path, origin, sha256: digest, pinned: Object.values(PINNED_HERE).includes(digest) };
}

const releasePath = (version: string, edition?: Edition): string =>
  cachePath("releases", `${version}${editionOf(version, edition) === "oss" ? "-oss" : ""}-${PLATFORM}`, "rtk");

/** Undefined if it is not in the cache, or is not what its pinned digest says. */
export function cachedRelease(version: string, edition?: Edition): Binary | undefined {
  const path = releasePath(version, edition);
  const cached = isProgramFile(path) ? identify(path, "release") : undefined;
  return cached?.sha256 === (pinnedDigest(version, edition) ?? cached?.sha256) ? cached : undefined;
}

async function release(version: string, origin: string, options: BinaryOptions): Promise<Binary> {
  const [path, edition] = [releasePath(version, options.edition), editionOf(version, options.edition)];
  const cached = cachedRelease(version, edition);
  if (cached) return { ...cached, origin, edition };
  if (options.offline) throw new SetupError(`RTK ${version} is not in the cache`);
  options.onDownload?.(edition ? `${version} (${describeEdition(edition)})` : version);
  await (await import("./download.js")).downloadRelease(version, edition, path);
  return { ...identify(path, origin), edition };
}

export const onPath = (name: string): string | undefined =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => resolve(join(folder, name)))
    .find(isProgramFile);

/** `spec` is a version, `latest` or a path. Without one: `rtk` on PATH, else the default release. */
export async function findBinary(spec: string | undefined, options: BinaryOptions = {}): Promise<Binary> {
  if (spec !== undefined && isVersion(spec)) return release(spec.replace(/^v/, ""), "release", options);
  if (spec === "latest" && options.offline) throw new SetupError("the latest release cannot be looked up offline");
  if (spec === "latest")
    return release(await (await import("./download.js")).latestRelease(), "latest release", options);
  if (spec !== undefined && releasesIn(spec) && !isProgramFile(spec))
    throw new SetupError(`${spec} names several releases, which only check takes; name one`);
  // As in a shell, a bare `rtk` is the one on PATH, and never `./rtk`.
  const installed = spec === undefined || spec === "rtk" ? (options.installed ?? onPath("rtk")) : undefined;
  if (spec === "rtk" && !installed) throw new SetupError("no rtk is on PATH; name a version, or a path such as ./rtk");
  if (installed) return onFile(installed, () => identify(installed, "on PATH"));
  if (spec === undefined) return release(DEFAULT_RELEASE, "default release", options);
  if (!existsSync(spec)) throw new SetupError(`${spec}: no such file, and not a version such as ${DEFAULT_RELEASE}`);
  if (!isProgramFile(spec)) throw new SetupError(`${spec}: not an executable file`);
  return onFile(spec, () => identify(resolve(spec), spec));
}

/** Whether a binary that the project names may run. `installed` is the `rtk` on the user's own PATH. */
export const mayRun = (path: string, installed = onPath("rtk")): boolean =>
  isProgramFile(path) && ((installed !== undefined && isSameFile(installed, path)) || identify(path, path).pinned);

/** Throws unless the RTK that the config file names may run. */
export function requireRunnable({ file, rtk }: { file: string | null; rtk?: string }, installed?: string): void {
  // A path that leads to no program gets its own error when it is opened.
  if (rtk === undefined || isRelease(rtk) || !isProgramFile(rtk) || mayRun(rtk, installed)) return;
  const path = quote(shownPath(rtk).replace(/^(?!\/)/, "./"));
  throw new SetupError(
    `${file}: rtk: ${path} is neither a pinned release nor the rtk on your PATH, so it is not run; if you trust it, add --rtk ${path}`,
  );
}
