import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { claude } from "../../agents/claude.js";
import { codex } from "../../agents/codex.js";
import { unlessFaulty } from "../../base/errors.js";
import { ancestorsOf, isInside } from "../../base/paths.js";
import { projectRoot } from "../../project/root.js";
import { isSharedFile } from "../../project/trust.js";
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
