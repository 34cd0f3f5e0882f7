import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { CONFIG_FOLDER } from "../../../src/rtk/here.js";
import { furtherInstructions, importsIn } from "../../../src/subjects/project/instruction-files.js";
import { enterMachine } from "./machine.js";

test("an import stands in prose, and not in code or an address", () => {
  const text = "See @a.md, and @~/b\\ c.md#top. Mail x@y.md or `cat @d.md`.\r\n```\n@e.md\n```\n@f.md\r\n~~~\n@g.md";
  expect(importsIn(text)).toEqual(["a.md", "~/b c.md", "f.md"]);
});

test("the local file, the home's files and four hops of imports are read, and no key is", async () => {
  await enterMachine({
    "app/CLAUDE.md": "@docs/1.md @~/.ssh/id_rsa @missing.md",
    "app/CLAUDE.local.md": "",
    ...Object.fromEntries([1, 2, 3, 4, 5].map((hop) => [`app/docs/${hop}.md`, `@${hop + 1}.md @../CLAUDE.md`])),
    "home/.ssh/id_rsa": "",
    "home/.claude/CLAUDE.md": "@RTK.md",
    "home/.claude/RTK.md": "",
  });
  const found = await furtherInstructions(".", ["CLAUDE.md"]);
  expect(found.map((path) => basename(path)).sort()).toEqual([
    ...["1.md", "2.md", "3.md", "4.md"],
    ...["CLAUDE.local.md", "CLAUDE.md", "RTK.md"],
  ]);
});

test("a personal exclusion faults only the user's own files, and an import from outside the project is not read", async () => {
  const [CURL, HEAD] = [
    "RTK rewrites `curl a` to `rtk curl a`.\n",
    "RTK rewrites `head -n 5 f` to `rtk read f --max-lines 5`.\n",
  ];
  const { run } = await enterMachine({
    [`home/${CONFIG_FOLDER}/config.toml`]: '[hooks]\nexclude_commands = ["curl"]',
    "home/.claude/CLAUDE.md": CURL,
    "app/CLAUDE.md": `${CURL}\n${HEAD}\n@../team.md\n`,
    "team.md": HEAD,
  });
  const { findings } = JSON.parse((await run("doctor", "--write", "--json")).stdout);
  const faulted = findings.filter(({ kind }) => kind === "statement-false").map(({ source }) => source.file);
  expect(faulted.sort()).toEqual([expect.stringMatching(/home\/.claude\/CLAUDE.md$/)]);
  expect(readFileSync("CLAUDE.md", "utf8")).toBe(`${CURL}\n${HEAD.replace("max", "head")}\n@../team.md\n`);
  expect(readFileSync("../team.md", "utf8")).toBe(HEAD);
});
