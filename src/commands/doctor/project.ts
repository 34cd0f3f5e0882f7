import { homedir } from "node:os";
import { basename, relative } from "node:path";
import { unlessFaulty } from "../../base/errors.js";
import { filesIn } from "../../base/find-files.js";
import { gitRootOf, isInside, isSameFile, type Location, realPath } from "../../base/paths.js";
import type { HandbookFile, Settings } from "../../config/settings.js";
import type { Input } from "../../corpus/input.js";
import { readTargets } from "../../corpus/makefile.js";
import { readScripts, type Script } from "../../corpus/package-scripts.js";
import { DOCUMENTS, findHandbooks, readLoosely } from "../../handbook/read/discover.js";
import { commandsIn } from "../../handbook/read/ordered-commands.js";
import { fits } from "../../rtk/surfaces.js";
import type { Classify } from "../../shell/classify.js";
import type { Notices } from "./notices.js";

/** What an agent is told, or would run, in a project. */
export interface Project {
  instructions: string[];
  /** The files that speak of RTK. */
  handbooks: HandbookFile[];
  scripts: Script[];
  targets: Input[];
}

const INSTRUCTIONS =
  /(^|\/)((claude|agents?|gemini|rtk|skill|copilot-instructions)(\.\w+)?\.md|\.\w+(rules|hints)|\.(claude|codex|cursor|windsurf|clinerules|roo|github\/instructions)\/.*)$/i;
const MAKEFILE = /^(GNUm|[Mm])akefile$/;
/** No agent works on the packages in these. */
const SAMPLES = /(^|\/)(_*(test[-_]?)?fixtures?_*|testdata|templates?|vendor|third[-_]party|\.[^./][^/]*)\//;

/** The repository, or else the current folder, as a path from here. */
export const projectRoot = (): string =>
  relative(".", [gitRootOf(".")].find((root) => root && !holdsHome(root)) ?? ".") || ".";

/** What lies below such a folder is the user's own, and no one project. */
export const holdsHome = (folder: string): boolean => isInside(realPath(folder), realPath(homedir()));

export async function readProject(root: string, { handbook }: Settings, notices: Notices): Promise<Project> {
  const pattern = new RegExp(`${DOCUMENTS.pattern.source}|(^|/)(package\\.json|(GNU)?makefile)$`, "i");
  const find = () => filesIn(root, { ...DOCUMENTS, pattern }, holdsHome(root) ? 1 : undefined);
  const files =
    (await unlessFaulty(find, notices.warn)) ??
    (await unlessFaulty(() => filesIn(root, { ...DOCUMENTS, pattern }, 1))) ??
    [];
  const inner = (path: string): string => relative(root, path);
  const own = files.filter((path) => !SAMPLES.test(inner(path)));
  const readEach = async <T>(paths: string[], read: (path: string) => T[]): Promise<T[]> => {
    const all = paths.map((path) =>
      unlessFaulty(() => read(path), inner(path).includes("/") ? notices.warn : notices.fail),
    );
    return (await Promise.all(all)).flatMap((found) => found ?? []);
  };
  const documents = files.filter((path) => DOCUMENTS.pattern.test(path));
  const isInstruction = (path: string): boolean => INSTRUCTIONS.test(inner(path));
  const unlisted = documents.filter(
    (path) =>
      (own.includes(path) || isInstruction(path)) && !handbook.files.some((file) => isSameFile(file.path, path)),
  );
  const found = await unlessFaulty(() => findHandbooks(handbook.label, root, unlisted), notices.warn);
  return {
    instructions: [...handbook.files.map(({ path }) => path), ...unlisted.filter(isInstruction)],
    handbooks: [...handbook.files, ...(found ?? [])],
    scripts: await readEach(
      own.filter((path) => basename(path) === "package.json"),
      (path) => readScripts(path, root),
    ),
    targets: await readEach(
      own.filter((path) => MAKEFILE.test(basename(path))),
      readTargets,
    ),
  };
}

/** A command in a statement about RTK is an example, not an order, so the lines in `statements` give none. */
export async function commandsOf(project: Project, statements: Location[], classify: Classify): Promise<Input[]> {
  const input = (command: string, source: Location, topic: string): Input => ({
    command,
    source,
    topic,
    origin: "generated",
  });
  const ordered = project.instructions.map(async (file) => {
    const skipped = new Set(statements.flatMap((place) => (place.file === file ? place.line : [])));
    const text = (await unlessFaulty(() => readLoosely(file))) ?? "";
    return commandsIn(text, classify, skipped).map(({ command, line }) =>
      input(command, { file, line }, "instructions"),
    );
  });
  return [
    ...(await Promise.all(ordered)).flat(),
    ...project.scripts.flatMap(({ calls, source }) => calls.map((call) => input(call, source, "package scripts"))),
    ...project.targets,
  ].filter(({ command }) => fits("hook", command));
}
