import { join, resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { SetupError } from "../../../src/base/errors.js";
import { parseRtkConfig } from "../../../src/rtk/rtk-config.js";
import { parseConfig } from "../../../src/subjects/config/config-file.js";
import { loadSettings } from "../../../src/subjects/config/load-settings.js";
import { folder } from "../../support/index.js";
import { textOfPieces } from "../../support/inputs.js";

test("the config file is found upwards, and its paths are relative to it", async () => {
  const text =
    '\ufeffrtk = "0.51.0"\r\nrtk-config = "c.toml"\r\n[handbook]\r\nfiles = ["a.md", { path = "b.md", max-bytes = 9 }]\r\n[known]\r\nyadm = "unused"';
  const at = folder({ "rtk-conform.toml": text, "a/b/keep": "" });
  const { rtk, rtkConfig, handbook, known } = await loadSettings(join(at, "a/b"));
  expect([rtk, resolve(rtkConfig), known]).toEqual(["0.51.0", join(at, "c.toml"), new Map([["yadm", "unused"]])]);
  expect(handbook.files.map(({ path, maxBytes }) => [resolve(path), maxBytes])).toEqual([
    [join(at, "a.md"), undefined],
    [join(at, "b.md"), 9],
  ]);
});

test.each([
  ["rtk = 5", '"rtk" must be string, not 5'],
  ['rkt = "0.50.0"', 'unknown key "rkt"'],
  ['\nrtk = "', "rtk-conform.toml:2: not valid TOML"],
  ['[known]\nyadm = ""', '"known.yadm" must not be empty'],
  ["[[handbook.files]]\nmax-bytes = 1", '"handbook.files.0.path" is missing'],
])("a fault is named: %j", (text, message) => {
  expect(() => parseConfig(text, "rtk-conform.toml")).toThrow(message);
});

test("each exclusion of RTK's config knows its line", () => {
  const { exclusions } = parseRtkConfig(
    '# exclude_commands = ["x"]\n[hooks]\nexclude_commands = [ # "y"\n  "a", \'b#\',\n  "c\\"",\n]',
    "c.toml",
  );
  expect(exclusions).toMatchObject([
    { pattern: "a", line: 4 },
    { pattern: "b#", line: 4 },
    { pattern: 'c"', line: 5 },
  ]);
});

test.each([parseConfig, parseRtkConfig])("any text is read or refused, with no crash (%#)", (parse) => {
  const pieces = [
    "rtk",
    "hooks",
    "exclude_commands",
    "[hooks]\n",
    "[known]\n",
    "[[handbook.files]]\n",
    "handbook",
    "path",
    " = ",
    '"a"',
    "1",
    "[",
    "]",
    "{",
    "}",
    ".",
    "\n",
  ];
  fc.assert(
    fc.property(textOfPieces(pieces), (text) => {
      try {
        parse(text, "a.toml");
      } catch (error) {
        expect(error).toBeInstanceOf(SetupError);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});
