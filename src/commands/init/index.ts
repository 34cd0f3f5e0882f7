import { lstatSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { onFile, SetupError, unlessFaulty } from "../../base/errors.js";
import { warn } from "../../base/notes.js";
import { gitRootOf, isSameFile } from "../../base/paths.js";
import { CONFIG_NAME } from "../../base/project-root.js";
import { leavesProject } from "../../base/trust.js";
import { count } from "../../base/words.js";
import { claude } from "../../hosts/claude.js";
import { codex } from "../../hosts/codex.js";
import { replayLock } from "../../observe/upgrade/answers.js";
import type { Report } from "../../report/report.js";
import { describeRtk, isFetched, rtkJson } from "../../rtk/describe.js";
import { type Rtk, withoutRules } from "../../rtk/open.js";
import { isRelease } from "../../rtk/releases.js";
import { builtInInputs } from "../../subjects/commands/read.js";
import type { Settings } from "../../subjects/config/settings.js";
import { formatLock, LOCK_NAME } from "../../subjects/lock/lock.js";
import { findHandbooks } from "../../subjects/project/documents.js";
import type { CommonFlags, Session } from "../session.js";
import { addressOfFlag, describeAddress, installedFrom } from "./address.js";
import { findDependency } from "./dependency.js";
import { sharedRules } from "./shared-rules.js";
import { configTemplate } from "./templates.js";
import { WORKFLOW_PATH, workflowFor } from "./workflow.js";

const isTaken = (path: string): boolean => onFile(path, () => lstatSync(path, { throwIfNoEntry: false })) !== undefined;

/** A version serves every machine, where a path serves only this one. */
const specOf = (rtk: Rtk): string =>
  rtk.pinned || isFetched(rtk) || rtk.origin === "on PATH" ? rtk.version : `./${relative(".", rtk.path)}`;

type InitFlags = CommonFlags & { label?: string; action?: string };

const FLAG_NAMES = {
  rtk: "rtk",
  edition: "edition",
  rtkConfig: "rtk-config",
  rtkPipeline: "rtk-pipeline",
  permissions: "permissions",
  permissionMode: "permission-mode",
  here: "here",
  agent: "agent",
  label: "label",
};

/** The flags, the rules and the files that speak of RTK, that a first run would have put into the config file. */
async function unstoredOf(flags: InitFlags, settings: Settings): Promise<string[]> {
  const { label, files } = settings.handbook;
  const stored = { ...settings, label };
  const normal = (value: unknown): string =>
    [value]
      .flat()
      .map((one) => resolve(String(one)))
      .join();
  const given = (Object.keys(FLAG_NAMES) as (keyof typeof FLAG_NAMES)[])
    .filter((key) => flags[key] !== undefined && normal(flags[key]) !== normal(stored[key]))
    .map((key) => `--${FLAG_NAMES[key]}${flags[key] === true ? "" : ` ${flags[key]}`}`);
  const found = (await findHandbooks(flags.label ?? label)).map(({ path }) => path);
  const hasRules = stored.permissions ?? flags.permissions ?? stored.here;
  const rules = hasRules ? [] : await sharedRules(stored.agent ?? claude.name);
  return [...given, ...rules, ...found.filter((path) => !files.some((file) => isSameFile(file.path, path)))];
}

/** Opens RTK, and finds the rules, and the agent they belong to, that a new config gets beyond the flags. */
async function openWithRules(
  flags: InitFlags,
  session: Session,
): Promise<{ rtk: Rtk; rules?: string[]; agent?: string }> {
  const plain = async () => ({ rtk: await session.open() });
  // `here` finds the rules anew on each run.
  if (isTaken(CONFIG_NAME) || flags.permissions || flags.here) return plain();
  const rules = await sharedRules(flags.agent ?? claude.name);
  if (rules.length > 0) return { ...(await plain()), rules };
  // Rules of Codex alone say that its hook is meant, unless a flag or an earlier lock has settled the agent.
  const ofCodex = flags.agent || isTaken(LOCK_NAME) ? [] : await sharedRules(codex.name);
  if (ofCodex.length === 0) return plain();
  const rtk = await unlessFaulty(
    () => session.open(undefined, { agent: codex.name }),
    ({ message }) => warn(`${ofCodex.join(", ")} is left out of the config: ${message}`),
  );
  return rtk ? { rtk, rules: ofCodex, agent: codex.name } : plain();
}

const NO_ORIGIN =
  "The workflow will fail, since it does not know where to get rtk-conform. Name a source with --action, or make rtk-conform a dependency that CI can install from your package.json and its lock file.";

export async function init(_: string[], flags: InitFlags, session: Session): Promise<Report> {
  const { settings } = session;
  const asked = flags.action === undefined ? undefined : addressOfFlag(flags.action);
  const { rtk, rules, agent } = await openWithRules(flags, session);
  const files = settings.file ? settings.handbook.files : await findHandbooks(flags.label);
  const fromHere = (path?: string): string | undefined => {
    if (!path || !leavesProject(path) || isTaken(CONFIG_NAME)) return path && relative(".", path);
    throw new SetupError(
      `${path} lies outside the project, so ${CONFIG_NAME} cannot name it; copy it into the project`,
    );
  };
  const setUp = {
    rtk: specOf(rtk),
    edition: flags.edition,
    "rtk-config": fromHere(flags.rtkConfig),
    "rtk-pipeline": fromHere(flags.rtkPipeline),
    permissions: flags.permissions?.map(fromHere) ?? rules,
    "permission-mode": flags.permissionMode,
    here: flags.here,
    agent: flags.agent ?? agent,
  };
  // GitHub reads workflows only at the repository's root.
  const root = gitRootOf(".") ?? ".";
  const [workflow, lock] = [relative(".", join(root, WORKFLOW_PATH)), settings.lock ?? LOCK_NAME];
  const dependency = findDependency(".", root);
  const address = asked ?? (dependency?.installer ? undefined : installedFrom(dependency));
  const { text, origin } = workflowFor({ repository: root, folder: ".", lock, address, dependency });
  const makers: [string, () => string | Promise<string>][] = [
    [CONFIG_NAME, () => configTemplate({ setUp, label: flags.label, files })],
    [
      lock,
      async () =>
        formatLock(
          rtk,
          (await replayLock(null, await withoutRules(rtk), await builtInInputs(), { exact: flags.exact })).results,
        ),
    ],
    [workflow, () => text],
  ];
  const kept = makers.map(([path]) => path).filter(isTaken);
  const made = await Promise.all(
    makers
      .filter(([path]) => !kept.includes(path))
      .map(async ([path, make]) => ({ path, before: null, after: await make() })),
  );
  session.write(made, { makeFolders: true });
  const written = made.map(({ path }) => path);
  const handbooks = files.map(({ path }) => path);
  const unstored = kept.includes(CONFIG_NAME) ? await unstoredOf(flags, settings) : [];
  const lines = [
    ...written.map((path) => `wrote ${path}`),
    ...kept.map((path) => `kept  ${path}, which exists`),
    ...(unstored.length > 0
      ? [`Not stored, since ${CONFIG_NAME} exists: ${unstored.join(", ")}. Edit that file.`]
      : []),
    ...(asked && kept.includes(workflow)
      ? [
          `Not stored, since ${workflow} exists: --action ${describeAddress(asked)}. Delete that file, and run this again.`,
        ]
      : []),
    ...(written.includes(workflow) ? [origin ?? NO_ORIGIN] : []),
    ...(rules
      ? [`${CONFIG_NAME} lists your permission rules, so the gate tells which calls get past them: ${rules.join(", ")}`]
      : []),
    ...(isRelease(setUp.rtk)
      ? []
      : [`${setUp.rtk} is no pinned release, so each command needs --rtk ${setUp.rtk}, and the action its input rtk.`]),
    ...(agent ? [`Those are Codex's rules, so ${CONFIG_NAME} also says agent = "${agent}".`] : []),
    handbooks.length > 0
      ? `RTK is mentioned in ${count(handbooks.length, "file")}: ${handbooks.join(", ")}`
      : "No file mentions RTK. To tell agents what it rewrites, run: rtk-conform handbook --add AGENTS.md",
  ];
  const nameAction = `Delete ${workflow}, and run: rtk-conform init --action OWNER/REPO@COMMIT`;
  return {
    heading: [describeRtk(rtk)],
    sections: [{ lines }],
    next: [
      ...(written.includes(workflow) && !origin ? [nameAction] : []),
      "rtk-conform gate",
      "To find and fix what RTK breaks in this project: rtk-conform doctor",
    ],
    ok: true,
    json: { rtk: rtkJson(rtk), written, kept, unstored, handbooks },
  };
}
