import { unlessFaulty } from "../base/errors.js";
import { chunks, groupBy, memoize, once, shortestFirst, uniqueBy } from "../base/lists.js";
import { note } from "../base/notes.js";
import { count } from "../base/words.js";
import type { FileChange } from "../base/write-files.js";
import { isError } from "../checks/check.js";
import { commandOf, findingsIn } from "../checks/groups.js";
import { type Finding, type FindingKind, isAboutCommand, isGap } from "../checks/index.js";
import { type Draft, remedyId, remedyOf } from "../checks/remedy.js";
import type { Examined } from "../checks/result.js";
import type { SetUpFault } from "../checks/set-up/fault.js";
import { observeAll } from "../observe/commands.js";
import { type ExamineOptions, examine } from "../observe/examine.js";
import { handlersIn } from "../observe/rule-commands.js";
import { type Rtk, withoutRules, withVariant } from "../rtk/open.js";
import { loadClassifier } from "../shell/classify.js";
import { generatedInput, type Input } from "../subjects/commands/input.js";
import { exclusionOf, prefixTwinsOf, withRemedies } from "./apply.js";
import { proposeExclusion, proposeForOutput } from "./for-break.js";
import { proposeForGap } from "./for-gap.js";
import type { Proposal, Proposed, RemedyContext } from "./proposal.js";
import { costsOf, liftsRule, losesRule, overreachTest, sampleRewrites } from "./trial.js";

export interface MendOptions extends Pick<ExamineOptions, "exact" | "runProbes"> {
  /** Also look for remedies of warnings, and try however many there are. */
  thorough?: boolean;
  /** RTK as the user's other agents meet it. They all share its config, so an exclusion must lift none of their rules. */
  peers?: Rtk[];
}

/**
 * Ranking exclusions and trying other spellings take many calls to RTK. So unless the search is `thorough`, only this
 * many groups of findings get them, those with the shortest commands.
 */
const MOST_RANKED = 40;

/** An exclusion is tried on at most this many findings of one cause. If it mends all of those, the rest get it too. */
const MOST_CONFIRMED = 40;

/** Findings that one remedy should mend, and the options that are left to try. */
interface Attempt {
  findings: Finding[];
  proposal: Proposal;
  options: Draft[][];
  isMended?: boolean;
}

/** The edit of a document is one remedy, whose text is the new lines. Its statements have been verified already. */
function editOf({ path, before, after }: FileChange): Draft {
  const old = new Set(before?.split(/\r?\n/));
  return {
    kind: "edit",
    file: path,
    text: (after ?? "")
      .split(/\r?\n/)
      .filter((line) => !old.has(line))
      .join("\n"),
  };
}

function proposeForSetUp({ details }: SetUpFault, { rtk: { environment } }: RemedyContext): Proposal[] {
  const twins = (details?.untwinned ?? []).map((rule) => prefixTwinsOf(rule, environment.permissions?.host));
  const exclusions = (details?.lacking ?? []).map((pattern) => [exclusionOf(pattern, environment)]);
  return [...twins, ...exclusions].map((drafts) => ({ options: [drafts] }));
}

const PROPOSERS: Partial<
  Record<FindingKind, (finding: never, context: RemedyContext) => Proposed | Promise<Proposed>>
> = {
  "broken-rewrite": proposeExclusion,
  "call-changed": proposeExclusion,
  "output-changed": proposeForOutput,
  "permission-changed": proposeForGap,
  "set-up": proposeForSetUp,
};

const isOf = (kind: Draft["kind"], { options: [option] }: Attempt): boolean => option?.[0]?.kind === kind;
const inputsOf = (findings: Finding[]): Input[] =>
  findings.filter(isAboutCommand).map(({ subject }) => subject.command.input);
/** Runs checks again with the drafts applied. Undefined if RTK refuses that set-up, as when it excludes every control. */
const examineUnder = (
  rtk: Rtk,
  drafts: Draft[],
  inputs: Input[],
  options: ExamineOptions,
): Promise<Examined[] | undefined> =>
  unlessFaulty(() =>
    withVariant(rtk, withRemedies(rtk.environment, drafts), (on) => examine(on, inputs, { ...options, shown: null })),
  );

async function attemptsFor(rtk: Rtk, findings: Finding[], options: MendOptions): Promise<Attempt[]> {
  const classify = await loadClassifier();
  const handlers = once(() => sampleRewrites(rtk).then(handlersIn));
  const propose = (finding: Finding) => {
    const retry: RemedyContext["retry"] = async (commands, drafts = []) =>
      examineUnder(await withoutRules(rtk), drafts, commands.map(generatedInput), {
        ...options,
        kinds: [finding.kind],
      });
    return PROPOSERS[finding.kind]?.(finding as never, { rtk, classify, retry, handlers });
  };
  const proposals = await Promise.all(findings.map(propose));
  const proposed = findings.flatMap((finding, index) =>
    [proposals[index] ?? []].flat().map((proposal) => ({ finding, proposal })),
  );
  return [
    ...groupBy(proposed, ({ finding, proposal }) => `${finding.cause} ${JSON.stringify(proposal.options)}`).values(),
  ].map((same) => {
    const { proposal } = same[0] as (typeof same)[number];
    return { findings: same.map(({ finding }) => finding), proposal, options: proposal.options };
  });
}

/** The findings that are gone with the drafts applied. Undefined if the drafts do harm, or if RTK refuses that set-up. */
async function trial(
  rtk: Rtk,
  drafts: Draft[],
  findings: Finding[],
  options: MendOptions,
): Promise<Set<Finding> | undefined> {
  const mended = findings.filter(isAboutCommand).map(commandOf).sort(shortestFirst).slice(0, MOST_CONFIRMED);
  for (const one of drafts[0]?.kind === "exclude" ? new Set([rtk, ...(options.peers ?? [])]) : [])
    if ((await unlessFaulty(() => liftsRule(one, drafts, mended))) !== false) return undefined;
  const kinds = [...new Set(findings.map(({ kind }) => kind))];
  const after = await examineUnder(rtk, drafts, inputsOf(findings), { ...options, kinds });
  const key = (finding: Finding): string => `${finding.cause} ${finding.severity} ${commandOf(finding)}`;
  const left = new Set(findingsIn(after ?? []).map(key));
  return after && new Set(findings.filter((finding) => !left.has(key(finding))));
}

/** Tries the first option of each attempt in one set-up, and gives it to each finding that it mends. */
async function tryTogether(rtk: Rtk, attempts: Attempt[], options: MendOptions): Promise<void> {
  const drafts = uniqueBy(
    attempts.flatMap(({ options: [option = []] }) => option),
    remedyId,
  );
  if (drafts.length === 0) return;
  // Whether a twin catches a rewrite is known from the host's model, so one command of each attempt confirms it.
  const sampleOf = (one: Attempt): Finding[] => one.findings.slice(0, isOf("rule", one) ? 1 : MOST_CONFIRMED);
  const mended = await trial(rtk, drafts, attempts.flatMap(sampleOf), options);
  if (!mended) {
    // The draft that does harm is found by halving.
    for (const half of drafts.length > 1 && attempts.length > 1 ? chunks(attempts, Math.ceil(attempts.length / 2)) : [])
      await tryTogether(rtk, half, options);
    return;
  }
  const costs = await costsOf(rtk, drafts);
  const remedies = new Map(drafts.map((draft, index) => [remedyId(draft), remedyOf(draft, costs[index] ?? 0)]));
  for (const attempt of attempts) {
    const own = (attempt.options[0] ?? []).flatMap((draft) => remedies.get(remedyId(draft)) ?? []);
    const sample = sampleOf(attempt);
    const confirmed = sample.filter((one) => mended.has(one));
    const helped = confirmed.length === sample.length ? attempt.findings : confirmed;
    for (const finding of helped) finding.remedies = [...(finding.remedies ?? []), ...own];
    attempt.isMended = helped[0] === attempt.findings[0];
  }
}

/** Works through each attempt's options until one passes. */
async function tryInTurn(rtk: Rtk, attempts: Attempt[], options: MendOptions): Promise<void> {
  const overreaches = attempts.some((one) => isOf("rule", one)) ? await overreachTest(rtk) : undefined;
  const ranked = attempts.map(async (one): Promise<Attempt> => {
    const all = (await one.proposal.rank?.()) ?? one.options;
    return {
      ...one,
      options: all.filter((set) => !set.some((draft) => draft.kind === "rule" && overreaches?.(draft))),
    };
  });
  // All twins are tried in one set-up. So are the exclusions that close gaps, since they match different commands.
  const setUpFor = ({ findings: [first], options: [option] }: Attempt): string =>
    option?.[0]?.kind === "rule"
      ? "twins"
      : isGap(first as Finding)
        ? `${option?.[0]?.optional}`
        : JSON.stringify(option);
  for (let open = await Promise.all(ranked); open.length > 0; ) {
    await Promise.all([...groupBy(open, setUpFor).values()].map((batch) => tryTogether(rtk, batch, options)));
    open = open.flatMap((one) =>
      one.isMended || one.options.length < 2 ? [] : { ...one, options: one.options.slice(1) },
    );
  }
}

/**
 * An exclusion holds for the whole machine, so a command that only a document has gets none. The fault of a package
 * script, or a gap in a rule, still gets one.
 */
function withoutExamples(attempt: Attempt): Attempt {
  const isExample = (one: Finding): boolean =>
    isAboutCommand(one) && one.subject.command.input.isExample === true && !one.source && !isGap(one);
  return attempt.findings.every(isExample)
    ? { ...attempt, options: [], proposal: { ...attempt.proposal, options: [], rank: undefined } }
    : attempt;
}

/** Gives the first spelling that is sound, and that gets past no permission rule. */
async function respell(rtk: Rtk, finding: Finding, { respellings }: Proposal, options: MendOptions): Promise<void> {
  for (const respelling of (await respellings?.()) ?? []) {
    const [before, after] = await observeAll(rtk, [commandOf(finding), respelling.command], ["rulings"], {
      exact: true,
    });
    const [result] = await examine(rtk, [generatedInput(respelling.command)], {
      ...options,
      kinds: [finding.kind],
      exact: true,
    });
    if (!before || !after || result?.findings.some(isError) || losesRule(before, after)) continue;
    finding.respelling = respelling;
    return;
  }
}

/** Gives each of the findings, which are shortest first, the remedies that mend it and pass the trial. */
export async function searchRemedies(rtk: Rtk, open: Finding[], given: MendOptions): Promise<void> {
  const options = { exact: given.exact, runProbes: given.runProbes, peers: given.peers };
  const remedyFor = memoize((change: FileChange) => remedyOf(editOf(change), 0));
  for (const finding of open) {
    const changes = "statement" in finding.subject ? (finding.details as FileChange[] | undefined) : undefined;
    if (changes?.length) finding.remedies = changes.map(remedyFor);
  }
  const all = (await attemptsFor(rtk, open, options)).map(withoutExamples);
  const costly = all.filter(({ proposal }) => proposal.rank ?? proposal.respellings);
  const skipped = given.thorough ? [] : costly.splice(MOST_RANKED);
  if (skipped.length > 0)
    note(
      `no remedy was looked for in ${count(skipped.length, "more group")} of commands; give one of them to \`rtk-conform check\``,
    );
  const attempts = all.filter((one) => !skipped.includes(one));
  if (attempts.some(({ options }) => options.length > 0)) await tryInTurn(rtk, attempts, options);
  const unmended = attempts.flatMap(({ findings, proposal }) => {
    const finding = findings.slice(0, MOST_CONFIRMED).find(({ remedies }) => !remedies);
    return finding && isError(finding) ? { finding, isFirst: finding === findings[0], proposal } : [];
  });
  await Promise.all(
    unmended.map(async ({ finding, isFirst, proposal }) => {
      finding.remedies = [];
      const [own] = isFirst ? [{ proposal }] : await attemptsFor(rtk, [finding], options);
      if (own) await respell(rtk, finding, own.proposal, options);
    }),
  );
}
