import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { realPath } from "../../base/paths.js";
import type { Classify } from "../../shell/classify.js";
import { plainQuote } from "../../shell/edit.js";
import { unquote } from "../../shell/word.js";
import { onPath } from "../binary.js";
import type { Rtk } from "../open.js";
import { textOf } from "../reply.js";
import { hintsIn, lacksFacts, type Printed } from "./oracles.js";
import { type Fixture, type OutputProbe, outputProbeSet } from "./output-probes.js";
import { replayScript } from "./recordings.js";
import { launcherIn, leavesScratch, putFiles, putScript } from "./scratch.js";

/** What fixtures, pipelines and wrappers of RTK may call besides the probes' tools. None of them uses the network. */
const HELPERS = "bash sh awk cat chmod cp env head ln mkdir mv rm sed seq sort tail touch tr uname which".split(" ");

/** With these, a run gives the same text on every day and for every user, and git reaches no other machine. */
export const STEADY_ENV = {
  LC_ALL: "C",
  TZ: "UTC",
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_ALLOW_PROTOCOL: "file",
  GIT_TEMPLATE_DIR: "",
  // Probes that only read share one repository, in which `git status` would otherwise lock the index.
  GIT_OPTIONAL_LOCKS: "0",
  ...Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) => [
      [`GIT_${role}_NAME`, "probe"],
      [`GIT_${role}_EMAIL`, "probe@example.invalid"],
      [`GIT_${role}_DATE`, "1000000000 +0000"],
    ]),
  ),
};

/** Why a probe can be given no verdict. */
export class Unchecked extends Error {}

/** Each real program that a probe may call, with its path if it is installed. */
export const realTools = (): Map<string, string | undefined> =>
  new Map([...HELPERS, ...outputProbeSet().real].map((name) => [name, onPath(name)]));

/** It takes probes and no text, so that nothing else can be run. Each method may reject with `Unchecked`. */
export interface Workbench {
  typed(probe: OutputProbe): Promise<Printed>;
  /** Runs what the hook makes of the probe, and its hints if a fact is missing. */
  throughRtk(probe: OutputProbe, typed?: Printed): Promise<Printed & { recalled: string[] }>;
}

/** Whether all that RTK has added to our own text is plain words, none of which leads out of the scratch folder. */
function isConfined(text: string, ours: string, classify: Classify): boolean {
  const [parsed, own] = [classify(text), classify(ours)];
  const programs = ["rtk", "cat", "tail", ...own.commands.map(({ words }) => words[0]?.text)];
  const added = parsed.tokens.filter((token) => !own.tokens.some((one) => one.text === token.text));
  // The home is a scratch folder too, and holds what RTK's hints point to.
  const words = added.map((token) => unquote(token.text).replace(/^(~|\$HOME)\//, ""));
  return (
    !parsed.error &&
    parsed.commands.every((command) => programs.includes(command.words[0]?.text)) &&
    !words.some((word) => leavesScratch(word) || /[$`(]/.test(word))
  );
}

/** Sets up real tools and replays in the scratch folder. `standIn` gives the script that stands for a heavy tool. */
export async function openWorkbench(
  rtk: Rtk,
  scratch: string,
  classify: Classify,
  standIn = replayScript,
): Promise<Workbench> {
  const root = realPath(scratch);
  mkdirSync(join(root, "bin"));
  for (const [name, path] of realTools()) {
    // head reads on to the end. Otherwise a race would decide whether its producer reports a broken pipe.
    if (path && name === "head") putScript(join(root, "bin", name), `${plainQuote(path)} "$@" && cat > /dev/null`);
    else if (path) symlinkSync(path, join(root, "bin", name));
  }
  for (const name of outputProbeSet().replayed) putScript(join(root, "bin", name), standIn(name));
  const launch = await launcherIn(root, rtk, "the probes' tools");
  let folders = 0;
  const newFolder = (): string => join(root, String(folders++).padStart(5, "0"));

  const bash = async (script: string, cwd: string, home: string, fixture: string, env = {}): Promise<Printed> => {
    const unrecorded = `${home}.unrecorded`;
    const probeEnv = {
      HOME: home,
      GIT_CEILING_DIRECTORIES: root,
      PROBE_FIXTURE: fixture,
      PROBE_UNRECORDED: unrecorded,
    };
    // Node's pipes are sockets, on which bash would read the system's bashrc, and rg would search its input.
    const end = await launch("bash", ["--norc", "-c", `exec < /dev/null; ${script}`], {
      cwd,
      env: { ...STEADY_ENV, ...probeEnv, ...env },
    });
    if ("failure" in end) throw new Unchecked(`it ${end.failure}`);
    if (existsSync(unrecorded))
      throw new Unchecked(`no recording of \`${readFileSync(unrecorded, "utf8").split("\n")[0]}\``);
    // The scratch folder's name differs on each run. RTK starts a tool by its full path, which the tool's errors repeat.
    const text = (end.stdout + end.stderr)
      .replaceAll(cwd, "/project")
      .replaceAll(home, "~")
      .replaceAll(`${root}/bin/`, "");
    return { text, code: end.code };
  };

  const build = async ({ name, files, script, key }: Fixture): Promise<string> => {
    const cwd = join(newFolder(), "project");
    putFiles(cwd, files);
    const end = script && (await bash(`set -e; umask 022\n${script}`, cwd, join(root, "home"), key));
    if (end && end.code !== 0) throw new Unchecked(`the fixture ${name} cannot be made: ${end.text.trim()}`);
    return cwd;
  };
  const built = new Map<string, Promise<string>>();

  /** Each run has a home of its own, and a copy of the fixture if it changes it. */
  const shellFor = async ({ fixture, row }: OutputProbe): Promise<(script: string) => Promise<Printed>> => {
    if (!built.has(fixture.key)) built.set(fixture.key, build(fixture));
    const [original, home] = [(await built.get(fixture.key)) as string, newFolder()];
    const cwd = row.writes ? join(newFolder(), "project") : original;
    mkdirSync(home);
    if (row.writes) cpSync(original, cwd, { recursive: true, verbatimSymlinks: true });
    const env = fixture.project && { GIT_DIR: join(original, ".git"), GIT_WORK_TREE: fixture.project };
    return (script) => bash(script, fixture.project ?? cwd, home, fixture.key, env);
  };

  return {
    typed: async (probe) => (await shellFor(probe))(probe.row.run),
    async throughRtk(probe, asTyped = { text: "", code: 0 }) {
      const typed = probe.row.run;
      const rewrite = textOf(await rtk.hook(typed)) ?? typed;
      if (!isConfined(rewrite, typed, classify)) throw new Unchecked("its rewrite reaches beyond the scratch folder");
      const run = await shellFor(probe);
      const printed = await run(rewrite);
      const recalled: string[] = [];
      for (const hint of hintsIn(printed.text)) {
        if (!lacksFacts(probe.row, asTyped, [printed.text, ...recalled].join("\n"))) break;
        if (!isConfined(hint, typed, classify)) throw new Unchecked("its hint reaches beyond the scratch folder");
        recalled.push((await run(hint)).text);
      }
      return { ...printed, recalled };
    },
  };
}
