import { describe, expect, test } from "vitest";
import { verifyParagraph } from "../../src/handbook/edit/generate-paragraph.js";
import { findCopies } from "../../src/handbook/read/find-copies.js";
import { release } from "../support/index.js";
import { BLOCKERS, LINE, mendedFor, PIPES, PIPES_ON_045, POLICY, SEGMENTS, textsWith } from "./support.js";

const BODY = LINE.replace("Automatic RTK: ", "");
const wrap = (text, width, newline) =>
  text.replace(new RegExp(`(?=.{${width + 1}})(.{1,${width}}) `, "g"), `$1${newline}`);
const bodies = (text, label) => findCopies(text, label).map(({ body }) => body.text);
const mend = async (text, version = "0.45.0") => mendedFor(await release(version), text);

/** Each puts a line on one physical line of a file. */
const PLACES = {
  paragraph: (line) => `# Rules\n\n${line}\n\nNext.\n`,
  "the whole file, after a byte order mark": (line) => `\ufeff${line}`,
  bullet: (line) => `- First.\n- ${line}\n- Last.\n`,
  "numbered item, CRLF": (line) => `1. ${line}\r\n2. Last.\r\n`,
  "bullet, CR": (line) => `* ${line}\r* Last.\r`,
  "middle of a bullet": (line) => `- Scout (uses \`jq\`, and "rg"): ${line}\n## Next\n`,
  "bold label": (line) => `${line.replace("Automatic RTK:", "**Automatic RTK:**")}\n`,
  "bold label before its colon": (line) => `${line.replace("Automatic RTK:", "__Automatic RTK__:")}\n`,
  "all in italics": (line) => `*${line}*\n`,
  heading: (line) => `## ${line.replace(": ", ":\n\n")}\n\nNext.`,
  "table cell": (line) => `| Rule | ${line.replaceAll("|", "\\|")} | all |\n| a | b | c |\n`,
  "JSON string": (line) => `{"context": "Rules\\n- ${line}\\n- Last.", "more": 1}\n`,
  "Python string": (line) => `RULE = '${line}'\nMORE = 1\n`,
  "shell string": (line) => `echo "${line.replace(/[$|]/g, "\\$&")}" > rule.txt\n`,
  "code fence": (line) => `\`\`\`text\n${line}\n\`\`\`\n`,
  HTML: (line) => `<li>${line.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</li><li>Last.</li>`,
  "typographic marks": (line) => `${line.replaceAll("...", "…").replace("a call", "a\u00a0call")}\n`,
  "two blanks after each full stop": (line) => `${line.replaceAll(". ", ".  ")}  \n`,
};

describe.each(Object.entries(PLACES))("%s", (_, place) => {
  test("is found whole", () => expect(bodies(place(LINE))).toEqual([BODY]));
  test("is mended in place", async () =>
    expect(await mend(place(LINE))).toBe(place(LINE.replace(PIPES, PIPES_ON_045))));
});

describe.each([
  ["paragraph", "", "\n"],
  ["bullet, CRLF", "- ", "\r\n  "],
  ["block quote", "> ", "\n> "],
  ["bullet in a block quote", "> - ", "\n>   "],
  ["block quote in a bullet", "- > ", "\n  > "],
  ["shell comment", "# ", "\n# "],
])("hard-wrapped %s", (_, lead, newline) => {
  const line = LINE.replace("git diff | head", "git diff | head -n 5");
  const place = (width) =>
    `${lead}${wrap(`Also, ${line}`, width, newline)}${lead === "# " ? "\nset -e" : "\n\nNext."}\n`;

  test("is found whole at any width", () => {
    for (let width = 12; width < 100; width++)
      expect(bodies(place(width))).toEqual([line.replace("Automatic RTK: ", "")]);
  });

  test.each([50, 72])("is mended at width %i, and stays wrapped", async (width) => {
    const text = place(width);
    const mended = await mend(text);
    expect(bodies(mended)).toEqual([BODY.replace(PIPES, PIPES_ON_045)]);
    expect(mended.startsWith(text.slice(0, text.search(/A\W+supported/)))).toBe(true);
    expect(mended.endsWith(text.slice(text.indexOf("gh.") + 3))).toBe(true);
    expect(mended.split(newline)).toHaveLength(
      mended.split("\n").length - text.split("\n").length + text.split(newline).length,
    );
    expect(Math.max(...mended.split("\n").map(({ length }) => length))).toBeLessThan(width + 16);
  });
});

test("a label with a list under it is one line", async () => {
  const list = (pipes) =>
    `Automatic RTK:\n- ${BLOCKERS.slice(0, -1)}\n- ${SEGMENTS}\n- ${pipes}\n- ${POLICY}\n\n- Next.\n`;
  expect(await mend(list(PIPES))).toBe(list(PIPES_ON_045));
});

test("code spans and emphasis read as plain words, and go with their sentence", async () => {
  const text =
    "Automatic RTK: **In a pipeline** a producer feeding `head` (“git diff | head”) is *rewritten*. Be _brief_.";
  expect(textsWith(await verifyParagraph(await release("0.50.0"), text), "holds")).toHaveLength(2);
  expect(await mend(text)).toBe(`Automatic RTK: ${PIPES_ON_045} Be _brief_.`);
});

test("each copy has its line number, and a mention of the label is no copy", () => {
  const text = `See the \`Automatic RTK:\` line, or "Automatic RTK:".\r\n\r\n${LINE} ${LINE}\n\n${LINE}`;
  expect(findCopies(text).map(({ line, body }) => [line, body.text])).toEqual([3, 3, 5].map((line) => [line, BODY]));
});

test("a bracket that is never closed does not run the line into the next bullet", () => {
  expect(bodies("- Automatic RTK: `$(` blocks it.\n- Next.")).toEqual(["`$(` blocks it."]);
});

test("another label is taken literally", () => {
  expect(bodies(`RTK (hook): ${BODY}\n\nRTK hook: no.`, "RTK (hook):")).toEqual([BODY]);
  expect(bodies(`Rewrites: ${BODY}`, "Rewrites")).toEqual([BODY]);
});

test.each([
  [
    "only the constructs that it names",
    "Heredocs and 2>&1 block the rewrite.",
    "A Bash call containing a heredoc is never rewritten. A call containing 2>&1 is still rewritten.",
  ],
  ["a lone example", "`git diff | head` is rewritten.", "`git diff | head` is not rewritten."],
  [
    "the first of two on pipelines",
    "A producer feeding head is rewritten. Be brief. gh is no producer.",
    `${PIPES_ON_045} Be brief.`,
  ],
  [
    "each topic of one sentence",
    "&& chains go by segment, and producers are rewritten.",
    `&& chains are rewritten segment by segment. ${PIPES_ON_045}`,
  ],
  [
    "only its false part, between semicolons",
    "&& chains go by segment; producers are rewritten; gh is not; ask Ops.",
    `&& chains go by segment; i${PIPES_ON_045.slice(1, -1)}; ask Ops.`,
  ],
])("a false sentence is replaced: %s", async (_, before, after) => {
  expect(await mend(`Automatic RTK: Mind this. ${before}`)).toBe(`Automatic RTK: Mind this. ${after}`);
});

test("a false sentence that also holds policy is not dropped", async () => {
  await expect(
    mend("Automatic RTK: a producer feeding head is rewritten, but ask Ops before you rely on it."),
  ).rejects.toThrow(/a\.md:1: .*"ask Ops before you rely on it".*the truth is "In a pipeline/);
});
