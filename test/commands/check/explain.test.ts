import { expect, test } from "vitest";
import { release } from "../../support/index.js";
import { causesOf, explain } from "./explain.support.js";

test.each([
  ["git diff ${BASE} | head", ["brace-with-pipe", "final-stage"], "${BASE}"],
  ["gh pr view 1 | head", ["unpiped-only", "final-stage"], "|"],
  ["git status && echo $(date)", ["command-substitution", "no-rule+command-substitution"], "$(date)"],
  ["git log | sort | head", ["unsafe-consumer", "middle-stage", "final-stage"], "sort"],
  ["git log | grep -f p", ["unsafe-consumer", "odd-final-stage"], "grep -f p"],
  ["ls |& head", ["stderr-pipe", "final-stage"], "|&"],
  ["ls | grep ${x}", ["brace-with-pipe+unsafe-consumer", "brace-with-pipe"], "${x}"],
  ["# don't\nls", ["quote-in-comment"], "# don't"],
  ["for a in b; do ls; du; done", ["loop-body", "rewritten"], "do"],
  ["f() { ls; }", ["inside-compound"], "{"],
  ["sudo -u a git log", ["behind-wrapper"], "sudo -u a"],
  ['env -u A git log --grep "$(x)"', ["behind-wrapper+command-substitution"], "env -u A"],
  ["cat -A f", ["option"], "-A"],
  ["\\ls", ["spelling"], "\\ls"],
  ["bash -lc 'ls'", ["inside-script"], "bash -lc"],
  ["a=1 ls", ["behind-assignment"], "a=1"],
  [">/dev/null ls", ["leading-redirect"], ">/dev/null"],
  ["echo git status", ["no-rule"], undefined],
  ["rtk ls && ls", ["already-prefixed", "rewritten"], undefined],
  ["timeout 5 cp rtk bin && ls", ["no-rule", "rewritten"], undefined],
])("%j is left alone for %j", async (command, causes, blamed) => {
  const explanation = await explain(command);
  const { blame } = explanation.segments[0].reasons[0];
  expect([causesOf(explanation), blame && command.slice(blame.start, blame.end)]).toEqual([causes, blamed]);
});

test("an exclusion is traced to its line, even from a pipeline", async () => {
  const { segments } = await explain("git log | grep x", "0.50.0", {
    hooks: { exclude_commands: ["jq", "^git\\s+log", "grep"] },
  });
  expect(segments.map(({ reasons }) => reasons[0].message)).toEqual([
    expect.stringMatching(/"\^git\\s\+log" in exclude_commands, at .*c.toml:2/),
    expect.stringContaining('"grep"'),
  ]);
});

test.each([
  ["git diff ${BASE} | head", "git diff $BASE | head", false],
  ["git diff HEAD@{1} | head", "git diff HEAD@'{1}' | head", false],
  ["ls |& head", "ls 2>&1 | head", false],
  ["# don't\nls", "ls", false],
  ['git add a\ngit commit -m "a\nb"', 'git add a; git commit -m "a\nb"', false],
  ["git status && echo $(date)", "git status", true],
  ["git log | sed -n '1,5p'", "git log | head -n 5", true],
  ["git diff ${A}x | head", 'git diff $A"x" | head', false],

  ["ls 'a  2>&1'|&head", "ls 'a  2>&1' 2>&1 |head", false],
])("for %j the advice is %j", async (command, advised, differs) => {
  const [{ command: offered, rewrite, caveat }] = (await explain(command)).advice;
  expect([offered, caveat !== null]).toEqual([advised, differs]);
  expect(await (await release("0.50.0")).hook(offered)).toEqual({ kind: "rewritten", text: rewrite });
});

test.each(["git log $(x)", "sudo yadm status", "bash -c 'ls && ls' | wc", "echo a"])(
  "no advice is given for %j, where RTK confirms none that is sound",
  async (command) => {
    expect((await explain(command)).advice).toEqual([]);
  },
);

test.each(["ls {a,b} | head", "git log | wc -l"])(
  "for %j there is no advice, since dropping a stage changes the question",
  async (command) => {
    expect((await explain(command)).advice).toEqual([]);
  },
);
