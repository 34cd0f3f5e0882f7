import { existsSync, lstatSync } from "node:fs";
import { relative } from "node:path";
import type { Command } from "commander";
import { onFile } from "../base/errors.js";
import { readText } from "../base/text-file.js";
import { writeFiles } from "../base/write-files.js";
import { CONFIG_NAME, emptySettings, loadSettings } from "../config/settings.js";
import { builtInInputs, replayLock } from "../gate/gate.js";
import { formatLock, LOCK_NAME } from "../gate/lock.js";
import { findHandbooks } from "../handbook/discover.js";
import { configTemplate, WORKFLOW_PATH, workflowTemplate } from "../init/templates.js";
import { inert } from "../report/inert.js";
import { count, describeRtk, rtkJson } from "../report/style.js";
import { openRtk, type Rtk } from "../rtk/open.js";
import { addCommonFlags, type CommonFlags, examples, rtkOptions } from "./options.js";
import { print, printJson } from "./output.js";

type Flags = CommonFlags & { label?: string };

export function define(command: Command): void {
  addCommonFlags(command)
    .description(`Write ${CONFIG_NAME}, the lock and a GitHub workflow in the current folder. Overwrites nothing.`)
    .option("--label <text>", "the words that start the RTK line (default: Automatic RTK:)")
    .addHelpText("after", examples("init --rtk 0.50.0"))
    .action(init);
}

const isTaken = (path: string): boolean => onFile(path, () => lstatSync(path, { throwIfNoEntry: false })) !== undefined;

/** A version serves every machine, where a path serves only this one. */
const specOf = ({ pinned, origin, version, path }: Rtk): string =>
  pinned || /release$|^on PATH$/.test(origin) ? version : `./${relative(".", path)}`;

async function init(flags: Flags): Promise<void> {
  const settings = existsSync(CONFIG_NAME) ? await loadSettings() : emptySettings();
  const rtk = await openRtk(rtkOptions(flags, settings));
  const files = settings.file ? settings.handbook.files : findHandbooks(flags.label);
  const isDependency =
    existsSync("package.json") && /"rtk-conform"\s*:/.test(readText("package.json")) && existsSync("package-lock.json");
  const rtkConfig = flags.rtkConfig && relative(".", flags.rtkConfig);
  const makers: [string, () => string | Promise<string>][] = [
    [CONFIG_NAME, () => configTemplate({ rtk: specOf(rtk), rtkConfig, agent: flags.agent, label: flags.label, files })],
    [
      settings.lock ?? LOCK_NAME,
      async () => formatLock(rtk, (await replayLock(null, rtk, await builtInInputs(), flags)).answers),
    ],
    [WORKFLOW_PATH, () => workflowTemplate(isDependency)],
  ];
  const kept = makers.map(([path]) => path).filter(isTaken);
  const made = await Promise.all(
    makers
      .filter(([path]) => !kept.includes(path))
      .map(async ([path, make]) => ({ path, before: null, after: await make() })),
  ).finally(() => rtk.close());
  writeFiles(made, { makeFolders: true });
  const written = made.map(({ path }) => path);
  const handbooks = files.map(({ path }) => path);
  if (flags.json) return printJson({ schema: 1, rtk: rtkJson(rtk), written, kept, handbooks });
  const lines = [
    ...written.map((path) => `wrote ${path}`),
    ...kept.map((path) => `kept  ${path}, which exists`),
    handbooks.length > 0
      ? `The RTK line is in ${count(handbooks.length, "file")}: ${handbooks.join(", ")}`
      : "No file holds an RTK line; `rtk-conform handbook` prints one.",
    ...(written.includes(WORKFLOW_PATH) && !isDependency
      ? ["For the workflow, set the repository variable RTK_CONFORM_PACKAGE to where npm can install rtk-conform from."]
      : []),
    "Next: rtk-conform gate",
  ];
  print([describeRtk(rtk), ...lines.map(inert)]);
}
