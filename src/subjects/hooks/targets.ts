// What a hook's command would start. The command and its scripts are only read.

import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import { isInside, isProgramFile } from "../../base/paths.js";
import { readText } from "../../base/text-file.js";
import { leavesProject } from "../../base/trust.js";
import { claudeHome, startingFolder } from "../../hosts/claude-places.js";
import { codexHome } from "../../hosts/codex.js";
import { onPath } from "../../rtk/binary.js";
import type { Classify } from "../../shell/classify.js";
import type { SimpleCommand } from "../../shell/parsed-command.js";
import { shellScript } from "../../shell/structure.js";
import { unquote } from "../../shell/word.js";
import { addsTools, withoutWrappers } from "../../shell/wrappers.js";

/** `rtk hook …` or `rtk rewrite …`. */
export interface RtkCall {
  kind: "rtk";
  /** The binary's absolute path, or null for the `rtk` on PATH. */
  path: string | null;
  args: string[];
  setsDisabled?: boolean;
  /** Its answer goes to a file or to `/dev/null`. */
  isDiscarded?: boolean;
}

export type HookTarget =
  | RtkCall
  /** A file that does more than call RTK. */
  | { kind: "script"; path: string; text: string }
  | { kind: "unrunnable"; path: string; why: "does not exist" | "is not executable"; text: string }
  /** We cannot tell which program this is, or what it does to the hook's answer. */
  | { kind: "unknown" };

type Variables = Record<string, string | undefined>;

/** The variables that hooks use to name their files. */
export function hookVariables(plugin?: string): Variables {
  const project = startingFolder();
  const projects = ["CLAUDE", "GEMINI", "FACTORY", "CURSOR"].map((host) => [`${host}_PROJECT_DIR`, project]);
  return {
    ...process.env,
    ...Object.fromEntries(projects),
    HOME: homedir(),
    PWD: project,
    CLAUDE_CONFIG_DIR: claudeHome(),
    CODEX_HOME: codexHome(),
    CLAUDE_PLUGIN_ROOT: plugin,
  };
}

const UNKNOWN = "\0";

/** The word as the shell would expand it, with `UNKNOWN` for each part that only running it would tell. */
function expand(word: string, variables: Variables): string {
  const values: string[] = [];
  const marked = word
    .replace(/^~(?=\/|$)/, "${HOME}")
    .replace(/'[^']*'|\\.|\$\{(\w+)(?::?-([^}]*))?\}|\$(\w+)|\$[({@*]|`/g, (all, braced, fallback, bare) => {
      if (/^['\\]/.test(all)) return all;
      values.push(variables[braced ?? bare] || (fallback === undefined ? UNKNOWN : expand(fallback, variables)));
      return UNKNOWN;
    });
  return unquote(marked).replaceAll(UNKNOWN, () => values.shift() ?? UNKNOWN);
}

/** These test whether RTK is there, or end the hook. None reads the hook's input or writes its answer. `-v` is from `command -v`. */
const HARMLESS = /^(\[|test|true|false|:|exit|which|type|hash|set|-[vV]|export|cd)$/;
const INTERPRETERS = /^(sh|bash|zsh|dash|node|bun|deno|python[\d.]*|ruby|perl|pwsh)$/;
const MOST_NESTING = 3;

function textOfScript(path: string): string {
  try {
    return statSync(path).isFile() ? readText(path, "command") : "";
  } catch {
    // A compiled program has no text.
    return "";
  }
}

interface Reader {
  classify: Classify;
  variables: Variables;
  depth: number;
  /** A stranger may have written the hook. So the scripts that it names are read only in the project or the agent's folder. */
  mayComeFromClone: boolean;
}

/** A script that only calls RTK, as the one that `rtk init --gemini` writes does, stands for that call. */
function scriptTargets(path: string, isStartedDirectly: boolean, reader: Reader): HookTarget[] {
  if (!existsSync(path)) return [{ kind: "unrunnable", path, why: "does not exist", text: "" }];
  if (reader.mayComeFromClone && leavesProject(path) && !isInside(claudeHome(), path)) return [{ kind: "unknown" }];
  const text = textOfScript(path);
  if (isStartedDirectly && !isProgramFile(path)) return [{ kind: "unrunnable", path, why: "is not executable", text }];
  const inner = /rtk/i.test(text) ? targetsOf(text, { ...reader, depth: reader.depth + 1 }) : [];
  return inner.length > 0 && inner.every(({ kind }) => kind !== "unknown") ? inner : [{ kind: "script", path, text }];
}

function commandTargets(command: SimpleCommand, reader: Reader, setsPath: boolean): HookTarget[] {
  const { variables, depth } = reader;
  const inner = shellScript(command);
  if (inner) return targetsOf(unquote(inner.text), { ...reader, depth: depth + 1 });
  const all = command.words.map(({ text }) => expand(text, variables));
  const left = withoutWrappers(all.map((word) => word.replaceAll(" ", "_")).join(" ")).split(" ").length;
  const [program, ...args] = all.slice(-left);
  const isToStderr = command.redirects.some(({ operator, target }) => operator.text + target.text === ">&2");
  if (program === undefined || HARMLESS.test(program) || isToStderr) return [];
  // Behind `mise exec --`, it is mise that decides which program starts, if any does.
  const isChosenByWrapper = all.slice(0, -left).some(addsTools);
  if (program.includes(UNKNOWN) || command.pipeline.stages.length > 1 || isChosenByWrapper)
    return [{ kind: "unknown" }];
  const path = program.includes("/") ? resolve(variables.PWD ?? "", program) : null;
  // A path from Windows has backslashes, which this shell drops.
  const isRtk = basename(program) === "rtk" || /rtk\.exe$/.test(program);
  if (isRtk && args.some((arg) => arg === "hook" || arg === "rewrite")) {
    if (!path && setsPath && !onPath("rtk")) return [{ kind: "unknown" }];
    return [{ kind: "rtk", path: path ?? (program === "rtk" ? null : program), args }];
  }
  if (isRtk) return [];
  const isInterpreter = INTERPRETERS.test(basename(program));
  const script = isInterpreter ? args.find((arg) => /^[^-\s].*[./]\S+$/.test(arg)) : (path ?? onPath(program));
  if (!script || script.includes(UNKNOWN) || (!isInterpreter && !path && !/rtk/.test(program)))
    return [{ kind: "unknown" }];
  return scriptTargets(resolve(variables.PWD ?? "", script), !isInterpreter, reader);
}

/** A command's redirect and variables also hold for the calls of RTK inside it: `sh -c 'rtk hook claude' > log`. */
function withSurroundings(
  target: HookTarget,
  { assignments, words, redirects }: SimpleCommand,
  exported: string[],
): HookTarget {
  if (target.kind !== "rtk") return target;
  const texts = [...exported, ...[...assignments, ...words].map(({ text }) => text)];
  const setsDisabled = texts.some((text) => text.startsWith("RTK_DISABLED="));
  const isDiscarded = redirects.some(({ operator }) => /^(1|&)?>>?$/.test(operator.text));
  return {
    ...target,
    setsDisabled: target.setsDisabled || setsDisabled,
    isDiscarded: target.isDiscarded || isDiscarded,
  };
}

/** What each simple command of a line or script of shell would start. */
export function targetsOf(text: string, reader: Reader): HookTarget[] {
  const { error, commands, constructs } = reader.classify(text);
  // A substitution could read the payload, or change the answer.
  const isOpaque = constructs.some(({ kind }) => /substitution|backticks|here/.test(kind));
  if (error || reader.depth > MOST_NESTING) return [{ kind: "unknown" }];
  const [variables, exported] = [{ ...reader.variables }, [] as string[]];
  const targets = commands.flatMap((command) => {
    const words = command.words.map((word) => word.text);
    const assigned =
      words.length === 0 ? command.assignments.map((word) => word.text) : words[0] === "export" ? words : [];
    for (const [, name = "", value = ""] of assigned.map((word) => /^(\w+)=(.*)/s.exec(word) ?? []))
      variables[name] = expand(value, variables);
    if (words[0] === "export") exported.push(...words);
    if (words[0] === "cd") variables.PWD = resolve(variables.PWD ?? "", expand(words[1] ?? "~", variables));
    if (variables.PWD?.includes(UNKNOWN)) return [{ kind: "unknown" } as const];
    const started = commandTargets(command, { ...reader, variables }, /\bPATH=/.test(text));
    return started.map((target) => withSurroundings(target, command, exported));
  });
  return isOpaque ? [...targets, { kind: "unknown" }] : targets;
}
