// The instruction files that an agent reads, and that a walk through the project does not find.

import { statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, extname, join, resolve } from "node:path";
import { unlessFaulty } from "../../base/errors.js";
import { uniqueBy } from "../../base/lists.js";
import { ancestorsOf, filesEndingIn, realPath, shownPath, withHome } from "../../base/paths.js";
import { projectRoot } from "../../base/project-root.js";
import { isInProject, leavesProject, mayComeFromClone } from "../../base/trust.js";
import { claudeHome, MANAGED_FOLDER } from "../../hosts/claude-places.js";
import { codexHome } from "../../hosts/codex.js";
import { openCodeHome } from "../hooks/registrations.js";
import { DOCUMENTS, readLoosely } from "./documents.js";

const MOST_HOPS = 4;

const inTheHome = (): string[] => [
  join(claudeHome(), "CLAUDE.md"),
  ...filesEndingIn(join(claudeHome(), "rules"), ".md", { recursive: true }),
  join(MANAGED_FOLDER, "CLAUDE.md"),
  // Claude Code also reads these in each folder above the project.
  ...ancestorsOf(projectRoot())
    .slice(1)
    .flatMap((folder) => ["CLAUDE.md", "CLAUDE.local.md"].map((name) => join(folder, name))),
  ...["AGENTS.md", "AGENTS.override.md"].map((name) => join(codexHome(), name)),
  join(openCodeHome(), "AGENTS.md"),
  ...[".gemini/GEMINI.md", ".copilot/copilot-instructions.md", ".factory/AGENTS.md"].map((path) =>
    join(homedir(), path),
  ),
];

/** An import can name any file, such as a key. Outside the project, only a document is read. */
function isDocument(path: string): boolean {
  try {
    return statSync(path).isFile() && (DOCUMENTS.pattern.test(realPath(path)) || (isInProject(path) && !extname(path)));
  } catch {
    return false;
  }
}

/** The paths that follow an `@`, as in `See @docs/git.md`. One in a code span or block is no import. */
export function importsIn(text: string): string[] {
  const prose = text.replace(/^[ \t]*(```|~~~)[\s\S]*?(^[ \t]*\1|$(?![\s\S]))|`[^`\n]*`/gm, "");
  return [...prose.matchAll(/(?<=^|\s)@((?:\\ |\S)+)/g)].map(([, path = ""]) =>
    path.replace(/#.*|[.,;:)]+$/, "").replaceAll("\\ ", " "),
  );
}

async function importedBy(file: string): Promise<string[]> {
  const text = (await unlessFaulty(() => readLoosely(file))) ?? "";
  const paths = importsIn(text).map((path) => resolve(dirname(file), withHome(path)));
  // A clone could import `@~/notes.md`, and have a private file quoted in the report.
  return paths.filter((path) => !leavesProject(path) || !mayComeFromClone(file));
}

/**
 * The files to add to those `found` in the project: `CLAUDE.local.md`, which git ignores, those of the home, and
 * whatever any of them imports.
 */
export async function furtherInstructions(root: string, found: string[]): Promise<string[]> {
  const seen = new Set(found.map((path) => realPath(path)));
  const added: string[] = [];
  const add = (paths: string[]): string[] => {
    const fresh = uniqueBy(paths.filter(isDocument), (path) => realPath(path)).filter(
      (path) => !seen.has(realPath(path)),
    );
    for (const path of fresh) seen.add(realPath(path));
    added.push(...fresh);
    return fresh;
  };
  const locals = [root, ".", ...found.map(dirname)].map((folder) => join(folder, "CLAUDE.local.md"));
  let importers = [...found, ...add([...locals, ...inTheHome()])];
  for (let hop = 0; hop < MOST_HOPS; hop++) importers = add((await Promise.all(importers.map(importedBy))).flat());
  return added.map(shownPath);
}
