import { groupByCause } from "../base/lists.js";
import { causeKey } from "../checks/groups.js";
import { type Finding, kindsFor } from "../checks/index.js";
import type { Examined } from "../checks/result.js";
import type { BulkAsker } from "../observe/bulk/asker.js";
import { type ExamineOptions, examine } from "../observe/examine.js";
import { generatedInput } from "../subjects/commands/input.js";

/** The shortest command found so far that shows one cause. It is a counterexample once it has been confirmed. */
export interface Suspect {
  finding: Finding;
  command: string;
  /** The command as it was generated. */
  generated: string;
  /** How many generated commands showed the cause. */
  seen: number;
  /** Whether shrinking has finished: no reduction of the command shows the cause. */
  shrunk: boolean;
}

/** What the fuzzer reports for one cause: a command that still shows it when RTK is asked about that command alone. */
export interface Counterexample extends Pick<Suspect, "command" | "finding" | "seen" | "shrunk"> {
  result: Examined;
}

/** The binary under test, the one to compare it with, and the options that every check of generated commands uses. */
export interface FuzzTarget {
  asker: BulkAsker;
  against?: BulkAsker;
  options: Pick<ExamineOptions, "rule" | "known" | "exact">;
}

export const batches = ({ asker, against, options }: FuzzTarget): boolean =>
  !options.exact && asker.trustsBatches && against?.trustsBatches !== false;

export const examineGenerated = (
  { asker, against, options }: FuzzTarget,
  commands: string[],
  choice: ExamineOptions,
): Promise<Examined[]> =>
  examine(asker.rtk, commands.map(generatedInput), {
    ...options,
    kinds: kindsFor("fuzz"),
    baseline: against?.rtk,
    shown: null,
    ...choice,
  });

/**
 * The key that must stay the same while a command shrinks. It is usually the finding's cause. But the cause of a wrong
 * prediction is a guess from the constructs in the command, and may change as they are removed, so there it is the
 * kind.
 */
export function familyOf(finding: Finding): string {
  const { kind, severity, known } = finding;
  const guessed = kind === "model-wrong" || (kind === "handbook-wrong" && severity === "error");
  return guessed && !known ? kind : causeKey(finding);
}

async function counterexamplesOf(target: FuzzTarget, suspects: Suspect[]): Promise<(Counterexample | undefined)[]> {
  const commands = suspects.map(({ command }) => command);
  const results = await examineGenerated(target, commands, { also: ["again"], shown: (all) => all });
  return suspects.map(({ command, finding: sought, seen, shrunk }) => {
    const result = results.find((one) => one.command === command);
    const finding = result?.findings.find((found) => familyOf(found) === familyOf(sought));
    return result && finding && { command, finding, result, seen, shrunk };
  });
}

/** One counterexample for each cause that holds when RTK is asked alone. */
export async function confirmSuspects(target: FuzzTarget, suspects: Suspect[]): Promise<Counterexample[]> {
  const first = await counterexamplesOf(target, suspects);
  // A wrong batched answer may have misled the shrinker, so an unconfirmed suspect is tried again as it was generated.
  const lost = suspects.filter(({ command, generated }, index) => !first[index] && command !== generated);
  const second = await counterexamplesOf(
    target,
    lost.map((suspect) => ({ ...suspect, command: suspect.generated, shrunk: false })),
  );
  const found = [...first, ...second].filter((counterexample) => counterexample !== undefined);
  return groupByCause(found, ({ finding }) => [causeKey(finding)]).map(({ members }) => ({
    ...members[0],
    seen: members.reduce((sum, { seen }) => sum + seen, 0),
  }));
}
