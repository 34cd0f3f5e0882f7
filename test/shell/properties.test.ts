import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { generatorsOf, misclassified } from "../../src/fuzz/generate.js";
import { loadGrammar } from "../../src/fuzz/grammar.js";
import { loadClassifier } from "../../src/shell/classify.js";

const classify = await loadClassifier();
const scripts = generatorsOf(loadGrammar())("script");

const SYNTAX = [
  ..."a b=1 c=( ; ;; && || | & ( ) (( )) { } [[ ]] =~ if then fi for in do done case esac ! time coproc".split(" "),
  ..."function f() > 2>&1 <<E E <<< # $( $(( ${ $' <( ` ' \" \\".split(" "),
  ...[" ", " ", "\n", "\r", "\0", "\ud800"],
];
const soup = fc.oneof(
  fc.string({ unit: fc.constantFrom(...SYNTAX), maxLength: 30 }),
  fc.array(fc.constantFrom(...SYNTAX), { maxLength: 12 }).map((words) => words.join(" ")),
  fc.string({ unit: "binary" }),
);

test("any text gives a parsed whose tokens are in order and whose spans are inside it", () => {
  const property = fc.property(soup, (text) => {
    const { tokens, constructs, commands } = classify(text);
    const inside = [...tokens, ...constructs, ...commands].every(
      ({ start, end }) => 0 <= start && start <= end && end <= text.length,
    );
    return inside && tokens.every((token, index) => index === 0 || tokens[index - 1].end <= token.start);
  });
  fc.assert(property, { seed: 1, numRuns: 10_000 });
});

test("the classifier recovers each generated tree", () => {
  const property = fc.property(scripts, (generated) => {
    expect(misclassified(generated, classify(generated.text))).toBeNull();
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

// With -n, bash reads the text and runs none of it. A malformed [[ ]] shows only on standard error.
function bashAccepts(text) {
  const { status, stderr } = spawnSync("bash", ["-n"], { input: `${text}\n`, encoding: "utf8" });
  return status === 0 && stderr.replace(/.*warning:.*\n/g, "") === "";
}

// It needs bash 5 or later.
test("bash and the classifier agree on what is valid, also with a token taken out", () => {
  const verdicts = fc.sample(fc.tuple(scripts, fc.nat()), { seed: 1, numRuns: 150 }).flatMap(([{ text }, choice]) => {
    const tokens = classify(text).tokens.filter(({ kind }) => kind !== "operand");
    const { start, end } = tokens[choice % tokens.length];
    return [text, text.slice(0, start) + text.slice(end)].map((one) => [one, bashAccepts(one)]);
  });
  expect(verdicts.filter(([text, valid]) => valid !== (classify(text).error === null))).toEqual([]);
  expect(verdicts.filter(([, valid]) => !valid).length).toBeGreaterThan(20);
});

test("the WebAssembly parser gives the same parsed commands", async () => {
  const loaded = vi.fn();
  vi.resetModules();
  vi.doMock("web-tree-sitter", (original) => {
    loaded();
    return original();
  });
  vi.stubEnv("RTK_CONFORM_PARSER", "wasm");
  const viaWasm = await (await import("../../src/shell/classify.js")).loadClassifier();
  vi.unstubAllEnvs();
  expect(loaded).toHaveBeenCalled();
  const texts = [
    ...fc.sample(scripts, { seed: 2, numRuns: 500 }).map(({ text }) => text),
    "if a; then b; done",
    "{ a; } }",
  ];
  for (const text of texts) {
    const [{ constructs, error }, native] = [viaWasm(text), classify(text)];
    expect({ constructs, error }, text).toEqual({ constructs: native.constructs, error: native.error });
  }
});
