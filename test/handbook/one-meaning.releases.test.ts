import fc from "fast-check";
import { expect, test } from "vitest";
import { RELEASES } from "../support/index.js";
import { bothReadings } from "./one-meaning.support.js";

const pick = (...texts) => fc.constantFrom(...texts);
const sentence = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === "string" ? pick(part) : part))).map((words) => words.join(" "));
const IS = pick("is rewritten.", "is never rewritten.");

const SENTENCE = fc.oneof(
  sentence(
    "A call with",
    pick("$(...)", "backticks", "<(...)", "a variable", "a heredoc", "a here-string", "2>&1", "a comment"),
    IS,
  ),
  sentence("A call with", pick("a redirect to a file", "a redirect from a file", "/dev/null", "$((...))"), IS),
  sentence(
    pick("RTK rewrites inside", "RTK does not rewrite inside"),
    pick("bash -c.", "$(...).", "backticks.", "a subshell.", "for loops.", "while loops."),
  ),
  sentence(
    pick("&& chains", "|| chains", "Semicolon chains", "Multi-line blocks"),
    pick("go segment by segment.", "are not split.", "are never rewritten."),
  ),
  sentence("In", pick("&& chains", "; chains"), "only the first command is rewritten."),
  sentence("A producer feeding", pick("head", "sed", "wc", "tail -f", "anything"), IS),
  sentence("In a pipeline", pick("a producer", "a gh producer", "an ls producer", "an echo producer"), IS),
  sentence("In a pipeline a", pick("final", "middle"), pick("stage", "grep", "sed", "wc"), IS),
  sentence(pick("Pipelines are never rewritten.", "In a pipeline only a final grep is rewritten.")),
  sentence(pick("`git diff | head`", "`git log | wc -l`", "`ls && pwd`", "`echo a | sort`"), IS),
);

test.each(RELEASES)(
  "on %s a counterexample to a claim is an error in check, and a true claim's witness is none",
  async (version) => {
    const verdicts = [];
    for (const line of new Set(fc.sample(SENTENCE, { seed: 1, numRuns: 400 }))) {
      const { claims, witnesses, faulted } = await bothReadings(line, version);
      const failed = witnesses.filter(({ passed }) => !passed).map(({ command }) => command);
      expect.soft(faulted, line).toEqual(expect.arrayContaining(failed));
      // A line that affirms one thing of pipelines is read as a whole list, which a witness's other stages can belie.
      if (failed.length === 0 && !/^(A producer|In a pipeline).* is rewritten|^`/.test(line))
        expect.soft(faulted, line).toEqual([]);
      expect
        .soft(
          claims.map(({ verdict }) => verdict),
          line,
        )
        .not.toContain("unchecked");
      verdicts.push(...claims.map(({ verdict }) => verdict));
    }
    expect(verdicts.filter((verdict) => verdict === "contradicted").length).toBeGreaterThan(20);
  },
);
