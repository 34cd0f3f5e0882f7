import { expect, test } from "vitest";
import { constructKinds, loadClassifier } from "../../src/shell/classify.js";
import { slice } from "../../src/shell/edit.js";

// tree-sitter-bash misreads each of these when it is given the text itself.
const classify = await loadClassifier();

test.each([
  ["a && b > f", [["a"], ["b > f"]]],
  ["a && b 2>&1 | c", [["a"], ["b 2>&1", "c"]]],
  ["a | b | c && d", [["a", "b", "c"], ["d"]]],
  ["ls | wc | cat\ngit status 2>&1", [["ls", "wc", "cat"], ["git status 2>&1"]]],
  ["a=1 b=2\nls", [["a=1 b=2"], ["ls"]]],
  ["ls\n\\rm x", [["ls"], ["\\rm x"]]],
  ["time git status", [["git status"]]],
  ["! a | b", [["a", "b"]]],
  ["a=$x/$y/z", [["a=$x/$y/z"]]],
  ["cat <<E; ls\nx\nE", [["cat <<E"], ["ls"]]],
  ["cat <<E 2>&1 | tail\nx\nE", [["cat <<E 2>&1", "tail"]]],
  ["cat <<A <<B\nB\nA\nA\nB\nls", [["cat <<A <<B"], ["ls"]]],
  ["ls <>f", [["ls <>f"]]],
])("%j has the stages %j", (text, stages) => {
  const { error, pipelines } = classify(text);
  expect(error).toBeNull();
  expect(pipelines.map((pipeline) => pipeline.stages.map((stage) => slice(text, stage)))).toEqual(stages);
});

test.each([
  ["python - <<E\nx\nE", ["python", "-"]],
  ["git log >f -n 3", ["git", "log", "-n", "3"]],
  ["time -p git status", ["git", "status"]],
  ["a=$x/$y/z", []],
  ["gi\\\nt 'a\\\nb'", ["git", "'a\\\nb'"]],
])("%j has the words %j", (text, words) => {
  expect(classify(text).commands.map((command) => command.words.map((word) => word.text))).toEqual([words]);
});

test.each(["echo ${x:-`a`}", "cat <<E\n`a`\nE"])("the backticks in %j are a substitution", (text) => {
  expect(constructKinds(classify(text))).toContain("backticks");
});

test.each([
  "ls ;;",
  "fi",
  "echo (a)",
  "a && || b",
  "{ }",
  "if a; then fi",
  "a | ! b",
  "[[ a b ]]",
  "[[ a == ( ]]",
  "f() a",
  "f() g() { a; }",
  "for x { a; }",
  "for x; do a; }",
  "coproc; a",
  "a >",
  "a > 2>&1",
  "case x in a b) c;; esac",
])("%j is invalid, and more input would not mend it", (text) => {
  expect(classify(text)).toMatchObject({ error: { message: expect.any(String) }, incomplete: false, commands: [] });
});

test.each(["a 'b", 'a "$(b', "a `b", "a ${b", "a &&", "a |\n", "if a; then b", "(a", "f()", "[[ a", "A=(a", "coproc"])(
  "%j is invalid until more follows",
  (text) => {
    expect(classify(text)).toMatchObject({ error: { message: expect.any(String) }, incomplete: true });
  },
);

test.each(["cat <<E\nx", "a \\"])("bash takes %j, though a prompt would wait for more", (text) => {
  expect(classify(text)).toMatchObject({ error: null, incomplete: true });
});

test.each(["", " \n", "# a", "[[ a == =~ && b ]]", "for x in a; { b; }", "((a); b)", "time", "a 2>&1>f", "a &\\\n& b"])(
  "%j is valid",
  (text) => {
    expect(classify(text)).toMatchObject({ error: null, incomplete: false });
  },
);
