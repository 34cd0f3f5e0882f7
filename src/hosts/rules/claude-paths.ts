import { posix } from "node:path";
import { measured } from "./claude-habits.js";
import { type Part, splitName } from "./claude-parts.js";
import { isReadOnlySed } from "./claude-read-only.js";
import type { HostSetting } from "./host.js";

/** A word that Claude Code takes for a path. */
export interface PathUse {
  /** Unquoted, and otherwise as typed. */
  path: string;
  writes: boolean;
  obeysReadRules: boolean;
  /** False for a word that may only be an option's value, such as the `/` of `cut -d /`. */
  isSure: boolean;
  /** Null for a redirect. */
  program: string | null;
}

export interface Folders {
  project: string;
  home: string;
}

/** These stand for folders that the setting does not name, so that relative paths can be resolved all the same. */
export const UNKNOWN_FOLDERS: Folders = { project: "/<parent>/<project>", home: "/<home>" };

/** With forward slashes, and none at the end. */
export const tidyFolder = (folder: string): string => posix.resolve("/", folder.replaceAll("\\", "/"));

export const knownFolders = ({ project, home }: HostSetting): Folders => ({
  project: tidyFolder(project ?? UNKNOWN_FOLDERS.project),
  home: tidyFolder(home ?? UNKNOWN_FOLDERS.home),
});

export function absolutePath(path: string, from: string, home: string): string {
  const expanded = path[0] === "~" || path[0] === "$" ? path.replace(/^(~|\$HOME)(?=\/|$)/, () => home) : path;
  const joined = expanded.startsWith("/") ? expanded : `${from}/${expanded}`;
  return /\/(\.{0,2})(\/|$)/.test(joined) ? posix.resolve(joined) : joined;
}

export const isWithin = (path: string, folder: string): boolean =>
  path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/" || folder === "/");

/** Options that take the next word, where the measured read-only list does not say so. */
const VALUED: Record<string, RegExp> = {
  sed: /^-[ef]$/,
  awk: /^-[Ffv]$/,
  gawk: /^-[Ffv]$/,
  jq: /^(-f|--indent)$/,
  cut: /^-[cdf]$/,
  egrep: /^-[ef]$/,
  fgrep: /^-[ABCef]$/,
};
/** With one of these options, the first operand is a path and not the pattern or script. */
const GIVES_PATTERN = /^(-[ef]|--(regexp|expression|file|files)(=.*)?)$/s;

function findPaths(args: string[]): [sure: string[], possible: string[]] {
  const words = args.filter((word) => !/^-[HLP]$/.test(word));
  const end = [...words, "-"].findIndex((word) => /^[-(!]/.test(word));
  const values = words.filter((_, at) =>
    /^-(\w?newer\w*|samefile|i?path|i?wholename|i?lname)$/.test(words[at - 1] ?? ""),
  );
  return [end > 0 ? words.slice(0, end) : ["."], values];
}

function operandPaths(name: string, args: string[], firstPath: number): [sure: string[], possible: string[]] {
  if (name === "find") return findPaths(args);
  const options = measured("readOnly", name)?.options ?? {};
  const [operands, values]: [string[], string[]] = [[], []];
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  let hasPattern = firstPath === 0;
  for (let at = 0; at < args.length; at++) {
    const word = args[at] as string;
    // BSD's `sed -i ''` gives the suffix of its backup as a word of its own.
    if (at === end || (name === "sed" && word === "")) continue;
    if (at > end || word.length < 2 || word[0] !== "-") operands.push(word);
    else if (VALUED[name]?.test(word) || /^(number|text)/.test(options[word] ?? "")) {
      const value = args[++at] ?? "";
      if (word !== "-e" && word !== "-F") values.push(value);
    } else if (/^--[\w-]*file[\w-]*=/.test(word)) values.push(word.slice(word.indexOf("=") + 1));
    if (hasPattern || name === "jq" || !GIVES_PATTERN.test(word)) continue;
    hasPattern = true;
    // In `grep a -e b`, Claude Code has already taken `a` for the pattern.
    values.push(...operands.splice(0, 1));
  }
  const paths = operands.slice(hasPattern ? 0 : 1);
  // In `grep --include '*.ts' a`, it may take the option's value for the pattern, and the pattern for a path.
  if (!hasPattern && args.some((word) => /^--(in|ex)clude(-dir)?$/.test(word))) values.push(...operands.slice(0, 1));
  if (paths.length > 0) return [paths, values];
  const readsFolder = /^(ls|rg|git grep)$/.test(name) || (name === "grep" && args.some((word) => /^-\w*r/i.test(word)));
  return [name === "cd" ? ["~"] : readsFolder ? ["."] : [], values];
}

/** Takes git's own options out: `git -C sub diff .env` is checked like `git diff sub/.env`. */
function withoutGitOptions(argv: string[]): [argv: string[], folder?: string] {
  let [at, folder]: [number, string?] = [1];
  for (; argv[0] === "git" && argv[at]?.startsWith("-"); at++) {
    if (argv[at] === "-C" || argv[at] === "--work-tree") folder = argv[at + 1];
    else folder = /^--work-tree=(.*)/.exec(argv[at] ?? "")?.[1] ?? folder;
    if (/^(-[Cc]|--git-dir|--work-tree)$/.test(argv[at] ?? "")) at++;
  }
  return [at > 1 ? argv.toSpliced(1, at - 1) : argv, folder];
}

export function pathsUsedBy({ argv, inputs, outputs }: Part): PathUse[] {
  const uses: PathUse[] = [];
  for (const path of inputs)
    uses.push({ path, writes: false, obeysReadRules: true, isSure: !path.startsWith("/dev/"), program: null });
  for (const path of outputs) uses.push({ path, writes: true, obeysReadRules: false, isSure: true, program: null });
  const [command, folder] = withoutGitOptions(argv);
  const [program, args] = splitName(command);
  const guard = measured("guards", program);
  if (guard?.firstPath === undefined) return uses;
  const writes = program === "sed" ? isReadOnlySed(args) !== true : !!guard.writes;
  const [sure, possible] = operandPaths(program, args, guard.firstPath);
  const use = (path: string, isSure: boolean): PathUse => ({
    path: folder && !/^[/~]/.test(path) ? (path === "." ? folder : `${folder}/${path}`) : path,
    writes,
    // A Read rule protects what is copied or moved, and not the place where it goes.
    obeysReadRules: !!guard.obeysReadRules && !(/^(cp|mv)$/.test(program) && path === sure.at(-1)),
    isSure,
    program,
  });
  for (const path of sure) uses.push(use(path, !(program === "tee" && path.startsWith("/dev/"))));
  for (const path of possible) uses.push(use(path, false));
  return uses;
}
