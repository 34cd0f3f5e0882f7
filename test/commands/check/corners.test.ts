import { spawnSync } from "node:child_process";
import { join } from "node:path";
import fc from "fast-check";
import { stringify } from "smol-toml";
import { expect, test } from "vitest";
import { explainCommand } from "../../../src/commands/check/explain.js";
import { REFERENCE_RULE } from "../../../src/handbook/rule.js";
import { examine } from "../../../src/observe/examine.js";
import { readVocabulary } from "../../../src/rtk/vocabulary.js";
import { loadClassifier } from "../../../src/shell/classify.js";
import { quote } from "../../../src/shell/edit.js";
import { folder, release } from "../../support/index.js";
import { listOf, textOfPieces } from "../../support/inputs.js";

const classify = await loadClassifier();

function open(version, exclusions) {
  if (!exclusions) return release(version);
  const config = stringify({ hooks: { exclude_commands: exclusions } });
  return release(version, { rtkConfig: join(folder({ "c.toml": config }), "c.toml") });
}

const explain = async (command, version = "0.50.0") =>
  explainCommand(await release(version), command, { rule: REFERENCE_RULE });

test.each([
  ["0.40.0", 'git commit -am "$(cat <<X\nv1\nX\n)" -q', "rewritten"],
  ["0.50.0", 'git commit -am "$(cat <<X\nv1\nX\n)" -q', "unchanged"],
  ["0.40.0", "cd a && \\\nls", "unchanged"],
  ["0.50.0", "ls; echo a 1>& 2", "unchanged"],
  ["1.1.0", "ls; read a <& 3", "unchanged"],
  ["0.50.0", "ls; count[`id -u`]+=1", "unchanged"],
  ["0.50.0", "ls; bits[a|b]=1", "unsure"],
  ["0.50.0", "ls; echo a >&2x", "unsure"],
  ["0.50.0", "git log | tail", "rewritten", ["^git status\\s+\\S"]],
  ["0.50.0", "/opt/rtk/vendor/bin/phpunit && pwd", "rewritten"],
  ["0.50.0", "git log | tail '-'f", "unchanged"],
  ["0.50.0", "ls\necho a ]]", "unchanged"],
])("on %s %j is predicted %s, with no error", async (version, command, kind, exclusions) => {
  const [{ predicted, findings }] = await examine(await open(version, exclusions), listOf([command]));
  const errors = findings.filter(({ severity, cause }) => severity === "error" && !cause.includes("despite"));
  expect([predicted.kind, errors]).toEqual([kind, []]);
});

test("no answer is inferred where RTK may read the quotes otherwise than bash", async () => {
  const odd = 'git log -S "${a//"\'"/}" > log.txt';
  const blocked = Array.from({ length: 520 }, (_, n) => `ls ${n} > out.txt`);
  const results = await examine(await release("0.50.0"), listOf([...blocked, odd]));
  expect(results[1].actual.evidence).toBe("inferred");
  expect(results.at(-1).findings.map(({ cause }) => cause)).toContain("output-into-file");
});

test.each([
  ["a=`b | c`", ["assignment", "backticks", "pipeline"]],
  ["a `b \\`c && d\\``", ["backticks", "backticks", "and-chain"]],
  ["a `b |`", ["backticks"]],
  ["a[$(b)]=1", ["assignment", "command-substitution"]],
  ["a=([b;c]=1 [$(d)]=2)", ["assignment", "array", "command-substitution"]],
  ["shopt -s extglob\nls !(a|b)", ["multi-line"]],
  ["shopt -s extglob; ls !(a|b)", null],
  ["[[ -n < ]]", null],
  ["[[ a == b == c ]]", null],
  ["[[ ( -y ) && ! a < b ]]", ["test"]],
])("%j has the constructs %j", (command, kinds) => {
  const { error, constructs } = classify(command);
  expect(error ? null : constructs.map(({ kind }) => kind)).toEqual(kinds);
});

test.each([
  ["0.50.0", "ls; declare -A m=([a;b]=1)", "error array-value-split"],
  ["0.50.0", "declare -A m; ls; m[a&b]=1", "error assignment-changed"],
  ["0.50.0", "ls; m[a&b]=1", "warning operators-in-subscript"],
  ["0.50.0", "shopt -s extglob\nls; echo +(a&b)", "error word-changed"],
  ["0.49.0", "tail -3 {a,b}.log", "warning several-files"],
  ["0.49.0", "tail -3 '*.log'", ""],
  ["0.49.0", 'tail -3 "$HOME/@types/a.log"', ""],
  ["0.49.0", 'tail -3 "${logs[@]}"', "warning several-files"],
  ["0.40.0", "f() { cd a && ls; }; exec >a.log; f", "error output-into-file"],
  ["0.50.0", "PATH=/opt/bin\nls", "warning path-prefix"],
  ["0.50.0", "(export PATH=/opt/bin); export PATH=/a:$PATH; ls", ""],
  ["0.50.0", "shopt -s expand_aliases\nalias du=dust\ndu -h", "error shell-function"],
  ["0.50.0", "shopt -s expand_aliases\nalias du=dust\nunalias du\ndu -h", ""],
  ["0.40.0", "exec &>all.log\nexec 4>&2; ls", "error output-into-file"],
  ["0.40.0", "exec 3>&1 >a.log; exec >&3; ls", ""],
  ["0.50.0", "python3 -m mypy .", "warning other-install"],
  ["0.50.0", "rails test:system", "warning rails-as-rake"],
  ["0.50.0", "rtk export A=1", "warning rtk-before-builtin"],
  ["0.45.0", "head -4 a.txt", "warning exclusion-escaped", ["head"]],
  ["0.50.0", "git -C a show HEAD:b", "warning exclusion-escaped", ["^git show [^ ]*:"]],
  ["0.50.0", "git show HEAD", "", ["^git show [^ ]*:"]],
])("on %s the rewrite of %j has %j", async (version, command, found, exclusions) => {
  const [{ findings }] = await examine(await open(version, exclusions), listOf([command]));
  const breaks = findings.filter(({ kind }) => kind === "broken-rewrite");
  expect(breaks.map(({ severity, cause }) => `${severity} ${cause}`).join()).toBe(found);
});

test.each([
  ["tail -F a.log", "RTK has a rule for tail, but `-F` stops it"],
  ["gh pr list --json url --template t", /`gh pr list`, but `--json url` and `--template t` stop it/],
  ["tail -4 a b", "RTK has a rule for tail, but the extra argument `b` stops it"],
  ["taskset 1 ls", "RTK does not look behind the wrapper `taskset 1`"],
  ["A=`ls`", /inside a substitution/],
  ["git rebase main", /^RTK has no rule for `git rebase`, though/],
  ["$CC a.c", /cannot tell which program/],
])("the reason for %j", async (command, message) => {
  expect((await explain(command)).segments[0].reasons[0].message).toMatch(message);
});

test("no rule is denied of a program that RTK rewrites in some known form", async () => {
  const commands = readVocabulary().flatMap(({ section, text }) => (section === "commands" ? [text] : []));
  const results = await examine(await release("0.50.0"), listOf(commands, "generated"));
  const programs = (kind) => results.filter(({ actual }) => actual.kind === kind).map((r) => r.command.split(" ")[0]);
  const partly = programs("rewritten").filter((program) => programs("unchanged").includes(program));
  for (const program of new Set(partly)) {
    const [{ reasons }] = (await explain(`${program} --odd odd`)).segments;
    expect(reasons.map(({ message }) => message)).not.toContain(`RTK has no rule for ${program}`);
  }
});

test.each([
  ["cd a && git pull && echo $(b)", "cd a && git pull"],
  ["git show ${R}:a | head", 'git show $R":a" | head'],
  ["git log ${A} | head\necho {b,${C}}d ${E}", "git log $A | head\necho {b,${C}}d ${E}"],
  ["npm test -- a", "npm run test -- a"],
  ["docker-compose ps", "docker compose ps"],
  ["sudo -u a git log", undefined],
  ["gh pr view 1 --json title", undefined],
  ["git diff | git apply", undefined],
  ["test -f $(a) && git push", undefined],
])("for %j the advice is %j", async (command, advised) => {
  expect((await explain(command)).advice[0]?.command).toBe(advised);
});

const pick = (...texts) => fc.constantFrom(...texts);
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(""));
const SEGMENT = joined(
  pick("", "", "A=1 ", "sudo ", "env -C a "),
  pick("git push", "git -C a log", "npm --prefix a run b", "ls -l", "cd a", "head -2 a"),
  pick("", " b", " ${A}", " ${A}:h", " ${A}b/${B}", " {a,${A}}b", " a@{1}", " $(id)", " >f", " 2>'/dev/null'"),
  pick("", "", " | head", " |& cat", " | wc -l", " | sh"),
);
const CALL = joined(pick("", "# don't\n"), SEGMENT, fc.oneof(pick(""), joined(pick(" && ", "; ", "\n"), SEGMENT)));

/** Each word with its quotes gone and its variables marked, as bash and zsh alike would bound their names. */
const wordsOf = (text) =>
  classify(text).commands.map(({ assignments, words }) =>
    [...assignments, ...words].map((word) =>
      word.text.replace(/\$\{(\w+)\}|\$(\w+(?::\w)?)/g, "«$1$2»").replace(/['"]/g, ""),
    ),
  );

test("advice keeps every word of a command and of all that is ahead of it", async () => {
  let advised = 0;
  for (const command of fc.sample(CALL, { seed: 1, numRuns: 160 })) {
    for (const { command: advice, caveat } of (await explain(command)).advice) {
      const [typed, kept] = [wordsOf(command), wordsOf(advice)];
      expect(kept, command).toEqual(caveat === null ? typed : typed.slice(0, kept.length));
      advised++;
    }
  }
  expect(advised).toBeGreaterThan(10);
});

test("a quoted text is one word to bash, and the very same text", () => {
  const texts = fc.sample(textOfPieces(["\u00a0", "##[", "'", "\\", "\n", "=", "$(", "!"]), { seed: 1, numRuns: 200 });
  const usable = texts.filter((text) => !text.includes("\0"));
  // Only printf runs: the texts are its quoted arguments.
  const { stdout } = spawnSync("bash", ["-c", `printf '%s\\0' ${usable.map(quote).join(" ")}`], { encoding: "utf8" });
  expect(stdout.split("\0").slice(0, -1)).toEqual(usable);
});
