import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { execa } from "execa";
import { afterAll, inject, onTestFinished } from "vitest";
import { findBinary } from "../../src/rtk/binary.js";
import { openRtk } from "../../src/rtk/open.js";

export const ROOT = resolve(import.meta.dirname, "../..");
export const BIN = join(ROOT, "dist/cli/main.js");

/** The releases that this vitest project tests, as vitest.config.ts gives them. */
export const RELEASES = inject("releases");

export const shared = (...parts) => join(ROOT, "../shared", ...parts);

export const sharedRows = (path) =>
  readFileSync(shared(path), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

export const jsonLines = (commands) => commands.map((command) => `${JSON.stringify({ command })}\n`).join("");

/** A folder holding `files`, removed when the test ends. */
export function folder(files = {}) {
  const path = mkdtempSync(join(tmpdir(), "conform-test-"));
  onTestFinished(() => rmSync(path, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
  }
  return path;
}

/** Runs the built command line. `options` are execa's. */
export const cli = (args, options = {}) =>
  execa(process.execPath, [BIN, ...args], {
    reject: false,
    input: "",
    cwd: tmpdir(),
    ...options,
    // Extra certificates slow each start of Node, and only pip needs any here.
    env: { GITHUB_ACTIONS: "", FORCE_COLOR: undefined, NODE_EXTRA_CA_CERTS: undefined, ...options.env },
  });

const opened = new Map();
afterAll(async () => {
  for (const rtk of opened.values()) (await rtk).close();
});

/** A real release, shared by the tests of one file. */
export function release(version, options = {}) {
  const key = JSON.stringify([version, options]);
  if (!opened.has(key)) opened.set(key, openRtk({ rtk: version, ...options }));
  return opened.get(key);
}

/**
 * A wrapper around a real release with one fault planted. `fault` is the source of a function
 * `(command, ask, surface) => rewrite or null`, where `ask(text)` is the real answer.
 */
export async function plantFault(version, fault) {
  const path = join(folder(), "rtk");
  const { path: real } = await findBinary(version);
  const wrapper = readFileSync(join(import.meta.dirname, "wrapper.cjs"), "utf8");
  writeFileSync(path, `#!${process.execPath}\n${wrapper}\nwrap(${JSON.stringify(real)}, ${fault});\n`);
  chmodSync(path, 0o755);
  return path;
}

/** A real release behind a few lines of bash, in which `$real` is its path. */
export async function wrapped(version, lines) {
  const path = join(folder(), "rtk");
  writeFileSync(path, `#!/usr/bin/env bash\nreal='${(await findBinary(version)).path}'\n${lines}\nexec "$real" "$@"\n`);
  chmodSync(path, 0o755);
  return path;
}
