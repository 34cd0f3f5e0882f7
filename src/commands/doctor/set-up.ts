import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Agent } from "../../agents/agent.js";
import { AGENTS } from "../../agents/index.js";
import { unlessFaulty } from "../../base/errors.js";
import { type Fields, fieldsOf, valueAt } from "../../base/fields.js";
import { parseStrictly } from "../../base/json-edit.js";
import { isInside, realPath, shownPath } from "../../base/paths.js";
import { readText } from "../../base/text-file.js";
import { parseToml } from "../../base/toml.js";
import { isRelease } from "../../config/settings.js";
import { onPath } from "../../rtk/binary.js";
import type { Rtk } from "../../rtk/open.js";
import type { CommonFlags, Session } from "../session.js";
import type { Notices } from "./notices.js";
import { holdsHome } from "./project.js";

/** Why the agent does not call RTK's hook; null if it does, or if its settings are not known. */
async function whyUnregistered({ name, registration }: Agent): Promise<string | null> {
  if (!registration) return null;
  const read = (path: string): Fields =>
    fieldsOf((path.endsWith(".toml") ? parseToml : parseStrictly)(readText(path), path));
  const paths = registration.places().filter(existsSync);
  const files = await Promise.all(paths.map(async (path) => (await unlessFaulty(() => read(path))) ?? {}));
  // Of the files that set it, the last wins.
  const switched = files.findLastIndex((file) => "disableAllHooks" in file);
  if (files[switched]?.disableAllHooks === true)
    return `${shownPath(paths[switched] ?? "")} disables all hooks, RTK's too`;
  const isThere = files.some((file) =>
    /\brtk(?!-conform)\b/.test(JSON.stringify(valueAt(file, "hooks.PreToolUse") ?? "")),
  );
  return isThere ? null : `RTK's hook is not registered for ${name}; \`${registration.command}\` does that`;
}

async function firstRegistered(): Promise<string | undefined> {
  for (const agent of AGENTS) if (agent.registration && !(await whyUnregistered(agent))) return agent.name;
  return undefined;
}

/** A project that was just cloned is not trusted: none of its folders stays on PATH, for RTK or for git. */
function leaveProjectOffPath(isInProject: (path: string) => boolean, { warn }: Notices): void {
  const rtk = onPath("rtk");
  const isOurs = (folder: string): boolean => isInProject(folder || ".") || isInProject(join(folder, "rtk"));
  process.env.PATH = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => !isOurs(folder))
    .join(delimiter);
  if (rtk && rtk !== onPath("rtk")) warn(notRun(rtk));
}

const notRun = (path: string) => ({
  message: `${shownPath(path)} lies in the project, so it is run only if --rtk names it`,
});

/** Opens RTK in the user's real set-up, and notes what is amiss there. */
export async function openForDoctor(
  root: string,
  flags: CommonFlags,
  session: Session,
  notices: Notices,
): Promise<Rtk> {
  const { settings } = session;
  const isInProject = (path: string): boolean => !holdsHome(root) && isInside(realPath(root), realPath(path));
  if (flags.rtk !== "rtk") leaveProjectOffPath(isInProject, flags.rtk ? { ...notices, warn: () => {} } : notices);
  const isForeign = settings.rtk !== undefined && !isRelease(settings.rtk) && isInProject(settings.rtk);
  if (isForeign && !flags.rtk) notices.warn(notRun(settings.rtk as string));
  const spec = flags.rtk ?? (isForeign ? undefined : settings.rtk);
  const hasRules = (flags.permissions ?? settings.permissions) !== undefined;
  const agent = flags.agent ?? settings.agent ?? (hasRules ? undefined : await firstRegistered());
  const rtk = await session.open(spec, { rtk: spec, agent, here: true, onDropped: notices.fail });

  const installed = onPath("rtk");
  if (!installed && !flags.rtk)
    notices.warn({ message: `no rtk is on PATH, so this tells what RTK ${rtk.version} would do` });
  if (installed && settings.rtk && !flags.rtk && !isForeign) {
    const plain = { agent: undefined, rtkConfig: undefined, rtkPipeline: undefined, permissions: [], here: false };
    const other = await unlessFaulty(() => session.open(installed, plain), notices.warn);
    if (other && other.version !== rtk.version)
      notices.warn({
        message: `${installed}, on PATH, is RTK ${other.version}, and ${settings.pin?.file ?? settings.file} pins ${rtk.version}`,
      });
  }
  const message = await whyUnregistered(rtk.environment.agent);
  if (message) notices.warn({ message });
  return rtk;
}
