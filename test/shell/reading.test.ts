import fc from "fast-check";
import { expect, test } from "vitest";
import { loadClassifier } from "../../src/shell/classify.js";
import { applyEdits, quote } from "../../src/shell/edit.js";
import { sameReading } from "../../src/shell/reading.js";
import { programName, unquote } from "../../src/shell/word.js";

const classify = await loadClassifier();

test.each([
  ["a;b", "a; b"],
  ["a&", "a & "],
  ["  a\n\n\nb\n", "a\nb"],
  ["a &&\n  b", "a && b"],
  ["a \\\n b", "a b"],
  ["a\\\nb", "ab"],
  ["rtk a() { b '#'; } && \\\n c", "rtk a() { b '#'; } && c"],
  ["a # x", "a # y"],
  ["((a&1))", "(( a & 1 ))"],
  ["rtk a () { b; }||\nc # d\n", "rtk a () { b; } || \\\n c"],
])("bash reads %j and %j alike", (a, b) => {
  expect(sameReading(classify(a), classify(b))).toBe(true);
});

test.each([
  ["case x in a) b;; esac", "case x in a) b; ; esac"],
  ["a 'b;c'", "a 'b; c'"],
  ["a\nb", "a b"],
  ["a\\\nb", "a b"],
  ["a 2>&1", "a 2 >&1"],
  ["a b\r", "a b"],
  ["((a&=1))", "((a & =1))"],
  ["cat <<E\na  b\nE", "cat <<E\na b\nE"],
  ["a ( 'b #c'", "a ( 'b #d'"],
  ["a (b", "a (c"],
])("bash reads %j and %j differently", (a, b) => {
  expect(sameReading(classify(a), classify(b))).toBe(false);
});

test("unquote leaves what bash would pass on", () => {
  expect(unquote(`a'b "c'"d \\" \\x $e"\\ f`)).toBe('ab "cd " \\x $e f');
  expect(programName('"/usr/bin"/g\\it')).toBe("git");
});

test("quote makes one printable word of any text", () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom(..."a '\"\\$`;\n\t\x1b*(#é\u202e") }), (text) => {
    const word = quote(text);
    expect(classify(`echo ${word}`).commands[0].words.map((token) => token.text)).toEqual(["echo", word]);
    expect(word).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    if (!word.startsWith("$'")) expect(unquote(word)).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("edits apply in any order, and one inside another is dropped", () => {
  const edit = (start, end, text) => ({ start, end, text });
  expect(applyEdits("abcdef", [edit(5, 5, "+"), edit(2, 3, "lost"), edit(1, 4, "-")])).toBe("a-e+f");
});
