import { dirname, relative, resolve } from "node:path";
import { unlessFaulty } from "../../base/errors.js";
import { filesIn } from "../../base/find-files.js";
import { memoize, uniqueBy } from "../../base/lists.js";
import { isSameFile, type Location, realPath } from "../../base/paths.js";
import { CONFIG_NAME, foldersWith, isPersonal, projectRoot } from "../../base/project-root.js";
import type { HandbookFile } from "../../handbook/documents.js";
import { findGuides } from "../../handbook/guide/find-guides.js";
import { fits } from "../../rtk/surfaces.js";
import { loadClassifier } from "../../shell/classify.js";
import type { Input } from "../commands/input.js";
import { DOCUMENTS, findHandbooks, readLoosely, withChecksums } from "./documents.js";
import { furtherInstructions } from "./instruction-files.js";
import { type Log, logBadFile } from "./log.js";
import { SOURCES } from "./sources/index.js";
import { instructionFiles } from "./sources/instructions.js";
import { packageScripts, readScripts, type Script } from "./sources/package-scripts.js";
import type { CommandSource } from "./sources/source.js";

/** The files of a project that tell an agent what to do. Paths are usable from the current folder. */
export interface Project {
  root: string;
  /** Those that speak of RTK. */
  handbooks: HandbookFile[];
  /** Those that hold commands. */
  files: Map<CommandSource, string[]>;
}

/** No agent works on the packages in these. */
const SAMPLES = /(^|\/)(_*(test[-_]?)?fixtures?_*|testdata|templates?|vendor|third[-_]party|\.[^./][^/]*)\//;

const rootFromHere = (): string => relative(".", projectRoot()) || ".";

/** The files of these patterns. Of a personal folder such as the home, only the top is the project. */
export async function filesOfProject(root: string, patterns: RegExp[], log: Log): Promise<string[]> {
  const kind = { ...DOCUMENTS, pattern: new RegExp(patterns.map(({ source }) => source).join("|"), "i") };
  const top = (): string[] => filesIn(root, kind, 1);
  const all = await unlessFaulty(isPersonal(root) ? top : () => filesIn(root, kind), logBadFile(log));
  return all ?? (await unlessFaulty(top)) ?? [];
}

export const isSample = (root: string, file: string): boolean => SAMPLES.test(relative(root, file));

const belongsTo = ({ pattern, isAnywhere }: CommandSource, root: string, file: string): boolean =>
  pattern.test(relative(root, file)) && (isAnywhere || !isSample(root, file));

/** `listed` are the config file's handbooks, which count as instruction files too. */
export async function findProject(listed: HandbookFile[], label: string | undefined, log: Log): Promise<Project> {
  const root = rootFromHere();
  const found = await filesOfProject(root, [DOCUMENTS.pattern, ...SOURCES.map(({ pattern }) => pattern)], log);
  const unlisted = found.filter((file) => !listed.some(({ path }) => isSameFile(path, file)));
  const files = new Map(SOURCES.map((source) => [source, unlisted.filter((file) => belongsTo(source, root, file))]));
  files.get(instructionFiles)?.unshift(...listed.map(({ path }) => path));
  const further = await furtherInstructions(root, files.get(instructionFiles) ?? []);
  files.get(instructionFiles)?.push(...further);
  const documents = unlisted.filter(
    (file) => DOCUMENTS.pattern.test(file) && (!isSample(root, file) || belongsTo(instructionFiles, root, file)),
  );
  const all = uniqueBy([...documents, ...further], (file) => realPath(file));
  const others = await unlessFaulty(() => findHandbooks(label, root, all), logBadFile(log));
  return { root, files, handbooks: [...listed, ...(others ?? [])] };
}

/** Whether an instruction file tells agents to type the prefix themselves, as the text that `rtk init` can add does. */
export async function ordersPrefix({ files }: Project): Promise<boolean> {
  // `commandsOf` reports a file that cannot be read.
  const texts = (files.get(instructionFiles) ?? []).map((file) => unlessFaulty(() => readLoosely(file)));
  return (await Promise.all(texts)).some((text = "") => /^(\$ )?rtk git |`rtk <\w+>/m.test(text));
}

/** The project's commands, and how many of each kind of task it has. */
export async function commandsOf(
  { root, files }: Project,
  statements: Location[],
  log: Log,
): Promise<{ inputs: Input[]; counts: [noun: string, count: number][] }> {
  const context = { root, statements, classify: await loadClassifier() };
  const read = [...files].map(async ([source, paths]) => {
    const tasks = paths.map((file) => {
      // A bad file at the root hides most of a project's commands, and one further down only a package's.
      const isVital = !source.isAnywhere && !relative(root, file).includes("/");
      return unlessFaulty(() => source.read(file, context), logBadFile(log, { isVital }));
    });
    return { noun: source.noun, tasks: (await Promise.all(tasks)).flatMap((some) => some ?? []) };
  });
  const all = await Promise.all(read);
  const inputs = all.flatMap(({ noun, tasks }) =>
    tasks.flatMap(({ commands }) => commands.map((one): Input => ({ ...one, topic: `${noun}s`, origin: "generated" }))),
  );
  // A command that is also a script or a target of the project's is more than an example.
  const real = new Set(inputs.flatMap(({ command, isExample }) => (isExample ? [] : command)));
  return {
    inputs: inputs.filter(({ command, isExample }) => fits("hook", command) && !(isExample && real.has(command))),
    counts: all.map(({ noun, tasks }) => [noun, tasks.length]),
  };
}

const scriptsUnder = memoize(async (absoluteRoot: string): Promise<Script[]> => {
  const root = relative(".", absoluteRoot) || ".";
  const files = (await filesOfProject(root, [packageScripts.pattern], [])).filter((file) =>
    belongsTo(packageScripts, root, file),
  );
  const scripts = await Promise.all(files.map((file) => unlessFaulty(() => readScripts(file, root))));
  return scripts.flatMap((some) => some ?? []);
});

/** The scripts of every package.json in the project that can be read. */
export const projectScripts = (): Promise<Script[]> => scriptsUnder(projectRoot());

/** The documents that hold a generated guide and are not `listed`. One below another config file is that config's. */
export async function unlistedGuides(
  listed: HandbookFile[],
  configFile: string | null,
  log: Log,
): Promise<HandbookFile[]> {
  const [root, ours] = [rootFromHere(), configFile && resolve(dirname(configFile))];
  const isOurs = (path: string): boolean => (foldersWith([CONFIG_NAME], dirname(path))[0] ?? ours) === ours;
  const paths = (await filesOfProject(root, [DOCUMENTS.pattern], log)).filter(
    (path) =>
      findGuides(readLoosely(path)).length > 0 && isOurs(path) && !listed.some((file) => isSameFile(file.path, path)),
  );
  return withChecksums(paths, root).map((file) => ({ ...file, isGuideOnly: true }));
}
