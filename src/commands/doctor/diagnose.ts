import { unlessFaulty } from "../../base/errors.js";
import { findingsIn } from "../../checks/groups.js";
import { type Finding, kindsFor } from "../../checks/index.js";
import type { InstalledSetUp } from "../../checks/project-snapshot.js";
import { type Examined, mergeResults } from "../../checks/result.js";
import { checkProject } from "../../checks/run.js";
import type { HandbookOptions } from "../../handbook/documents.js";
import type { HandbookResult } from "../../handbook/result.js";
import { checkHandbook } from "../../observe/documents/index.js";
import { checkEveryCopy, installedCopies } from "../../observe/documents/installed-copies.js";
import { type ExamineOptions, examine } from "../../observe/examine.js";
import { allowanceCommands, prefixedCommands, RULES_TOPIC, ruleCommands } from "../../observe/rule-commands.js";
import { tryExclusions } from "../../observe/set-up/exclusions.js";
import { wideRulesOf } from "../../observe/set-up/wide-rules.js";
import { addRemedies } from "../../remedies/index.js";
import { type Rtk, withoutRules } from "../../rtk/open.js";
import { loadClassifier } from "../../shell/classify.js";
import type { Input } from "../../subjects/commands/input.js";
import { type Log, logBadFile } from "../../subjects/project/log.js";
import { ordersPrefix, type Project } from "../../subjects/project/project.js";
import { handbookOptions, respondentsFor } from "../documents.js";
import type { Session } from "../session.js";
import { type TeamConfig, withTeamExclusions } from "./team-config.js";

/** What every diagnosis in one run of `doctor` shares. */
export interface Examination {
  session: Session;
  project: Project;
  /** The project's own commands. */
  inputs: Input[];
  options: ExamineOptions;
  team?: TeamConfig;
  installed: InstalledSetUp;
  log: Log;
}

/** All that is found in one state of the set-up. */
export interface Diagnosis {
  /** One for each agent. */
  rtks: [Rtk, ...Rtk[]];
  byAgent: Examined[][];
  results: Examined[];
  handbook?: HandbookResult;
  findings: Finding[];
}

/**
 * By default, a statement anywhere in a document counts. `newExclusions` are those that the team's config is about to
 * get.
 */
export async function checkDocuments(
  { session, project, team, log }: Pick<Examination, "session" | "project" | "team" | "log">,
  rtk: Rtk,
  newExclusions: string[] = [],
  check = checkHandbook,
  isChosen = (_path: string): boolean => true,
): Promise<HandbookResult | undefined> {
  const options: HandbookOptions = {
    ...handbookOptions(session),
    wholeFile: session.settings.handbook.wholeFile ?? true,
    mayWrite: (path) => session.mayWrite(path) && isChosen(path),
  };
  if (project.handbooks.length + installedCopies().length === 0) return undefined;
  const respondents = await respondentsFor(rtk, session, team && withTeamExclusions(team.config, newExclusions)[0]);
  return unlessFaulty(
    () => checkEveryCopy(respondents, project.handbooks, options, check),
    logBadFile(log, { isVital: true }),
  );
}

/** Every agent gets the same rewrites, so after the first only its own rules are left to try. */
async function examineAgent(
  { inputs, options, project }: Examination,
  rtk: Rtk,
  peers: Rtk[],
  earlier?: Examined[],
): Promise<Examined[]> {
  const isFirst = rtk === peers[0];
  const forRules: ExamineOptions = { ...options, kinds: ["permission-changed"], shown: null };
  if (!isFirst && !rtk.environment.permissions?.host) return [];
  const own = await examine(rtk, inputs, isFirst ? { ...options, kinds: kindsFor("doctor") } : forRules);
  const isOwn = new Set(own.map(({ command }) => command));
  // No remedy makes RTK rewrite a call that it left alone, so after one only the others are asked about again.
  const ofRules = earlier?.filter(({ input }) => input.topic === RULES_TOPIC && !input.isIllustration);
  const isSettled = ({ actual, findings }: Examined): boolean => actual.kind !== "rewritten" && findings.length === 0;
  const settled = ofRules?.filter(isSettled) ?? [];
  const open = ofRules?.flatMap((one) => (isSettled(one) ? [] : one.input)) ?? [
    ...(await ruleCommands(rtk)),
    ...((await ordersPrefix(project)) ? prefixedCommands(rtk) : []),
  ];
  const isNew = ({ command }: Input): boolean => !isOwn.has(command) && !settled.some((one) => one.command === command);
  const ruled = await examine(rtk, [...open, ...allowanceCommands(rtk)].filter(isNew), forRules);
  const results = [
    ...own,
    ...settled,
    ...ruled.filter(({ input, findings }) => !input.isIllustration || findings.length > 0),
  ];
  await addRemedies(rtk, findingsIn(results), { ...options, peers, thorough: true });
  return results;
}

export async function diagnose(
  examination: Examination,
  rtks: Diagnosis["rtks"],
  handbook: HandbookResult | undefined,
  earlier?: Diagnosis,
): Promise<Diagnosis> {
  const [[rtk], { session, log, team, installed }] = [rtks, examination];
  const byAgent = await Promise.all(
    rtks.map((one, index) => examineAgent(examination, one, rtks, earlier?.byAgent[index])),
  );
  const exclusions = await tryExclusions(await withoutRules(rtk));
  const ofProject = checkProject(
    {
      rtk,
      settings: session.settings,
      handbook,
      log,
      installed,
      exclusions,
      teamConfig: team?.config,
      wideRules: wideRulesOf(rtk, await loadClassifier()),
    },
    "doctor",
  );
  await addRemedies(rtk, ofProject, { peers: rtks, thorough: true });
  const results = byAgent.reduce(mergeResults);
  return { rtks, byAgent, results, handbook, findings: [...findingsIn(results), ...ofProject] };
}
