import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { fieldsOf, stringOf } from "../../../base/fields.js";
import { findNode, parseStrictly } from "../../../base/json-edit.js";
import { ancestorsOf, isInside, type Location, lineAt } from "../../../base/paths.js";
import { readText } from "../../../base/text-file.js";
import { quote } from "../../../shell/edit.js";
import { type CommandSource, taskAt } from "./source.js";

/** One script of a package.json. */
export interface Script {
  name: string;
  body: string;
  /** A `pre` or a `post` script runs with it. */
  hasHooks: boolean;
  /** The ways to ask its package manager for it. */
  calls: string[];
  /** How far above the current folder its package.json is: 0 if it is in it, and -1 if it is elsewhere. */
  foldersUp: number;
  source: Location;
}

const LOCK_FILES = {
  "pnpm-lock.yaml": "pnpm",
  "pnpm-workspace.yaml": "pnpm",
  "yarn.lock": "yarn",
  "bun.lock": "bun",
  "bun.lockb": "bun",
  "package-lock.json": "npm",
};

/** A package manager takes these words for its own commands, whatever scripts there are. */
const OWN_COMMANDS =
  /^(add|audit|ci|exec|init|install|link|list|ls|outdated|pack|publish|remove|run|update|version|why)$/;

function managerIn(folder: string): string | undefined {
  const manifest = join(folder, "package.json");
  const declared = existsSync(manifest) && /"packageManager"\s*:\s*"(p?npm|yarn|bun)\b/.exec(readText(manifest));
  return declared ? declared[1] : Object.entries(LOCK_FILES).find(([name]) => existsSync(join(folder, name)))?.[1];
}

function callsOf(manager: string, name: string): string[] {
  const hasShortForm = manager === "npm" ? /^(test|start)$/.test(name) : manager !== "bun" && !OWN_COMMANDS.test(name);
  return [...(hasShortForm ? [manager] : []), `${manager} run`].map((start) => `${start} ${quote(name)}`);
}

/** A workspace has the package manager of the nearest folder, up to `root`, that names one. */
export function readScripts(file: string, root: string): Script[] {
  const text = readText(file);
  const scripts = fieldsOf(fieldsOf(parseStrictly(text, file)).scripts);
  const folders = ancestorsOf(dirname(file)).filter((folder) => isInside(root, folder));
  const manager = folders.map(managerIn).find(Boolean) ?? "npm";
  const foldersUp = ancestorsOf(".").indexOf(resolve(dirname(file)));
  const members = findNode(text, ["scripts"])?.children ?? [];
  const offsets = new Map(members.map(({ children, offset }) => [children?.[0]?.value, offset]));
  return Object.entries(scripts).flatMap(([name, value]) => {
    const body = stringOf(value);
    const line = lineAt(text, offsets.get(name) ?? 0);
    const hasHooks = `pre${name}` in scripts || `post${name}` in scripts;
    return body ? [{ name, body, hasHooks, foldersUp, calls: callsOf(manager, name), source: { file, line } }] : [];
  });
}

export const packageScripts: CommandSource = {
  noun: "package script",
  pattern: /(^|\/)package\.json$/,
  read: (file, { root }) => readScripts(file, root).map(({ source, calls }) => taskAt(source, ...calls)),
};
