import type { SimpleCommand } from "./parsed-command.js";
import { programName } from "./word.js";

/**
 * A program that runs the command in its arguments, such as `sudo` or `timeout`. The table describes the programs
 * themselves. What RTK does with a wrapper is learnt by asking RTK.
 */
interface Wrapper {
  /** The wrapper's names, joined by `|`. */
  names: string;
  /**
   * A regular expression for the wrapper's own words, between its name and the command. `\S+` is one word. Missing if
   * the wrapper does not run the command just as it is typed.
   */
  options?: string;
  /** If the wrapper's own words match this, the command runs with a different PATH, as after `env -i`. */
  replacesPath?: RegExp;
  /** It puts the tools of a project or a virtual environment on PATH. */
  addsTools?: true;
  /** Ways to write the wrapper that RTK is asked about. */
  examples?: string[];
}

const raw = String.raw;
const FLAGS = raw`( -\S+)*`;
const ASSIGNMENTS = raw`( \w+=\S*)*`;
/** A pattern for any number of options. Those that match `valued` take the next word as their value. */
const flags = (valued: string): string => raw`( (${valued}) \S+| -\S+)*`;

const WRAPPERS: Wrapper[] = [
  {
    names: "env",
    options: flags("-[uC]|--unset|--chdir") + raw`( -)?` + ASSIGNMENTS,
    replacesPath: / (-i|--ignore-environment|-)( |$)/,
    examples: ["env", "env A=1", "env -i", "env -u A"],
  },
  {
    names: "sudo|doas",
    options: flags("-[ugCDhp]") + ASSIGNMENTS,
    replacesPath: /^/,
    examples: ["sudo", "sudo -E", "sudo -u a", "doas"],
  },
  {
    names: "timeout|gtimeout",
    options: raw`${flags("-[sk]|--signal|--kill-after")} [^-]\S*`,
    examples: ["timeout 5", "timeout -k 1 5"],
  },
  { names: "time", options: flags("-[fo]|--format|--output"), examples: ["time", "time -p", "/usr/bin/time"] },
  {
    names: "nice|ionice|stdbuf",
    options: flags("-[ncioe]|--adjustment"),
    examples: ["nice", "nice -n 5", "ionice", "stdbuf -oL"],
  },
  { names: "nohup|setsid|unbuffer|chronic|caffeinate", options: FLAGS, examples: ["nohup", "setsid"] },
  { names: "command", options: "( -p)?", examples: ["command"] },
  { names: "builtin|noglob|nocorrect", options: "", examples: ["builtin", "noglob"] },
  { names: "exec", options: flags("-a"), examples: ["exec"] },
  {
    names: "uv|poetry|pdm|hatch|pipenv|pixi|rye|conda",
    options: ` run${flags("-[np]|--with|--project|--directory|--python|--extra|--group")}`,
    addsTools: true,
    examples: ["uv run", "poetry run", "pipenv run"],
  },
  { names: "bundle", options: " exec", addsTools: true, examples: ["bundle exec"] },
  { names: "direnv", options: raw` exec \S+`, addsTools: true, examples: ["direnv exec ."] },
  { names: "mise|shadowenv|dotenv", options: raw`( [^-]\S*)* --`, addsTools: true, examples: ["mise exec --"] },
  // The rest have no `options`: they parse their arguments again, add to them, or run them in another environment.
  {
    names: "eval|watch|xargs|parallel|strace|ltrace|valgrind|flock|su|runuser|pkexec|sshpass|nix-shell",
    examples: ["eval", "watch", "xargs", "strace", "flock f"],
  },
  { names: "chroot|unshare|nsenter|firejail|taskset|chrt|numactl|systemd-run|xvfb-run|fakeroot|proxychains|busybox" },
];

const BY_NAME = new Map(WRAPPERS.flatMap((wrapper) => wrapper.names.split("|").map((name) => [name, wrapper])));

export const WRAPPER_EXAMPLES: string[] = WRAPPERS.flatMap(({ examples = [] }) => examples);

/** One way to write each kind of wrapper that runs its words as they are. */
export const PLAIN_WRAPPERS: string[] = WRAPPERS.flatMap(({ options, examples }) =>
  options === undefined ? [] : (examples?.[0] ?? []),
);

export const isWrapper = (word: string): boolean => BY_NAME.has(programName(word));

export const addsTools = (word: string): boolean => BY_NAME.get(programName(word))?.addsTools === true;

/** Whether the word names a wrapper that runs the command unchanged, on the same standard input, as `nice` does. */
export const isTransparentWrapper = (word: string): boolean => BY_NAME.get(programName(word))?.options !== undefined;

/** Removes all leading wrappers: `sudo nice git log` becomes `git log`. */
export function withoutWrappers(words: string): string {
  const rest = peelWrapper(words)?.rest;
  return rest ? withoutWrappers(rest) : words;
}

/** The program's name and its arguments, without wrappers: `sudo /bin/ls -l` gives `ls` and `-l`. */
export function bareWords({ words }: SimpleCommand): string[] {
  const [first = "", ...rest] = withoutWrappers(words.map(({ text }) => text).join(" ")).split(" ");
  return [programName(first), ...rest];
}

/** Removes one leading wrapper, with its options, from words joined by single spaces. Undefined if there is none. */
export function peelWrapper(words: string): { rest: string; replacesPath: boolean } | undefined {
  const [name = ""] = words.split(" ", 1);
  const wrapper = BY_NAME.get(programName(name));
  if (wrapper?.options === undefined) return undefined;
  const own = new RegExp(`^${wrapper.options}( --)?(?= |$)`).exec(words.slice(name.length))?.[0];
  if (own === undefined) return undefined;
  return { rest: words.slice(name.length + own.length + 1), replacesPath: wrapper.replacesPath?.test(own) ?? false };
}
