import { execa } from "execa";
import fc from "fast-check";
import { expect, test } from "vitest";
import { searchOutputs } from "../../src/fuzz/outputs.js";
import { outputGrammar, spellPlan } from "../../src/rtk/probes/grammar.js";
import { loadClassifier } from "../../src/shell/classify.js";
import { cli, folder, release, wrapped } from "../support/index.js";

/** Five losses, each in another handler and each for another oracle. None shows on every fixture. */
const LOSSES = String.raw`case "$1 $2" in
"git status") "$real" "$@" | grep -v 'note[0-9]*u'; exit ${"$"}{PIPESTATUS[0]};;
"ls "*) "$real" "$@" | sed 's/note3x/note3q/'; exit ${"$"}{PIPESTATUS[0]};;
"read "*) "$real" "$@" | sed 31d; exit ${"$"}{PIPESTATUS[0]};;
"diff "*) "$real" "$@"; exit 0;;
"wc "*) "$real" "$@" | sed -E 's/([0-9])[0-9]/\10/g'; exit ${"$"}{PIPESTATUS[0]};;
esac`;

test("the search finds each of five planted losses, and shrinks its fixture and its command", async () => {
  const [rtk, against] = await Promise.all([release(await wrapped("1.1.0", LOSSES)), release("1.1.0")]);
  const search = { seed: 1, runs: 105, against, interrupt: new AbortController().signal };
  const found = (await searchOutputs(rtk, search)).counterexamples.filter(({ isNew }) => isNew);
  const causes = found.map(({ probe, loss }) => `${probe.heading}: ${loss.sign}`);
  expect(causes).toEqual(
    expect.arrayContaining(["git status: missing", "ls: invented", "cat: missing", "diff: exit-code", "wc: missing"]),
  );
  const { probe } = found.find(({ loss }) => loss.sign === "invented");
  expect([probe.command, probe.fixture.script.split("\n")[0]]).toEqual(["ls src", "n=3"]);
});

test("a reproduction can be pasted into bash, and shows the loss", async () => {
  const { stdout } = await cli(["fuzz", "--rtk", "1.1.0", "--seed", "1", "--runs", "45", "--run-probes", "--json"]);
  const { reproduction } = JSON.parse(stdout)
    .results.flatMap(({ findings }) => findings)
    .find((finding) => finding.reproduction);
  const lines = reproduction.split("\n");
  const [typed, rewritten] = lines.splice(-2);
  const rtk = await release("1.1.0");
  const [home, cwd] = [folder({ ".gitconfig": "[user]\nname = a\nemail = a@example.invalid\n" }), folder()];
  const env = {
    HOME: home,
    PATH: `${rtk.path.replace(/\/rtk$/, "")}:${process.env.PATH}`,
    RTK_TELEMETRY_DISABLED: "1",
  };
  // These lines come from the closed grammar, so they may be run.
  const bash = (script) => execa("bash", ["-c", script], { cwd, env, extendEnv: false, reject: false, input: "" });
  expect((await bash(lines.join("\n"))).stderr).toBe("");
  expect((await bash(rewritten)).stdout).not.toBe((await bash(typed)).stdout);
});

test("any numbers at all spell a valid command of the grammar's own tools, with no redirect or substitution", async () => {
  const classify = await loadClassifier();
  const programs = [...Object.keys(outputGrammar().tools).map((heading) => heading.split(" ")[0])];
  const [index, indexes] = [fc.nat(), fc.array(fc.nat())];
  const plans = fc.record({ tool: index, form: index, options: indexes, outlet: index, size: index, traits: indexes });
  const holds = fc.property(plans, (plan) => {
    const { text, error, commands } = classify(spellPlan(plan).command);
    expect(error).toBeNull();
    expect(text).not.toMatch(/[<>$`;&]|-delete|-exec|--output|\.\.\/| \//);
    for (const { start, end } of commands) expect(programs).toContain(text.slice(start, end).split(" ")[0]);
  });
  fc.assert(holds, { seed: 1, numRuns: 500 });
});
