// Records what the real heavy tools answer to the output probes, as typed and as each pinned release calls them.
// Usage: node scripts/record-tools.js [TOOL…], after a build, with the tools on PATH. It writes cases/output/recordings/.
// Calls that are recorded already are kept while the tool's version is the same; delete its file to record all anew.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { byText } from "../dist/base/lists.js";
import { makeScratch } from "../dist/base/scratch.js";
import { onPath } from "../dist/rtk/binary.js";
import { openRtk } from "../dist/rtk/open.js";
import { outputProbeSet } from "../dist/rtk/probes/output-probes.js";
import { recordingOf, recordingPath, replayScript } from "../dist/rtk/probes/recordings.js";
import { openWorkbench } from "../dist/rtk/probes/workbench.js";
import { PINNED } from "../dist/rtk/releases.js";
import { loadClassifier } from "../dist/shell/classify.js";
import { plainQuote } from "../dist/shell/edit.js";

const { probes, replayed } = outputProbeSet();
const tools = process.argv.length > 2 ? process.argv.slice(2) : replayed;
const classify = await loadClassifier();
const log = realpathSync(makeScratch().path);
process.env.RTK_CONFORM_TIMEOUT ??= "300";

/** What the real tools need to find their parts, and to stay off the network. */
const TOOL_ENV = {
  PATH: process.env.PATH,
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
  CARGO_NET_OFFLINE: "true",
  GOCACHE: join(log, "go-cache"),
  GOPROXY: "off",
  GOTOOLCHAIN: "local",
  npm_config_offline: "true",
  npm_config_update_notifier: "false",
};

function versionOf(tool) {
  if (!replayed.includes(tool) || !onPath(tool)) throw new Error(`${tool} is not a replayed tool on PATH`);
  const text = execFileSync(tool, [tool === "go" ? "version" : "--version"], { encoding: "utf8" });
  return /\d+\.\d+\.\d+/.exec(text)[0];
}

/** Replays a known call. Any other goes to the real tool, in a fresh copy of the fixture, and is logged in a folder. */
const recorder = (tool) =>
  replayScript(
    tool,
    `export ${Object.entries(TOOL_ENV)
      .map(([name, value]) => `${name}=${plainQuote(value)}`)
      .join(" ")}
call=$(mktemp -d ${plainQuote(join(log, `${tool}.XXXXXX`))})
printf '%s\\0' "$PROBE_FIXTURE" "$@" > "$call/words"
cp -R . "$call/project" && cd "$call/project"
${tool} "$@" > "$call/stdout" 2> "$call/stderr" < /dev/null
code=$?; echo $code > "$call/code"
cat "$call/stderr" >&2; cat "$call/stdout"; exit $code`,
  );

/** Puts fixed names in place of this machine's folders: the fixture's, and those that tools are installed in. */
const withoutPaths = (text, call) =>
  text
    .replaceAll(join(call, "project"), "/project")
    .replace(/\/[\w./-]*\/rtk-conform-\w+\/\d+/g, "/home")
    .replace(
      /(?<=^|[^\w.]|\\[nt])\/(?!\/|project\/)[\w./@+-]*?\/(node_modules|site-packages|bin|lib\/python[\d.]*|go\/src)\//g,
      "/tools/$1/",
    );

function loggedCalls(tool) {
  const folders = readdirSync(log).flatMap((name) => (name.startsWith(`${tool}.`) ? join(log, name) : []));
  return folders
    .filter((call) => existsSync(join(call, "code")))
    .map((call) => {
      const read = (name) => withoutPaths(readFileSync(join(call, name), "utf8"), call);
      const [fixture, ...args] = read("words").split("\0").slice(0, -1);
      return { fixture, args, stdout: read("stdout"), stderr: read("stderr"), code: Number(read("code")) };
    });
}

/** Adds the logged calls to the tool's recording, and writes it with one call to a line. */
function save(tool) {
  const recording = recordingOf(tool);
  const calls = new Map(
    [...loggedCalls(tool), ...recording.calls].map((call) => [JSON.stringify([call.fixture, call.args]), call]),
  );
  recording.calls = [...calls].sort(([a], [b]) => byText(a, b)).map(([, call]) => call);
  const lines = recording.calls.map((call) => JSON.stringify(call)).join(",\n");
  mkdirSync(dirname(recordingPath(tool)), { recursive: true });
  writeFileSync(recordingPath(tool), `{"version":"${recording.version}","calls":[\n${lines}\n]}\n`);
}

for (const tool of tools) {
  const [recording, version] = [recordingOf(tool), versionOf(tool)];
  const isCurrent = (call) =>
    recording.version === version && probes.some(({ fixture }) => fixture.key === call.fixture);
  Object.assign(recording, { version, calls: recording.calls.filter(isCurrent) });
}

const chosen = probes.filter(({ command }) => command.split(" ").some((word) => tools.includes(word)));
// The first pass is of the typed commands, so that RTK's calls with the same arguments replay that very answer.
for (const [pass, version] of [Object.keys(PINNED)[0], ...Object.keys(PINNED)].entries()) {
  const [rtk, scratch] = [await openRtk({ rtk: version }), makeScratch()];
  const bench = await openWorkbench(rtk, scratch.path, classify, (tool) =>
    tools.includes(tool) ? recorder(tool) : replayScript(tool),
  );
  await Promise.all(chosen.map((probe) => (pass === 0 ? bench.typed(probe) : bench.throughRtk(probe))));
  for (const tool of tools) save(tool);
  scratch.remove();
  rtk.close();
}
