import fc from "fast-check";
import { expect, test } from "vitest";
import { generateParagraph, verifyParagraph } from "../../src/handbook/edit/generate-paragraph.js";
import { LENGTHS } from "../../src/handbook/edit/wording.js";
import { COMMON_FILTERS } from "../../src/handbook/programs.js";
import { readParagraph } from "../../src/handbook/read/read-paragraph.js";
import { ruleOf } from "../../src/handbook/read/rule-of.js";
import { release } from "../support/index.js";
import { notHolding } from "./generate.support.js";
import { LINE, MARKS, mendedFor, OLD_PROFILE, POLICY, textsWith, withProfile } from "./support.js";

const profiles = fc.record({
  blockers: fc.subarray(Object.keys(MARKS)),
  separators: fc.oneof(fc.constant(["&&", "||", ";", "\n"]), fc.subarray(["&&", "||", ";", "\n"])),
  consumers: fc.oneof(fc.constant("any"), fc.subarray(COMMON_FILTERS, { maxLength: COMMON_FILTERS.length - 1 })),
  finals: fc.subarray(["grep", "rg", "wc", "jq"]),
  middle: fc.boolean(),
  strangers: fc.subarray(["gh", "find"]),
});

test("the lines for 0.45.0 and 0.50.0 are each false on the other", async () => {
  const [older, newer] = [await release("0.45.0"), await release("0.50.0")];
  expect(await notHolding(newer, await generateParagraph(older))).toContain(
    "in a pipeline only what the line lists is rewritten",
  );
  expect(await notHolding(older, await generateParagraph(newer))).toContain("a producer that feeds head is rewritten");
});

test("the line for a release that behaves as the old ones", async () => {
  expect(await generateParagraph(await withProfile(OLD_PROFILE))).toMatchInlineSnapshot(
    `"Automatic RTK: a Bash call containing a heredoc is never rewritten. A call containing $(...), backticks, <(...) or a redirect to or from a file is still rewritten. &&, || and ; chains are rewritten segment by segment. In multi-line blocks only the first line is rewritten. In a pipeline RTK rewrites only a supported producer feeding any command (git diff | sort); find is no such producer (find . -name x | sort is not rewritten)."`,
  );
});

test("a budget picks a shorter wording, or is refused", async () => {
  const rtk = await release("0.50.0");
  const line = await generateParagraph(rtk, { label: "RTK:", maxBytes: 260 });
  expect(line).toMatch(/^RTK: .{1,255}$/);
  expect(textsWith(await verifyParagraph(rtk, line, "RTK:"), "contradicted", "vacuous", "unchecked")).toEqual([]);
  await expect(generateParagraph(rtk, { maxBytes: 100 })).rejects.toThrow(/no true RTK paragraph fits in 100 bytes/);
});

test("for any profile, the line holds and reads back as that profile", async () => {
  const property = fc.asyncProperty(profiles, fc.constantFrom(450, 400), async (profile, maxBytes) => {
    const rtk = await withProfile(profile);
    const line = await generateParagraph(rtk, { maxBytes });
    expect(line).toMatch(/^[ -~]{1,450}$/);
    expect(await notHolding(rtk, line)).toEqual([]);
    const { effects, pipeline } = ruleOf(readParagraph(line.replace("Automatic RTK: ", "")));
    expect(Object.keys(MARKS).filter((kind) => effects[kind] === "blocks")).toEqual(profile.blockers);
    const separators = { "&&": "and-chain", "||": "or-chain", ";": "sequence", "\n": "multi-line" };
    expect(Object.keys(separators).filter((mark) => effects[separators[mark]] === "splits")).toEqual(
      profile.separators,
    );
    expect(pipeline).toMatchObject({ consumers: profile.consumers, finals: profile.finals });
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("for any profile, a mended line holds, and no byte outside its false sentences changes", async () => {
  const around = fc.string({ unit: fc.constantFrom("é", "😀", "a", " ", "\r\n", "\n", "\t", "- ", ".") });
  const property = fc.asyncProperty(
    profiles,
    around,
    around,
    fc.constantFrom(...LENGTHS),
    async (profile, head, tail, length) => {
      const rtk = await withProfile(profile);
      const text = `\ufeff${head} ${LINE}\n\n${tail}`;
      const mended = await mendedFor(rtk, text, length);
      expect(await notHolding(rtk, mended)).toEqual([POLICY]);
      const failed = (await verifyParagraph(rtk, text))
        .filter(({ failure }) => failure)
        .map(({ sentence }) => sentence);
      const kept = [...new Set(failed)].reduce((rest, sentence) => rest.replace(sentence, "\0"), text).split("\0");
      const pattern = kept.map((part) => part.replace(/[$.*+?()[\]{}|]/g, "\\$&")).join("[ -~]+");
      expect(mended).toMatch(new RegExp(`^${pattern}$`));
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 50 });
});
