import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { findBinary } from "../src/rtk/binary.js";
import { loadClassifier } from "../src/shell/classify.js";
import { unquote } from "../src/shell/word.js";
import { cli, folder, ROOT, slowTest } from "./support/index.js";

const classify = await loadClassifier();
const pages = globSync(["README.md", "docs/**/*.md", "reports/*.md"], { cwd: ROOT }).map((path) => ({
  path,
  text: readFileSync(join(ROOT, path), "utf8"),
}));

/** A block with a title is a file that the page's commands use. */
const filesIn = (text) =>
  Object.fromEntries([...text.matchAll(/^```\w+ title="(.*)"\n([\s\S]*?)^```/gm)].map((found) => found.slice(1)));

const sessions = pages.flatMap(({ path, text }) =>
  [...text.matchAll(/^```console\n([\s\S]*?)^```/gm)].map(([, block]) => ({
    path,
    title: block.split("\n")[0],
    block,
    files: filesIn(path === "README.md" ? pages.find((page) => page.path === "docs/doctor.md").text : text),
  })),
);

/** A line that holds only `…` stands for any lines. */
function patternOf(shown) {
  const lines = shown.trimEnd().split("\n");
  const literal = (line) => `${line.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}\n`;
  return new RegExp(`^${lines.map((line) => (line === "…" ? "(?:.*\n)*" : literal(line))).join("")}$`);
}

slowTest.each(sessions)("$path shows the true output of $title", async ({ block, files }) => {
  const [cwd, home] = [folder(files), folder()];
  // doctor reads and writes the home. pip, which fetches the binary, needs the real one.
  const scratchHome = { HOME: home, XDG_CONFIG_HOME: undefined, CLAUDE_CONFIG_DIR: undefined, CODEX_HOME: undefined };
  await findBinary("0.50.0");
  for (const step of block.split(/^\$ /m).slice(1)) {
    const [typed, ...shown] = step.split("\n");
    const [program, ...args] = classify(typed).commands[0].words.map(({ text }) => unquote(text));
    expect(program).toBe("rtk-conform");
    const { stdout, exitCode } = await cli(args, { cwd, env: args[0] === "doctor" ? scratchHome : {} });
    expect(exitCode).toBe(Number(/# exits (\d)$/.exec(typed)?.[1] ?? 0));
    expect(`${stdout.replaceAll(home, "~")}\n`).toMatch(patternOf(shown.join("\n")));
  }
});

test.each(pages)("every link in $path leads to a file", ({ path, text }) => {
  const prose = text.replace(/^```[\s\S]*?^```|`[^`\n]*`/gm, "");
  const links = [...prose.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
  expect(links.filter((target) => !existsSync(join(ROOT, dirname(path), target)))).toEqual([]);
});

test.each(["doctor", "test", "check", "handbook", "gate", "fuzz", "audit", "init"])(
  "every flag of %s is in the docs",
  async (name) => {
    const flags = (await cli([name, "--help"])).stdout.match(/^ {2}--[\w-]+/gm).map((flag) => flag.trim());
    expect(flags.filter((flag) => !pages.some(({ text }) => text.includes(`\`${flag}`)))).toEqual([]);
  },
);
