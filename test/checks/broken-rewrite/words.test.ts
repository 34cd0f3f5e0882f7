import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CAUSES } from "../../../src/checks/broken-rewrite/causes.js";
import { ROOT } from "../../support/index.js";
import { causes, causesOfWrapping } from "./pairs.js";

// The rewrites in these tables are made up, to try the check: they are no answers of RTK's.
test.each([
  ["cat 'a b' - -n", "rtk read 'a b' - -n", []],
  ["cat 'a -b'", "rtk read 'a -b'", []],
  ["cat $[a&1]", "rtk read $[a & 1]", []],
  ["head -n 5 f", "rtk read f --max-lines 5", []],
  ["tail --lines=5 f 2>&1", "rtk read f --tail-lines 5 2>&1", []],
  ["/usr/bin/git status", "rtk git status", []],
  ["php ./vendor/bin/phpunit x", "rtk phpunit x", []],
  ["timeout 5 pnpm exec eslint .", "timeout 5 rtk lint .", []],
  [".venv/bin/pytest", "rtk pytest", ["other-install"]],
  ["pnpm lint", "rtk lint", ["package-script"]],
  ["npm run biome", "rtk lint", ["package-script", "biome"]],
  ["cat f '-A'", "rtk read f '-A'", ["cat-late-option"]],
  ["tail -5 -f", "rtk read -f --tail-lines 5", ["cat-late-option"]],
  ["head f", "rtk read f", ["line-count-dropped"]],
  ["head -5 f", "rtk read f --head-lines 6", ["wrong-program"]],
  ["head -5 f", "rtk read f --tail-lines 5", ["wrong-program"]],
  ["cat a b", "rtk read a", ["wrong-program"]],
  ["podman ps", "rtk docker ps", ["wrong-program"]],
  ["git push", "rtk git pull", ["word-changed"]],
])("%j as %j: %j", (command, rewrite, found) => {
  expect(causes(command, rewrite)).toEqual(found);
});

test.each([
  ["A=1 env B='x y' nice -n 5 /usr/bin/time -v timeout -k 1 5 @ls", []],
  ["uv run --with x @pytest", []],
  ["uv run A=1 @pytest", []],
  ["PATH=/x:$PATH @ls", []],
  ["env PATH=/x @ls", ["path-prefix"]],
  ["sudo -u x @ls", ["path-prefix"]],
  ["echo @ls", ["rtk-as-argument"]],
  ["command -v @ls", ["rtk-as-argument"]],
  ["timeout @5 ls", ["rtk-as-argument"]],
  ["ls() { a; }; time @ls", ["shell-function"]],
  ["f() { @ls; }; function ls { a; }; f", ["shell-function"]],
  ["ls() { command @ls -a; }", []],
  ["ls() { a; }; unset -f ls; @ls", []],
  ["@ls; ls() { a; }", []],
  ["(ls() { a; }); @ls", []],
])("%j: %j", (marked, found) => {
  expect(causesOfWrapping(marked)).toEqual(found);
});

test("a wrapper that the user names may stand ahead of rtk", () => {
  const pair = ["in-box dev git status", "in-box dev rtk git status"];
  expect(causes(...pair)).toEqual(["rtk-as-argument"]);
  expect(causes(...pair, ["in-box dev"])).toEqual([]);
});

test.each([
  ["@a | cat -n | cat", []],
  ["a | @b", []],
  ["@a >/dev/null | b", []],
  ["@a >&2 | b", []],
  ["{ @a >&2; } | b", []],
  ["{ a | @grep -q x && c; } | b", []],
  ["f() { @a; }; f; b | c", []],
  ["f() { @a; f; }; f", []],
  ["@a >&3 3>&1", ["descriptor-redirect"]],
  ["@a 3>&1 >&3", []],
  ["(@a) | head", ["producer-before-head-tail"]],
  ["@a | b", ["producer-into-pipe"]],
  ["@a | head | b", ["producer-into-pipe", "producer-before-head-tail"]],
  ["@a >&2 |& b", ["producer-into-pipe"]],
  ["sh -c '@a' | b", ["producer-into-pipe"]],
  ["cat() { b; }; @a | cat", ["producer-into-pipe"]],
  ["if x; then while y; do @a; done; fi | b", ["compound-into-pipe"]],
  ["{ @a >&2; } 2>&1 | b", ["compound-into-pipe"]],
  ["(x; a | @grep y) | b", ["compound-into-pipe"]],
  ["f() { @a; }; g() { f; }; (g) | b", ["function-into-pipe"]],
  ["@a &>f", ["output-into-file"]],
  ["{ @a | cat; } >f", ["output-into-file"]],
])("where the output of %j goes: %j", (marked, found) => {
  expect(causesOfWrapping(marked)).toEqual(found);
});

test("the table names only real causes, and the manual explains each", () => {
  const read = (path) => readFileSync(`${ROOT}/${path}`, "utf8");
  const named = [...read("grammars/equivalents.toml").matchAll(/cause = "(.*?)"/g)].map(([, cause]) => cause);
  expect(CAUSES).toEqual(expect.arrayContaining(named));
  expect(CAUSES.filter((cause) => !read("docs/findings/broken-rewrite.md").includes(`\`${cause}\``))).toEqual([]);
});
