// The classifier gives tree-sitter only outlines. Here tree-sitter reads the whole text, as a second opinion.

import { expect, test } from "vitest";
import { builtInCases } from "../../src/subjects/commands/read.js";
import { differingAmong, readings, trapOf } from "./tree-sitter.support.js";

test("on the built-in cases the two readings differ only at these, each a known trap", async () => {
  const differing = differingAmong((await builtInCases()).map(({ command }) => command));
  expect(differing.filter((text) => !trapOf(text))).toEqual([]);
  expect(differing).toMatchInlineSnapshot(`
    [
      "git diff; case $v in 1) echo one;& 2) echo two;& esac",
      "sort <<END; git status
    b
    a
    END",
      "sort <<END 2>&1 | grep a
    a
    END",
      "ls && paste /dev/fd/3 - 3<<ONE <<TWO
    a
    ONE
    b
    TWO",
      "git status; fi",
      "echo (a)",
      "ls <> state",
      "git diff \${base:-\`cat base\`}",
    ]
  `);
});

test.each(["cat <<E; ls\nE", "ls <>f", "fi", "ls ;;", "echo ${x:-`a`}", "cat <<E\n`a`\nE"])(
  "%j is still a trap",
  (text) => {
    expect(new Set(readings(text)).size).toBe(2);
  },
);
