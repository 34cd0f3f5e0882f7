import { groupBy } from "../base/lists.js";
import type { Row } from "../base/rows.js";
import { count, percent, withCommas } from "../base/words.js";
import { isError } from "../checks/check.js";
import { findingsIn, groupFindings } from "../checks/groups.js";
import { CHECKS, FINDING_KINDS, type Finding, type FindingKind, isBreak, isGap, kindsFor } from "../checks/index.js";
import { type Examined, mergeResults, publicResults, type Result } from "../checks/result.js";
import { examine, examineProbes } from "../observe/examine.js";
import { runProbes, uncheckedProbes } from "../observe/probes.js";
import { ruleCommands } from "../observe/rule-commands.js";
import { addExactSpellings } from "../remedies/exact-spelling.js";
import { addRemedies, remediesOf } from "../remedies/index.js";
import { findingSections, resultTest, verdictOf } from "../report/findings.js";
import { nextSteps } from "../report/remedies.js";
import type { Entry, Report } from "../report/report.js";
import { type Agreement, describeEvidence, type Tally, tally } from "../report/tally.js";
import { describeRtk, rtkJson } from "../rtk/describe.js";
import { digestOf, NO_SET_UP } from "../rtk/environment.js";
import { type Rtk, withVariant } from "../rtk/open.js";
import type { OutputRuns } from "../rtk/probes/results.js";
import { sameReply } from "../rtk/reply.js";
import type { Input } from "../subjects/commands/input.js";
import { builtInCases, readCorpus } from "../subjects/commands/read.js";
import { type CommonFlags, engineOptions, type Session, skippedNote } from "./session.js";

/** The built-in cases speak of RTK's defaults, so one whose answer the user's set-up changes expects nothing. */
async function builtInCasesFor(rtk: Rtk): Promise<Input[]> {
  const cases = await builtInCases();
  const defaults = { ...rtk.environment, ...NO_SET_UP };
  if (digestOf(defaults) === digestOf(rtk.environment)) return cases;
  const compared = await withVariant(rtk, defaults, (baseline) =>
    examine(rtk, cases, { kinds: [], also: ["baseline"], baseline, shown: null }),
  );
  const moved = new Set(
    compared
      .filter(({ baseline, actual }) => baseline && !sameReply(baseline.hook, actual))
      .map(({ command }) => command),
  );
  return cases.map((input) =>
    input.case && moved.has(input.command) ? { ...input, case: { ...input.case, expected: null } } : input,
  );
}

/**
 * Accepted findings that no longer occur. Without a `source`, the config file accepts it. A cause of a kind that this
 * run did not look for is not fixed, only unseen.
 */
export function findFixed(
  inputs: Input[],
  results: Result[],
  known: Map<string, string>,
  unseen: { inCases: FindingKind[]; anywhere: FindingKind[] },
): { cause: string; source: Input["source"] }[] {
  const found = new Map(
    results.flatMap(({ command, findings }) =>
      findings.length > 0 ? [[command, findings.map(({ cause }) => cause)] as const] : [],
    ),
  );
  const anywhere = new Set([...found.values()].flat());
  const wasSought = (cause: string, others: FindingKind[]): boolean =>
    !others.some((kind) => CHECKS[kind].causes?.test(cause));
  return [
    ...inputs.flatMap(({ command, source, case: stated }) =>
      (stated?.known ?? [])
        .filter(({ cause }) => !found.get(command)?.includes(cause) && wasSought(cause, unseen.inCases))
        .map(({ cause }) => ({ cause, source })),
    ),
    ...[...known.keys()]
      .filter((cause) => !anywhere.has(cause) && wasSought(cause, unseen.anywhere))
      .map((cause) => ({ cause, source: null })),
  ];
}

/** The kinds of finding that a run cannot find on a case's own command, and those that it cannot rule out anywhere. */
function unseenKinds(hasRules: boolean, hasFiles: boolean, ranProbes: boolean): Parameters<typeof findFixed>[3] {
  const notRun = FINDING_KINDS.filter((kind) => !kindsFor("test").includes(kind));
  const unless = (holds: boolean, kind: FindingKind): FindingKind[] => (holds ? [] : [kind]);
  return {
    inCases: [...notRun, "call-changed", ...unless(hasRules, "permission-changed")],
    // With FILES, the commands that are made from the rules are not tried.
    anywhere: [...notRun, ...unless(ranProbes, "call-changed"), ...unless(hasRules && !hasFiles, "permission-changed")],
  };
}

function tableRow(name: string, sum: Tally): string[] {
  const right = ({ right, wrong }: Agreement): string => percent(right, right + wrong);
  const { predicted } = sum;
  const unsure = percent(predicted.unsure, predicted.right + predicted.wrong + predicted.unsure);
  return [
    name,
    withCommas(sum.commands),
    withCommas(sum.rewritten),
    right(predicted),
    unsure,
    right(sum.handbook),
    right(sum.check),
    withCommas(sum.errors),
  ];
}

/** What RTK's answers were compared with, and how each comparison came out. */
function comparisonRows(results: Examined[], { predicted, handbook, check }: Tally, ruleFile?: string): Row[] {
  const having = (holds: (finding: Finding) => boolean): number =>
    results.filter(({ findings }) => findings.some(holds)).length;
  const share = ({ right, wrong }: Pick<Agreement, "right" | "wrong">): string =>
    `${withCommas(right)} of ${withCommas(right + wrong)}`;
  const [stated, failed] = [
    results.filter(({ input }) => input.case?.expected).length,
    having(({ kind }) => kind === "case-failed"),
  ];
  const [broken, unknown] = [having(isBreak), having((one) => isBreak(one) && !one.known)];
  const rows: ([string, string] | false)[] = [
    stated > 0 && [
      "recorded answers",
      `${withCommas(stated)} of the commands have their expected rewrite on file, even where it is a known bug; RTK gives it for ${withCommas(stated - failed)}`,
    ],
    [
      "our prediction",
      `of which parts of a chain or pipe get rewritten is right for ${share(predicted)}, and a miss would be a surprise in RTK${predicted.unsure > 0 ? `. We made none for ${predicted.unsure} more, with unusual syntax` : ""}`,
    ],
    [
      "RTK's own preview",
      `\`rtk hook check\`, with which people try a command, shows what agents really get for ${share(check)}`,
    ],
    // The built-in paragraph would mean nothing to a newcomer, so only the user's own gets a row.
    ruleFile !== undefined && [
      "your RTK paragraph",
      `in ${ruleFile} is right for ${share(handbook)} chains and pipes; a miss on shell syntax that it does not mention is only a warning`,
    ],
    [
      "the typed command",
      broken === 0
        ? "should mean the same in bash as its rewrite, and each does"
        : `should mean the same in bash as its rewrite. For ${broken} it does not: ${broken - unknown} because of known bugs in RTK, and ${unknown} because of new ones`,
    ],
  ];
  return rows.flatMap((row): Row[] => (row ? [[...row, { prose: true }]] : []));
}

function probesNote(probed: Result[], outputs: OutputRuns): string[] {
  const ran = probed.filter(({ run }) => run);
  const faulty = ran.filter(({ findings }) =>
    findings.some((one) => isError(one) && one.kind === "call-changed"),
  ).length;
  const misleading = [...outputs.values()].filter(({ verdict }) => verdict === "misleading").length;
  return [
    `Ran ${count(ran.length, "probe")} of calls: on ${faulty}, the call or the exit code is changed.`,
    `Ran ${count(outputs.size, "probe")} of output: on ${misleading}, it misleads. --verbose lists the known faults.`,
    ...uncheckedProbes(outputs).map(({ what, why }) => `Not checked: ${what}: ${why}.`),
  ];
}

export async function test(
  files: string[],
  flags: CommonFlags & { format?: string; json?: boolean },
  session: Session,
): Promise<Report> {
  const corpus = files.length > 0 ? await readCorpus(files) : undefined;
  const rtk = await session.open();
  const { inputs, skipped } = corpus ?? { inputs: await builtInCasesFor(rtk), skipped: 0 };
  const { options, ruleFile } = await engineOptions(session, flags, inputs.length);
  const ofRules = corpus ? [] : await ruleCommands(rtk);
  const isOfRule = new Set(ofRules.map(({ command }) => command));
  const probes = flags.runProbes ? await runProbes(rtk, options) : undefined;
  const probed = probes ? await examineProbes(rtk, probes, options) : [];
  const examined = [
    ...(await examine(
      rtk,
      inputs.filter(({ command }) => !isOfRule.has(command)),
      { ...options, also: flags.json || flags.format === "json" ? ["missed", "output"] : ["missed"] },
    )),
    // A command that is made from a rule is there for that rule. Whether RTK breaks it is beside the point.
    ...(await examine(rtk, ofRules, { ...options, kinds: ["permission-changed", "model-wrong"] })),
  ];

  await addRemedies(rtk, findingsIn(examined).filter(isGap), options);
  await addExactSpellings(rtk, examined, options.exact);
  const results = mergeResults(examined, probed);

  const [total, findings] = [tally(results), findingsIn(results)];
  const byTopic = [...groupBy(results, ({ input }) => input.topic)];
  const topics = byTopic.map(([topic, members]) => ({ topic, ...tally(members) }));
  const fixed = findFixed(
    inputs.filter(({ command }) => !isOfRule.has(command)),
    results,
    options.known,
    unseenKinds(Boolean(rtk.environment.permissions?.host), corpus !== undefined, probed.length > 0),
  );
  const fixedEntries = fixed.map(
    ({ cause, source }): Entry => ({
      level: "notice",
      word: "fixed",
      title: `${cause} is accepted ${source ? "here" : "in the config file"} but no longer occurs`,
      source,
      rows: [],
    }),
  );

  const ok = total.errors === 0;
  return {
    heading: [describeRtk(rtk)],
    sections: [
      ...findingSections(groupFindings(findings), { rtk }),
      { verbose: !corpus, entries: fixedEntries },
      {
        title: `We asked RTK's hook how it would rewrite ${count(total.commands, corpus ? "command" : "sample command")}, ran none of them, and compared each answer with these:`,
        rows: comparisonRows(results, total, ruleFile),
      },
      {
        verbose: true,
        table: [
          ["topic", "commands", "rewritten", "predicted", "unsure", "paragraph", "hook check", "errors"],
          ...topics.map((sum) => tableRow(sum.topic, sum)),
          ...(topics.length > 1 ? [tableRow("all", total)] : []),
        ],
      },
      {
        verbose: true,
        lines: [
          "Percentages say how often rtk-conform's prediction, the RTK paragraph and `rtk hook check` match the real hook, on compound commands.",
        ],
      },
      {
        lines: [...skippedNote(skipped), ...(probes ? probesNote(probed, probes.outputs) : [])],
      },
      { verbose: !corpus, lines: [describeEvidence(total.evidence)] },
    ],
    next: nextSteps(findings),
    verdict:
      ok && !corpus
        ? `OK: RTK shows no new bug on ${count(total.commands, "sample command")}. Only a new one fails this test, and --verbose lists the known ones`
        : verdictOf(total.commands, total),
    ok,
    json: {
      rtk: rtkJson(rtk),
      summary: { ...total, skipped },
      topics,
      fixed,
      remedies: remediesOf(findings),
      results: publicResults(results),
    },
    suites: () => byTopic.map(([topic, members]) => [topic, members.map((result) => resultTest(result, { rtk }))]),
  };
}
