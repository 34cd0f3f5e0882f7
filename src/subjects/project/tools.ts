// Which tools a project uses. Only files that the whole team has count, so that everyone gets the same answer.

import { relative } from "node:path";
import { unlessFaulty } from "../../base/errors.js";
import { memoize } from "../../base/lists.js";
import { isPersonal } from "../../base/project-root.js";
import { isPersonalFile } from "../../base/trust.js";
import type { ProjectTools } from "../../handbook/verify/question.js";
import { withoutRunners } from "../../rtk/equivalents.js";
import { loadClassifier } from "../../shell/classify.js";
import { readLoosely } from "./documents.js";
import { filesOfProject, isSample, projectScripts } from "./project.js";
import { instructionFiles } from "./sources/instructions.js";

/** Agents use these in every project. */
const ALWAYS = ["git", "grep", "rg", "find", "ls", "cat", "head", "tail"];

export const usesCommonTool = (command: string): boolean => ALWAYS.includes(command.split(" ")[0] ?? "");

/** Files whose presence shows a tool. */
const SHOWN_BY_FILE: [RegExp, string][] = [
  [/(^|\/)go\.mod$/, "go"],
  [/(^|\/)\.golangci\.\w+$/, "golangci-lint"],
  [/(^|\/)Cargo\.toml$/, "cargo"],
  [/(^|\/)tsconfig\.json$/, "tsc"],
  [/(^|\/)(conftest\.py|pytest\.ini)$/, "pytest"],
  [/(^|\/)pnpm-lock\.yaml$/, "pnpm"],
  [/(^|\/)(GNU)?[Mm]akefile$/, "make"],
];

/** Files in which any word may name a tool: as a dependency, in a script or in a recipe. */
const MANIFESTS =
  /(^|\/)(package\.json|pyproject\.toml|requirements[\w-]*\.txt|tox\.ini|Gemfile|composer\.json|(GNU)?[Mm]akefile|\.?[Jj]ustfile)$/;

/** Undefined in a folder that shows no tool at all, and so is no project. */
export const projectTools = memoize(async (absoluteRoot: string): Promise<ProjectTools | undefined> => {
  if (isPersonal(absoluteRoot)) return undefined;
  const root = relative(".", absoluteRoot) || ".";
  const patterns = [MANIFESTS, instructionFiles.pattern, ...SHOWN_BY_FILE.map(([pattern]) => pattern)];
  const files = (await filesOfProject(root, patterns, [])).filter((file) => !isPersonalFile(file));
  const own = files.filter((file) => !isSample(root, file));
  const context = { root, statements: [], classify: await loadClassifier() };
  const ordered = files
    .filter((file) => instructionFiles.pattern.test(relative(root, file)))
    .map(async (file) => {
      const tasks = (await unlessFaulty(() => instructionFiles.read(file, context))) ?? [];
      return tasks.flatMap(({ commands }) => commands.flatMap(({ command }) => withoutRunners(command).split(" ", 1)));
    });
  const named = own
    .filter((file) => MANIFESTS.test(file))
    .map(
      async (file) =>
        (await unlessFaulty(() => readLoosely(file)))?.replace(/^\s*(#|"?description).*/gm, "").match(/[\w-]+/g) ?? [],
    );
  const shown = SHOWN_BY_FILE.flatMap(([pattern, tool]) => (own.some((file) => pattern.test(file)) ? tool : []));
  const found = [...shown, ...(await Promise.all([...named, ...ordered])).flat()];
  const tools = new Set([...ALWAYS, ...found]);
  const scriptCalls = (await projectScripts()).flatMap(({ calls }) => calls.slice(0, 1));
  const uses = (command: string): boolean => tools.has(command.replace(/^(npx|python3? -m) /, "").split(" ")[0] ?? "");
  return found.length > 0 ? { uses, scriptCalls } : undefined;
});
