import fc from "fast-check";
import { expect, test } from "vitest";
import { readParagraph } from "../../src/handbook/read/read-paragraph.js";
import { CALL_PARAPHRASES } from "./call-paraphrases.js";
import { PIPELINE_PARAPHRASES } from "./pipeline-paraphrases.js";
import { UNREADABLE } from "./unreadable.js";
import { WORDINGS } from "./wordings.js";

const SHORT = {
  "command-substitution": "$()",
  backticks: "``",
  "process-substitution": "<()",
  "redirect-to-file": ">",
  "redirect-from-file": "<",
  "redirect-null": "null",
  "redirect-descriptor": "2>&1",
  "and-chain": "&&",
  "or-chain": "||",
  sequence: ";",
  "multi-line": "lines",
};

/** A statement in brief: `blocks:$()`, `*|head`, `!gh|*`, `final:grep`, `only:pipeline`, `[git diff | head]`. */
function brief(statement) {
  const { about, construct, effect, program = "*", consumer = "*", rewritten, scope, command, becomes } = statement;
  const not = rewritten ? "" : "!";
  if (about === "construct") return `${effect}:${SHORT[construct] ?? construct}`;
  if (about === "only") return `only:${scope}`;
  if (about === "example") return `${not}[${command}${becomes ? ` => ${becomes}` : ""}]`;
  return about === "producer" ? `${not}${program}|${consumer.replace(" command", "")}` : `${not}${about}:${program}`;
}

/** All that a line says, sorted. An unread clause is `?clause`. */
const readingOf = (line) =>
  [
    ...new Set(readParagraph(line).flatMap((s) => [...s.statements.map(brief), ...s.unread.map((text) => `?${text}`)])),
  ].sort();

const cases = [...WORDINGS, ...CALL_PARAPHRASES, ...PIPELINE_PARAPHRASES].flatMap(([reading, ...wordings]) =>
  wordings.map((wording) => [wording, reading]),
);

test.each(cases)("reads: %s", (wording, reading) => {
  expect(readingOf(wording)).toEqual(reading.toSorted());
});

test.each(UNREADABLE)("leaves unread, even after a claim: %s", (sentence) => {
  expect(readingOf(sentence)).toEqual([`?${sentence}`]);
  for (const claim of ["Heredocs are never rewritten.", "In a pipeline a final grep is rewritten."]) {
    expect(readParagraph(`${claim} ${sentence}`)[1]).toMatchObject({ statements: [], unread: [sentence] });
  }
});

test("a full stop in code, in brackets or in an abbreviation ends no sentence", () => {
  const sentences = ["RTK skips $(...), e.g. `echo $(ls . | wc)`.", "See docs/rtk.md (v0.50.0. Or later).", "&& works"];
  expect(readParagraph(sentences.join(" ")).map(({ text }) => text)).toEqual(sentences);
});

test("any run of a line's words is read without a fault, and every sentence is accounted for", () => {
  const words = cases.flatMap(([wording]) => wording.split(" "));
  const property = fc.property(fc.array(fc.constantFrom(...words), { maxLength: 60, size: "max" }), (run) => {
    const line = run.join(" ");
    const sentences = readParagraph(line);
    expect(sentences.map(({ start, end }) => line.slice(start, end)).join(" ")).toBe(line);
    for (const { statements, unread } of sentences) expect(statements.length + unread.length).toBeGreaterThan(0);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
