import { expect, test } from "vitest";
import { measureGuide } from "../../src/handbook/guide/generate-guide.js";
import { asFilter, COMMON_FILTERS } from "../../src/handbook/programs.js";
import { verifierFor } from "../../src/handbook/verify/question.js";
import { measureOutputs } from "../../src/rtk/probes/measure-outputs.js";
import { outputProbeSet } from "../../src/rtk/probes/output-probes.js";
import { loadClassifier } from "../../src/shell/classify.js";
import { RELEASES, release } from "../support/index.js";
import { guideFor } from "./guide.support.js";

// Other calls than those by which the guide was measured.
const FORMS = {
  "`$(...)`": "ls -la; echo $(date)",
  backticks: "ls -la; echo `date`",
  "`<(...)`": "ls -la; echo <(date)",
  "a heredoc": "ls -la; python3 - <<PY\n1\nPY",
  "`> file`": "ls -la; date > now.txt",
  "`< file`": "ls -la; uniq < now.txt",
  "a loop over several lines": "ls -la\nwhile false; do\n  date\ndone",
  "an `if` over several lines": "ls -la\nif false; then\n  date\nfi",
  "first in a one-line loop": "while false; do ls -la; done",
  "first in `( )`": "(ls -la)",
  "in `bash -c`": 'bash -c "ls -la"',
  "after the first line": "date\nls -la",
};

test.each(RELEASES)("each order of the guide is true of RTK %s", async (version) => {
  const [rtk, classify] = [await release(version), await loadClassifier()];
  const guide = await guideFor(version, { maxBytes: 5000 });
  const isRewritten = async (call) => (await rtk.hook(call)).text?.includes("rtk ls") === true;
  expect(await isRewritten("ls -la")).toBe(true);

  for (const [words, call] of Object.entries(FORMS))
    expect([words, guide.includes(words)]).toEqual([words, !(await isRewritten(call))]);
  const allowed = /piped into (.*)/.exec(guide)?.[1];
  for (const filter of COMMON_FILTERS) {
    const isSaidToPass = allowed === undefined || allowed.includes(`\`${filter}\``);
    expect([filter, await isRewritten(`ls -la | ${asFilter(filter)}`)]).toEqual([filter, isSaidToPass]);
  }

  // Each tool that it warns of is run through RTK now, and misleads.
  const { misleading } = await measureGuide(await verifierFor(rtk));
  const probes = misleading
    .filter(({ name }) => guide.includes(`- \`${name}\``))
    .map(({ fault, probe }) =>
      outputProbeSet().probes.find((one) => one.command === probe && one.fault?.cause === fault.cause),
    );
  expect(probes.length).toBeGreaterThan(2);
  const runs = await measureOutputs(rtk, probes, classify);
  expect([...runs.values()].map(({ verdict }) => verdict)).toEqual(probes.map(() => "misleading"));
  // With the variable before each command, RTK leaves a whole chain or pipe alone.
  expect(guide).toContain("put `RTK_DISABLED=1` before each command");
  const exact = ["cd src &&", "git log |", "grep a;", "head -3 a"].map((part) => `RTK_DISABLED=1 ${part}`).join(" ");
  expect(await rtk.hook(exact)).toEqual({ kind: "unchanged" });
});
