import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { loadGrammar } from "../../src/fuzz/grammar.js";
import { cli, folder, jsonLines, release } from "../support/index.js";

const FEW = ["fuzz", "--rtk", "0.50.0", "--seed", "1", "--runs", "24"];

test("findings are printed as the contract's document, and saved once, as cases that show them again", async () => {
  const cwd = folder();
  const first = await cli([...FEW, "--json", "--save", "found.sh"], { cwd });
  const { schema, rtk, results, summary } = JSON.parse(first.stdout);
  expect([first.exitCode, schema, rtk.version, summary.runs]).toEqual([1, 1, "0.50.0", 24]);
  expect(results[0]).toMatchObject({
    source: null,
    constructs: expect.any(Array),
    predicted: { kind: expect.any(String) },
    handbook: { kind: expect.any(String) },
    actual: { kind: "rewritten", evidence: "alone" },
    check: { kind: "rewritten" },
  });
  expect(results[0].findings[0]).toMatchObject({ kind: "broken-rewrite", severity: "error", known: false });

  const saved = readFileSync(join(cwd, "found.sh"), "utf8");
  const second = await cli([...FEW, "--save", "found.sh"], { cwd });
  expect(second.stderr).toBe("rtk-conform: note: Saved 0 new cases to found.sh");
  expect(readFileSync(join(cwd, "found.sh"), "utf8")).toBe(saved);
  expect(second.stdout).toMatch(/^Covered \d+ of 38 constructs and \d+ of 703 pairs/m);
  expect(second.stdout).toContain(`rtk-conform ${FEW.join(" ")}\n`);

  const causes = (rows) => rows.flatMap(({ findings }) => findings.map(({ cause }) => cause));
  const tested = await cli(["test", "--rtk", "0.50.0", "--json", "found.sh"], { cwd });
  expect(causes(JSON.parse(tested.stdout).results)).toEqual(expect.arrayContaining(causes(results)));

  const accepted = causes(results).map((cause) => `${cause} = "seen"`);
  writeFileSync(join(cwd, "rtk-conform.toml"), ["[known]", ...accepted].join("\n"));
  expect((await cli(FEW, { cwd })).exitCode).toBe(0);
});

test("no command is executed, neither a generated one nor one from a file", async () => {
  const cwd = folder();
  const [log, calls, touched] = ["ran", "calls", "touched"].map((name) => join(cwd, name));
  const words = [...loadGrammar().values()]
    .flat()
    .flatMap(({ parts }) => parts.flatMap(({ text }) => text?.match(/[a-z][\w-]*/g) ?? []));
  const programs = {
    ...Object.fromEntries([...words, "touch"].map((name) => [name, `#!/bin/sh\necho "$0" >> '${log}'\n`])),
    "logging-rtk": `#!/bin/sh\necho "$1 $2" >> '${calls}'\nexec '${(await release("0.50.0")).path}' "$@"\n`,
  };
  const bin = folder(programs);
  for (const name of Object.keys(programs)) chmodSync(join(bin, name), 0o755);
  writeFileSync(
    join(cwd, "mine.jsonl"),
    jsonLines([`touch x; ls $(: > '${touched}')`, `: > '${touched}'`, "git status"]),
  );

  const run = { cwd, env: { PATH: bin } };
  const { stdout } = await cli(
    ["fuzz", "--rtk", join(bin, "logging-rtk"), "--seed", "1", "--runs", "2", "--json", "mine.jsonl"],
    run,
  );
  expect(JSON.parse(stdout).summary.compared).toBe(2);
  expect(new Set(readFileSync(calls, "utf8").trim().split("\n"))).toEqual(
    new Set(["--version ", "hook claude", "hook check"]),
  );
  expect([existsSync(log), existsSync(touched)]).toEqual([false, false]);

  // The control: running a program from the vocabulary does trip the wire.
  await execa("git", [], run);
  expect(existsSync(log)).toBe(true);
});

test.each([
  [["--seed", "x"], "--seed <number>' argument 'x' is invalid. It must be a whole number."],
  [["--time", "0"], "It must be a number of seconds"],
  [["--save", "no/such.sh"], "no/such.sh: no such folder"],
  [["--save", "notes.txt"], "notes.txt:1: expected a case's"],
  [["--against", "./absent"], "absent"],
  [["broken.jsonl"], "broken.jsonl: nothing to mutate"],
])("%j is refused in one line", async (args, message) => {
  const cwd = folder({ "notes.txt": "mine\n", "broken.jsonl": jsonLines(["ls 'open"]) });
  const { exitCode, stdout, stderr } = await cli([...FEW, ...args], { cwd });
  expect([exitCode, stdout, stderr.split("\n").length]).toEqual([2, "", 1]);
  expect(stderr).toContain(message);
});
