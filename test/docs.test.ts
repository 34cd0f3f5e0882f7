import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { findBinary } from "../src/rtk/binary.js";
import { loadClassifier } from "../src/shell/classify.js";
import { unquote } from "../src/shell/word.js";
import { cli, folder, ROOT } from "./support/index.js";
import { gitIn } from "./support/repository.js";

const classify = await loadClassifier();
const pages = globSync(["*.md", "docs/**/*.md", "reports/*.md"], { cwd: ROOT }).map((path) => ({
  path,
  text: readFileSync(join(ROOT, path), "utf8"),
}));

/** A block with a title is a file that the page's commands use, or a change to one. A `console` block is run. */
const blocksIn = (text) =>
  [...text.matchAll(/^```(\w+)(?: title="(.*)")?\n([\s\S]*?)^```/gm)]
    .map(([, language, file, body]) => ({ language, file, body }))
    .filter(({ language, file }) => file || language === "console");

// The tutorial is one story. On any other page, each example starts afresh.
const sessions = pages.flatMap(({ path, text }) => {
  const blocks = blocksIn(text);
  if (path === "docs/tutorial.md") return { path, title: "its steps", blocks };
  const files = blocks.filter(({ file }) => file);
  return blocks.flatMap((one) => (one.file ? [] : { path, title: one.body.split("\n")[0], blocks: [...files, one] }));
});

function save(path, { language, body }) {
  const side = (sign) => body.match(new RegExp(`(?<=^[${sign}]).*`, "gm")).join("\n");
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, language === "diff" ? readFileSync(path, "utf8").replace(side("-"), side("+")) : body);
}

/** A line that holds only `…` stands for any lines. */
function patternOf(shown) {
  const lines = shown.trimEnd().split("\n");
  const literal = (line) => `${line.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}\n`;
  return new RegExp(`^${lines.map((line) => (line === "…" ? "(?:.*\n)*" : literal(line))).join("")}$`);
}

test.each(sessions)("$path shows the true output of $title", async ({ blocks }) => {
  const [cwd, home] = [folder(), folder()];
  // doctor reads and writes the home. pip, which fetches the binary, needs the real one.
  const scratchHome = { HOME: home, XDG_CONFIG_HOME: undefined, CLAUDE_CONFIG_DIR: undefined, CODEX_HOME: undefined };
  await findBinary("0.50.0");
  const run = async (step) => {
    const [typed, ...shown] = step.split("\n");
    const [program, ...args] = classify(typed).commands[0].words.map(({ text }) => unquote(text));
    if (program === "git") return gitIn(cwd, ...args);
    expect(program).toBe("rtk-conform");
    const { stdout, exitCode } = await cli(args, { cwd, env: args[0] === "doctor" ? scratchHome : {} });
    expect(exitCode, typed).toBe(Number(/# exits (\d)$/.exec(typed)?.[1] ?? 0));
    expect(`${stdout.replaceAll(home, "~")}\n`).toMatch(patternOf(shown.join("\n")));
  };
  for (const block of blocks) {
    if (block.file) save(join(cwd, block.file), block);
    else for (const step of block.body.split(/^\$ /m).slice(1)) await run(step);
  }
});

test("the README's picture shows a real run", async () => {
  const { exitCode, stderr } = await execa("node", ["scripts/picture.js", "--check"], { cwd: ROOT, reject: false });
  expect([exitCode, stderr]).toEqual([0, ""]);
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
