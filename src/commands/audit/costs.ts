import { type Group, groupBy, groupByCause } from "../../base/lists.js";
import { type AuditedCall, byFrequency, bytesOf } from "../../observe/calls.js";
import { NO_SET_UP } from "../../rtk/environment.js";
import { type Rtk, withVariant } from "../../rtk/open.js";
import { countRtk } from "../../rtk/reply.js";
import { formsOf } from "../../rtk/vocabulary.js";
import { loadClassifier } from "../../shell/classify.js";
import { onItsOwn } from "../../shell/on-its-own.js";
import { bareWords } from "../../shell/wrappers.js";

/** Calls that were not rewritten for one reason. `bytes` is their whole output, and not what RTK would have saved. */
export interface Cost extends Group<AuditedCall> {
  bytes: number;
  /** The program that most of those calls run. */
  program: string;
}

export const byBytes = <T extends { bytes: number }>(costs: T[]): T[] => costs.toSorted((a, b) => b.bytes - a.bytes);

/** The most frequent first. */
export const causeCosts = (calls: AuditedCall[]): Cost[] =>
  byFrequency(groupByCause(calls, ({ missed }) => missed)).map(({ cause, members }) => {
    const misses = members.flatMap((call) => call.misses?.filter((miss) => miss.cause === cause) ?? []);
    const [commonest] = [...groupBy(misses, ({ program }) => program)].sort(([, a], [, b]) => b.length - a.length);
    return { cause, members, bytes: bytesOf(members), program: commonest?.[0] ?? "" };
  });

const PRINTS_LITTLE = /^(|cd|pushd|popd|export|set|source|\.|echo|printf|true|sleep|mkdir|pwd)$/;
const MOST_ASKED = 24;
const FORMS_ASKED = 4;

/** The programs, or subcommands, for which RTK has no rule, those that printed the most first. */
export async function unruledCosts(rtk: Rtk, calls: AuditedCall[]): Promise<Cost[]> {
  const classify = await loadClassifier();
  const left = calls.filter(
    ({ bytes, actual, missed, command }) =>
      bytes > 0 && actual.kind === "unchanged" && missed.length === 0 && countRtk(command) === 0,
  );
  // A call's output is put down to a program only if no other starts a pipeline in it.
  const printers = left.flatMap((call) => {
    const parsed = classify(call.command);
    const [first, ...others] = parsed.commands.filter(
      (one) => one === one.pipeline.stages[0] && !PRINTS_LITTLE.test(bareWords(one)[0] ?? ""),
    );
    const [program = "", next = ""] = first ? bareWords(first) : [];
    if (!first || others.some((one) => bareWords(one)[0] !== program)) return [];
    return {
      ...call,
      program,
      subcommand: /^[a-z][a-z-]+$/.test(next) ? next : "",
      alone: onItsOwn(parsed, { ...first, assignments: [] }),
    };
  });
  type Printer = (typeof printers)[number];
  const largest = (some: Printer[], nameOf: (printer: Printer) => string) =>
    byBytes(
      groupByCause(some, (one) => [nameOf(one)]).map((group) => ({
        ...group,
        bytes: bytesOf(group.members),
        program: group.cause,
      })),
    ).slice(0, MOST_ASKED);
  // What the user has excluded does have a rule.
  return withVariant(rtk, { ...NO_SET_UP, filters: rtk.environment.filters }, async ({ hook }) => {
    const hasRule = async ({ cause, members }: Group<Printer>): Promise<boolean> => {
      const replies = await Promise.all([cause, members[0].alone, ...formsOf(cause).slice(0, FORMS_ASKED)].map(hook));
      return replies.some(({ kind }) => kind === "rewritten");
    };
    const found = largest(printers, ({ program }) => program).map(async (whole) => {
      if (!(await hasRule(whole))) return [whole];
      const parts = largest(
        whole.members.filter(({ subcommand }) => subcommand),
        (one) => `${one.program} ${one.subcommand}`,
      );
      return (await Promise.all(parts.map(async (part) => ((await hasRule(part)) ? [] : [part])))).flat();
    });
    return byBytes((await Promise.all(found)).flat());
  });
}
