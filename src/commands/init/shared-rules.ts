import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { unlessFaulty } from "../../base/errors.js";
import { ancestorsOf, isInside } from "../../base/paths.js";
import { projectRoot } from "../../base/project-root.js";
import { isSharedFile } from "../../base/trust.js";
import { claude } from "../../hosts/claude.js";
import { codex } from "../../hosts/codex.js";
import { warnOfDropped } from "../../rtk/load-environment.js";
import { readRuleFile } from "../../rtk/permissions.js";

/** The files in which a team shares each agent's rules. settings.local.json is one person's. */
const SHARED_FILES: Record<string, () => string[]> = {
  [claude.name]: () =>
    ancestorsOf(".")
      .map((folder) => join(folder, ".claude/settings.json"))
      .filter(existsSync)
      .slice(0, 1),
  [codex.name]: codex.rules.places,
};

/** The project's own files that hold permission rules for an agent, as paths from the current folder. */
export async function sharedRules(agent: string): Promise<string[]> {
  const paths = (SHARED_FILES[agent]?.() ?? [])
    .filter((path) => isInside(projectRoot(), path) && isSharedFile(path))
    .map((path) => relative(".", path));
  const files = await Promise.all(paths.map((path) => unlessFaulty(() => readRuleFile(path), warnOfDropped)));
  return files.flatMap((file) => (file?.rules.length ? file.path : []));
}
