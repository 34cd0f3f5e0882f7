// The checks by which Claude Code prompts for a command although an allow rule matches it.

import type { AnalysedCall } from "./claude-call.js";
import { fileMatcher } from "./claude-file-rules.js";
import { measured } from "./claude-habits.js";
import { type Objection, objection, possibleObjection } from "./claude-objection.js";
import { hasGlob, type Part } from "./claude-parts.js";
import { absolutePath, isWithin, knownFolders, type PathUse, tidyFolder, UNKNOWN_FOLDERS } from "./claude-paths.js";
import { specifierOf } from "./claude-patterns.js";
import { isReadOnlySed } from "./claude-read-only.js";
import type { HostSetting, Rule } from "./host.js";

/** A path such as `/etc/hosts` is surely outside the project, even if we do not know where the project is. */
const NEVER_A_PROJECT = /^\/((etc|proc|sys|dev|bin|<home>\/\.[^/]+)(\/|$)|(tmp|usr|var|home|Users|<parent>)?$)/;

/** A path with a variable, another user's home, or a `..` that may follow a symbolic link, as in `a/../b`. */
const isUnclear = (path: string): boolean =>
  /[$`]|^=|^~[^/]/.test(path) || (path.includes("/..") && /(^|\/)(?!\.\.?\/)[^/]+\/\.\.(\/|$)/.test(path));

const isProtected = (path: string): boolean =>
  path.split("/").some((name) => measured("writableNames", name.toLowerCase()) === false);

const inEveryMode = (found: Objection): Objection => ({ ...found, inEveryMode: true });

function programObjection({ argv, words }: Part): Objection | undefined {
  const program = argv[0] ?? "";
  const asks = measured("guards", program)?.asks;
  if (!asks) return undefined;
  const args = argv.slice(1);
  if (asks === "always") return objection(`Claude Code cannot check what ${program} runs`, "runs-code");
  if (asks === "outside-or-option" && args.some((word) => word.startsWith("-")))
    return objection(`with options, Claude Code cannot tell which files ${program} changes`, "risky-option");
  if (program === "cd" && args.filter((word) => word[0] !== "-").length > 1)
    return objection("cd is given more than one folder", "changed-folder");
  if (program === "find") {
    const action = args.find((word, at) => measured("findOptions", word) === false && args[at - 1] !== "-name");
    if (action) return objection(`find ${action} can run commands or change files`, "risky-option");
    if (words.some(hasGlob)) return objection("an unquoted wildcard could become an option of find", "risky-option");
  }
  const mayRunCode =
    (/^g?awk$/.test(program) && args.some((word) => /system|getline|\||@|^-f/.test(word))) ||
    (program === "jq" &&
      args.some((word) => /system|\b(env|include|import)\b|\$ENV|^-\w*[fL]|^--(\w*file|from|arg|lib)/.test(word)));
  return mayRunCode
    ? possibleObjection(`this use of ${program} may run code or read files`, "risky-option")
    : undefined;
}

export function guardsUnder(rules: Rule[], setting: HostSetting): (call: AnalysedCall) => Objection[] {
  const folders = knownFolders(setting);
  const { project, home } = folders;
  const inside = [project, ...(setting.additionalDirectories ?? []).map(tidyFolder)];
  const allows = rules.filter(({ list }) => list === "allow");
  const [mayRead, mayEdit] = [fileMatcher(allows, "Read", folders), fileMatcher(allows, "Edit", folders)];
  const deniesReads = rules.some((rule) => rule.list === "deny" && specifierOf(rule, "Read") !== undefined);
  const acceptsEdits = setting.mode === "acceptEdits";

  /** Whether a path that seems to lie outside the project could be in it, because a folder is not known. */
  const isUnplaced = (path: string): boolean =>
    (project === UNKNOWN_FOLDERS.project || isWithin(path, UNKNOWN_FOLDERS.home)) && !NEVER_A_PROJECT.test(path);

  function removalObjection(path: string, absolute: string): Objection | undefined {
    const folder = absolute.replace(/\/\*$/, "") || "/";
    if (isWithin(project, folder) || folder === home || folder.lastIndexOf("/") === 0)
      return inEveryMode(
        objection(`removing ${path} could destroy the project, the home or the system`, "critical-removal"),
      );
    return /[$`]/.test(path)
      ? inEveryMode(possibleObjection(`${path} may be a critical path`, "critical-removal"))
      : undefined;
  }

  // Claude Code resolves each path from the project, even after a `cd`: `cd sub && cat ../a` counts as outside.
  function pathObjection({ path, writes, program }: PathUse): Objection | undefined {
    const absolute = absolutePath(path, project, home);
    const removal = (program === "rm" || program === "rmdir") && removalObjection(path, absolute);
    if (removal) return removal;
    if (writes && isProtected(absolute.slice(isWithin(absolute, project) ? project.length : 0)))
      return objection(`Claude Code protects ${path} from writes`, "protected-path");
    if (/^[^*]*\*.*\/\.\.(\/|$)/.test(path))
      return inEveryMode(objection(`the path ${path} could lead anywhere`, "unclear-path"));
    if (path.includes("$HOME") || (program === "cd" && path === "-") || /[$`]\(/.test(path))
      return possibleObjection(`the path ${path} is known only when the call runs`, "unclear-path");
    if (isUnclear(path) || (writes && /[*?[]/.test(path)))
      return objection(`Claude Code cannot tell which files ${path} names`, "unclear-path");
    const granted = (writes ? mayEdit : mayRead)(absolute);
    if (granted) return granted.isSure ? undefined : possibleObjection(`${granted.rule.text} may cover ${path}`);
    if (writes && !program && !acceptsEdits)
      return objection(`the call writes to ${path} through a redirect`, "redirect");
    if (inside.some((folder) => isWithin(absolute, folder))) return undefined;
    return isUnplaced(absolute)
      ? possibleObjection(`the path ${path} may be outside the project, whose folder is not known`, "outside-project")
      : objection(`the path ${path} is outside the project`, "outside-project");
  }

  function folderObjection({ parts, paths, hasPipeline }: AnalysedCall): Objection | undefined {
    const moves = paths.filter(
      ({ program, path }) => program === "cd" && (path[0] === "~" || absolutePath(path, project, home) !== project),
    );
    if (moves.length === 0) return undefined;
    // Where the project's folder is not known, `cd /srv/shop` may be no move at all.
    const isSure = moves.every(({ path }) => !path.startsWith("/") || !isUnplaced(path));
    const found = (why: string): Objection => ({ isSure, why, guard: "changed-folder" });
    if (moves.length > 1) return found("the call changes folder more than once");
    if (parts.some(({ argv }) => argv[0] === "git"))
      return found("git runs after a change of folder, where it could pick up untrusted hooks");
    const editsBySed = ({ argv }: Part): boolean => argv[0] === "sed" && isReadOnlySed(argv.slice(1)) === false;
    if (paths.some(({ writes, program }) => writes && program !== "sed") || parts.some(editsBySed))
      return found("the call changes folder, so Claude Code cannot tell which files it changes");
    const reads = paths.filter(({ program, path }) => program !== "cd" && !/^[/~]/.test(path));
    const why = "the call changes folder, so the files it reads cannot be checked against your Read rules";
    if (reads.some(({ program }) => !program))
      return possibleObjection("input is redirected after a cd", "changed-folder");
    if (!deniesReads || reads.length === 0) return undefined;
    // Claude Code can follow a leading `cd ./sub`, but not `cd sub`, which may lead anywhere through CDPATH.
    if (/^(\.{0,2}\/|~|\.\.?$)/.test(moves[0]?.path ?? ""))
      return parts[0]?.argv[0] === "cd" && !hasPipeline ? undefined : possibleObjection(why, "changed-folder");
    return { isSure: reads.some((use) => use.isSure && use.obeysReadRules), why, guard: "changed-folder" };
  }

  return (call) => {
    const { parts, paths, syntax } = call;
    const plantsRepository =
      paths.some(({ writes, path }) => writes && /(^|\/)(HEAD|objects|refs|hooks)(\/|$)/.test(path)) &&
      parts.some(({ argv }) => argv[0] === "git");
    const found = [...syntax];
    const add = (one: Objection | undefined): unknown => one && found.push(one);
    for (const use of paths) {
      const one = pathObjection(use);
      add(one && !use.isSure ? possibleObjection(`${use.path} may be taken for a path`, one.guard) : one);
    }
    for (const part of parts) add(programObjection(part));
    add(folderObjection(call));
    if (plantsRepository)
      add(possibleObjection("the call may write a repository's files before it runs git", "protected-path"));
    return found;
  };
}
