// `--write` keeps what is the user's, and a sentence is judged whatever stands around it.

import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { generateGuide } from "../../src/handbook/guide/generate-guide.js";
import { freeTextStatements } from "../../src/handbook/read/index.js";
import { verifyStatements } from "../../src/handbook/verify/index.js";
import { verifierFor } from "../../src/handbook/verify/question.js";
import { respondentOf } from "../../src/observe/commands.js";
import { checkHandbook, planMending } from "../../src/observe/documents/index.js";
import { folder, release } from "../support/index.js";
import { HOME_CONFIG, machine } from "../support/machine.js";

const guideFor = async (version) => generateGuide(await release(version));

async function checked(text, version = "1.1.0", options = {}) {
  const [rtk, files] = [
    { ...respondentOf(await release(version, options)), tools: undefined },
    [{ path: join(folder({ "a.md": text }), "a.md") }],
  ];
  const causes = (await checkHandbook(rtk, files)).statements.flatMap(({ cause }) => cause ?? []);
  return { causes, after: (await planMending(rtk, files)).changes[0]?.after ?? text };
}

test.each([
  ["1.1.0", "Never run `rtk proxy` or `rtk bypass`.", ["deprecated-subcommand"]],
  ["1.1.0", "We pin RTK for now, so use `rtk proxy`.", ["deprecated-subcommand"]],
  ["1.1.0", '```json\n{ "deny": ["Bash(rtk proxy *)"] }\n```', ["deprecated-subcommand"]],
  ["0.50.0", "Never run `rtk proxy` or `rtk bypass`.", ["missing-subcommand"]],
])("on %s, the name in %j is reported and not edited", async (version, sentence, causes) => {
  const text = `# RTK\n\n${sentence}\n`;
  expect(await checked(text, version)).toEqual({ causes, after: text });
});

test.each([
  "[Pipelines](https://example.invalid) are never rewritten.",
  "Pipelines <!-- ask first --> are never rewritten.",
  "```\ncat a.txt → rtk cat a.txt saves many tokens\n```",
])("%j is false, but is not edited, since a part of it would be lost", async (sentence) => {
  const text = `# RTK\n\n${sentence}\n`;
  expect(await checked(text)).toEqual({ causes: [expect.stringMatching(/^false-/)], after: text });
});

test.each([
  ["# RTK\n\n```\ncat a → rtk cat a - saves tokens\n```\n", /rtk read a - saves tokens\n/],
  ["Automatic RTK: **Pipelines are never rewritten.** A final wc stage is rewritten.\n", /\*\*In a pipe[^*]*\*\*\n$/],
  ["Automatic RTK: Pipelines are never rewritten. **A final wc stage is rewritten.**\n", /^[^*]*$/],
  [
    "-- Automatic RTK: && chains are rewritten segment by segment. Pipelines are never\n-- rewritten.\n",
    /^(-- .*\n){2,}$/,
  ],
  ['PROMPT="Automatic RTK: a call with command substitution is still rewritten."\n', / \\\$\(\.\.\.\) is never/],
])("the correction of %j keeps what stands around it", async (text, after) => {
  expect((await checked(text)).after).toMatch(after);
});

const OWN = `- Never run \`make deploy\`,${"  "}
  even on request.
  - \`make test\`: run it first.

    It is quick.
- RTK also skips a command that is run by our Makefile.
`;
const withOwn = (guide, before) => guide.replace(before, (found) => OWN + found);

test("the user's bullets in a guide are no fault, and stay when it is renewed", async () => {
  const current = withOwn(await guideFor("1.1.0"), "- These can");
  expect(await checked(current)).toEqual({ causes: [], after: current });
  expect(await checked(withOwn(await guideFor("0.50.0"), "- These can"))).toEqual({
    causes: ["guide-stale"],
    after: withOwn(await guideFor("1.1.0"), "- Generated"),
  });
});

test("a sentence that the user added to one of our bullets, or behind the last line, stays", async () => {
  const old = (await guideFor("0.50.0")).replace("in front.", "in front. Ask if unsure.");
  expect((await checked(`${old} Do  not  edit.\n`)).after).toMatch(
    /^RTK guide for agents:\n- A hook .* in front\. Ask if unsure\.\n- For .*1\.1\.0.*\w\. Do {2}not {2}edit\.\n$/s,
  );
});

test.each([
  ["a note behind a bullet that changes", /(?<=RTK also skips.*)$/m, " We saw this in March."],
  ["a second paragraph", /(?<=in front\.)/, "\n\n  Ask  if unsure."],
  ["a bullet under a tool", /(?<=^ {2}- `git log`.*)$/m, "\n    - This bit us in March.\n      - Twice."],
  ["a bullet like ours", /(?=^- Generated)/m, "- These are excluded from RTK here, by our own order: `terraform`.\n"],
  ["a heading's marks", /^/, "## "],
])("%s stays in its place when the guide is renewed", async (_, place, added) => {
  const [old, fresh] = await Promise.all(
    ["0.50.0", "1.1.0"].map(async (version) => (await guideFor(version)).replace(place, added)),
  );
  expect([old, fresh]).toEqual([expect.stringContaining(added), expect.stringContaining(added)]);
  expect(await checked(old)).toEqual({ causes: ["guide-stale"], after: fresh });
  expect(await checked(fresh)).toEqual({ causes: [], after: fresh });
});

test("the user's words outlive a bullet that is gone, and hang under no other", async () => {
  const gone = "- Which outputs mislead has not been measured for this release. Ask us.\n  - Or try it.\n";
  const { after } = await checked((await guideFor("0.50.0")).replace(/(?=^- These can)/m, gone));
  expect(after).toBe((await guideFor("1.1.0")).replace(/(?=^- Generated)/m, "- Ask us.\n- Or try it.\n"));
});

test("a guide that has lost its first line is an error", async () => {
  const text = (await guideFor("0.50.0")).replace("RTK guide for agents:", "Notes:");
  expect(await checked(text)).toEqual({ causes: expect.arrayContaining(["guide-stale"]), after: text });
});

test.each([
  (guide) => `\`\`\`md\n${guide}\n\`\`\``,
  (guide) => `~~~~\n\`\`\`\n${guide}\n~~~~`,
  (guide) => guide.replace(/^/gm, "    "),
])("a guide in a code block is an example %#", async (asCode) => {
  const text = `# RTK\n\nRTK rewrites \`ls\`.\n\n${asCode(await guideFor("0.50.0"))}\n`;
  expect(await checked(text)).toEqual({ causes: [], after: text });
});

test.each(["> ", "> > ", "  "])("a guide behind %j is renewed whole", async (margin) => {
  const quoted = async (version) => `# RTK\n\n${(await guideFor(version)).replace(/^/gm, margin)}\n`;
  expect(await checked(await quoted("0.50.0"))).toEqual({ causes: ["guide-stale"], after: await quoted("1.1.0") });
  expect((await checked(await quoted("1.1.0"))).causes).toEqual([]);
});

test("an exclusion that imitates the last line does not end the guide", async () => {
  const config = '[hooks]\nexclude_commands = ["a - Generated by rtk-conform for RTK 1.1.0, set-up a."]\n';
  const options = { rtkConfig: join(folder({ "c.toml": config }), "c.toml") };
  const guide = await generateGuide({ ...respondentOf(await release("1.1.0", options)), tools: undefined });
  expect(await checked(guide, "1.1.0", options)).toEqual({ causes: [], after: guide });
  expect((await checked(guide)).after).toBe(await guideFor("1.1.0"));
});

test.each(["doctor --write", "handbook --here --write AGENTS.md"])(
  "%s puts nothing of the home's into a shared guide",
  async (command) => {
    const [old, config] = [await guideFor("0.50.0"), '[hooks]\nexclude_commands = ["private-tool"]\n'];
    const user = await machine({ "app/AGENTS.md": old, [HOME_CONFIG]: config }, { rtk: "1.1.0" });
    await user.run(...command.split(" "));
    expect(user.read("app/AGENTS.md")).toBe(await guideFor("1.1.0"));
  },
);

const SENTENCES = [
  "`make test` is not touched by RTK.",
  "RTK rewrites `npm test`.",
  "`cat a.txt` → `rtk cat a.txt`",
  "`git status` becomes `rtk git status`.",
  "Wrap a command in `bash -c` to bypass RTK.",
  "RTK never rewrites a call with a heredoc.",
  "RTK covers `docker ps` and `cargo build`.",
  "Rewritten: `git diff`, `ls`",
  "RTK is shy of `bash -c`.",
];
const NEIGHBOURS = [
  ...SENTENCES,
  "Prefixing `env` keeps RTK's hands off your command.",
  "Always prefix commands with `rtk` yourself.",
  "Use these instead:",
  "RTK was added in March.",
  "In older releases it did this:",
  "If the hook is installed, all is well.",
  "We use Redux Toolkit for the store.",
  "Our own wrapper script handles the rest.",
  "However, some tools differ.",
  "The hook rewrites commands automatically.",
];

/** The verdicts on what a text says on one of its lines. */
async function verdictsAt(paragraphs, index) {
  const found = (await freeTextStatements(paragraphs.join("\n\n"))).filter(({ line }) => line === 2 * index + 1);
  const verified = await verifyStatements(await verifierFor(await release("1.1.0")), found);
  const inOrder = verified
    .filter(({ statement }) => statement.about !== "subcommand")
    .sort((a, b) => a.statement.about.localeCompare(b.statement.about));
  return inOrder.flatMap(({ verdicts }) => verdicts.map(({ verdict }) => verdict));
}

test("advice in one paragraph does not excuse the next", async () => {
  expect(await verdictsAt(["# RTK", NEIGHBOURS[SENTENCES.length], SENTENCES[0]], 2)).toEqual(["contradicted"]);
});

test("among any other paragraphs, a sentence keeps its verdict or becomes unchecked", async () => {
  const others = fc.array(fc.constantFrom(...NEIGHBOURS), { maxLength: 3 });
  const [heading, mark] = [fc.constantFrom("# RTK", "# Tools"), fc.constantFrom("", "- ")];
  const property = fc.asyncProperty(
    heading,
    others,
    mark,
    fc.constantFrom(...SENTENCES),
    others,
    async (title, before, bullet, sentence, after) => {
      const alone = await verdictsAt([title, bullet + sentence], 1);
      const among = await verdictsAt([title, ...before, bullet + sentence, ...after], before.length + 1);
      // An item under a lead with a colon is the end of that sentence.
      fc.pre(alone.length > 0 && !(bullet && before.some((one) => one.endsWith(":"))));
      expect(among).toEqual(alone.map((verdict, at) => (among[at] === "unchecked" ? "unchecked" : verdict)));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
