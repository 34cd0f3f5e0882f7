import { expect, test } from "vitest";
import { constructKinds, isLoneCommand, loadClassifier } from "../../src/shell/classify.js";
import { slice } from "../../src/shell/edit.js";

const classify = await loadClassifier();
const sources = (text, kind) =>
  classify(text)
    .constructs.filter((found) => found.kind === kind)
    .map((found) => slice(text, found));

test.each([
  ["and-chain", "a && b", "&&"],
  ["or-chain", "a || b", "||"],
  ["sequence", "a; b;", ";"],
  ["background", "a & b", "&"],
  ["multi-line", "\na\n\nb\n", "\n"],
  ["pipeline", "x; ! a | b 2>&1; y", "a | b 2>&1"],
  ["stderr-pipe", "a |& b", "|&"],
  ["negation", "! a !", "!"],
  ["timed", "time -p a time", "time"],
  ["coprocess", "coproc N { a; }", "coproc"],
  ["command-substitution", 'a "x$(b ")")y"', '$(b ")")'],
  ["command-substitution", "a $(case x in y) b;; esac) c", "$(case x in y) b;; esac)"],
  ["command-substitution", "a $((b); c)", "$((b); c)"],
  ["backticks", "a `b \\$c` d", "`b \\$c`"],
  ["process-substitution", "diff <(a) b", "<(a)"],
  ["output-substitution", "tee >(a) b", ">(a)"],
  ["arithmetic-expansion", "a $(( (1 + 2) > 3 )) b", "$(( (1 + 2) > 3 ))"],
  ["arithmetic-expansion", "a $[1&2]", "$[1&2]"],
  ["parameter-expansion", 'a "${x:-"}"}" b', '${x:-"}"}'],
  ["redirect-to-file", "a 2>> log b", "2>> log"],
  ["redirect-to-file", "a >&log", ">&log"],
  ["redirect-to-file", "a >/dev/null.txt", ">/dev/null.txt"],
  ["redirect-from-file", "a 3<in b", "3<in"],
  ["redirect-null", 'a &>"/dev/null"', '&>"/dev/null"'],
  ["redirect-descriptor", "a 2>&1", "2>&1"],
  ["redirect-descriptor", "a {fd}>&-", "{fd}>&-"],
  ["heredoc", "a <<-'E' b\n\tx\n\tE", "<<-'E'"],
  ["here-string", "a <<< 'x y' b", "<<< 'x y'"],
  ["subshell", "a; (b; c) >f", "(b; c)"],
  ["group", "{ a; } | b", "{ a; }"],
  ["for-loop", "for x in do done; do a; done; b", "for x in do done; do a; done"],
  ["for-loop", "for ((;;)) { a; }; b", "for ((;;)) { a; }"],
  ["for-loop", "select x\ndo a; done", "select x\ndo a; done"],
  ["while-loop", "a | until b; do c; done", "until b; do c; done"],
  ["if", "if a; then b; elif c; then d; else e; fi; f", "if a; then b; elif c; then d; else e; fi"],
  ["case", "case x in (a|b) c;& *) esac; d", "case x in (a|b) c;& *) esac"],
  ["function", "f ()\n{ a; }; f", "f ()\n{ a; }"],
  ["function", "function f ( a ); f", "function f ( a )"],
  ["test", "[[ a < b && $x =~ ^(a| b)$ ]] && c", "[[ a < b && $x =~ ^(a| b)$ ]]"],
  ["arithmetic-command", "((a << 1)) && b", "((a << 1))"],
  ["assignment", "A[1]+='x y' b C=1", "A[1]+='x y'"],
  ["array", "declare -a A=(x 'y)' # z)\n)", "(x 'y)' # z)\n)"],
  ["ansi-c-quote", "a $'it\\'s' b", "$'it\\'s'"],
  ["quoted-newline", "a 'x\ny' \"z\\\n\"", "'x\ny'"],
  ["continuation", "a \\\n b 'c\\\n'", "\\\n"],
  ["comment", "a b#c $# # it's\nd", "# it's"],
  ["shell-wrapper", "x; env bash -lc 'a'", "env bash -lc 'a'"],
  ["shell-wrapper", "bash -Eeuo pipefail -c a; bash a.sh -c b", "bash -Eeuo pipefail -c a"],
  ["shell-wrapper", "ionice -c 3 sh +O a -c -- b; bash -o c a", "ionice -c 3 sh +O a -c -- b"],
  ["comment", "echo 😀 # é", "# é"],
])("%s in %j spans %j", (kind, text, source) => {
  expect(classify(text).error).toBeNull();
  expect(sources(text, kind)).toEqual([source]);
});

test.each([
  "a '$(b) `c` > d && e'",
  'a "x > y | z; \\$(b)"',
  "a \\; \\| \\> \\& \\(",
  "echo if for { } ! done [[",
  "[ a = b ]",
  "a {b,c} x=1",
])("%j holds no construct", (text) => {
  expect(classify(text)).toMatchObject({ error: null, constructs: [] });
});

test("only an unquoted heredoc expands", () => {
  expect(constructKinds(classify("cat <<E\n$(a)\nE"))).toEqual(["heredoc", "command-substitution"]);
  expect(constructKinds(classify("cat <<\\E\n$(a)\nE"))).toEqual(["heredoc"]);
});

test("what stands inside a substitution is nested, and its commands are not the top level's", () => {
  const { constructs, commands } = classify("a $(b | c)");
  expect(constructs.map(({ kind, nested }) => [kind, nested])).toEqual([
    ["command-substitution", false],
    ["pipeline", true],
  ]);
  expect(commands).toHaveLength(1);
});

test("a command knows its pipeline, and the compounds around it", () => {
  const [, inner] = classify("a; f() { for x; do b; done | c; }").commands;
  const loop = inner.pipeline.parent;
  expect(loop.pipeline.stages.map(({ kind }) => kind)).toEqual(["for-loop", "simple"]);
  expect(loop.pipeline.parent.pipeline.parent).toMatchObject({ kind: "function", name: "f" });
});

test.each([
  ["A=1 git status 2>&1\n", true],
  ["git status > f", false],
  ["git log $(a)", false],
  ["git status;", false],
  ["! git status", false],
])("whether %j is a lone command", (text, lone) => {
  expect(isLoneCommand(classify(text))).toBe(lone);
});
