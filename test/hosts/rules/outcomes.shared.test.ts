import { expect, test } from "vitest";
import { isLooser } from "../../../src/hosts/rules/host.js";
import { examine } from "../../../src/observe/examine.js";
import { textOf } from "../../../src/rtk/reply.js";
import { sharedRows } from "../../support/index.js";
import { corpusCommands, listOf, seededSample } from "../../support/inputs.js";
import { FOLDERS } from "./outcomes.support.js";
import { judgeUnder, TEAM_RULES, under } from "./support.js";

test.each(["0.50.0", "1.1.0"])("on %s every measured call of real Claude Code is reproduced", async (version) => {
  const rows = sharedRows("permissions/claude-code.jsonl");
  let unsure = 0;
  for (const { rules, command, typed, releases } of rows) {
    const { rewrite, decision, rewritten } = releases[version];
    const [{ actual, permission, findings }] = await examine(await under(version, rules), listOf([command]));
    const what = `${command} under ${JSON.stringify(rules)}`;
    expect.soft([textOf(actual), actual.decision], what).toEqual([rewrite, decision]);
    expect.soft([typed, "unsure"], what).toContain(permission.typed);
    expect.soft([rewritten, "unsure"], what).toContain(permission.rewritten);
    unsure += Number(Object.values(permission).includes("unsure"));
    const own = findings.filter(({ kind }) => kind === "permission-changed");
    if (isLooser(rewritten, typed)) expect.soft(own, what).toHaveLength(1);
    else
      expect
        .soft(
          // These calls were measured in the default mode. With no mode set, a gap in auto mode is an error too.
          own.filter(({ severity, details }) => severity === "error" && !details.isUnaskedInAuto),
          what,
        )
        .toEqual([]);
    expect
      .soft(
        findings.filter(({ kind }) => kind === "model-wrong"),
        what,
      )
      .toEqual([]);
  }
  expect(unsure).toBeLessThanOrEqual(1);
});

const SAMPLE = Number(process.env.BULK_SAMPLE ?? 200);

test.each(["0.50.0", "1.1.0"])("on %s bulk answers under rules equal the exact ones", async (version) => {
  const [rtk, inputs] = [await under(version, TEAM_RULES), listOf(seededSample(corpusCommands(), SAMPLE))];
  const bulk = await examine(rtk, inputs, { kinds: ["model-wrong"], shown: null });
  const exact = await examine(rtk, inputs, { kinds: [], exact: true });
  const answers = (results) => results.map(({ command, actual }) => [command, textOf(actual), actual.decision]);
  expect(answers(bulk)).toEqual(answers(exact));
  expect(bulk.filter(({ findings }) => findings.length > 0)).toEqual([]);
  expect(
    bulk.filter(({ actual }) => actual.evidence === "batch" && actual.decision === "allow").length,
  ).toBeGreaterThan(SAMPLE / 10);
  expect(bulk.filter(({ actual }) => actual.evidence === "alone").length).toBeLessThan(SAMPLE / 2);
});

test.each(["claude-code", "guards-and-modes"])("the model gives each outcome of %s.jsonl", async (name) => {
  const rows = sharedRows(`permissions/${name}.jsonl`);
  expect(rows.length).toBeGreaterThan(30);
  for (const { rules, command, typed, releases } of rows)
    for (const folders of [FOLDERS, {}]) {
      const judge = await judgeUnder(rules, { mode: rules.defaultMode ?? "default", ...folders });
      const calls = Object.values(releases).map((one) => [one.rewrite ?? command, one.decision, one.rewritten]);
      for (const [text, decision, outcome] of [[command, null, typed], ...calls]) {
        // With no folders given, /opt/shop could be the project.
        const expected = folders !== FOLDERS && text.includes("/opt/shop") ? "unsure" : outcome;
        expect.soft(judge(text, decision).permission, `${text} under ${JSON.stringify(rules)}`).toBe(expected);
      }
    }
});

test.each([
  ["outside the project", FOLDERS],
  ["inside the project", { home: "/home/ubuntu", project: "/home/ubuntu/OmniPerf-Bench" }],
])("at most a tenth of the corpus is unsure, where most of its absolute paths are %s", async (_, folders) => {
  const [judge, commands] = [await judgeUnder(TEAM_RULES, { mode: "default", ...folders }), corpusCommands()];
  const unsure = commands.filter((command) => judge(command).permission === "unsure");
  if (process.env.SHOW_FIGURES) console.log(`${unsure.length} of ${commands.length} are unsure`);
  expect(unsure.length).toBeLessThan(commands.length / 10);
});
