import type { CommandFinding, Finding } from "../index.js";
import type { Examined } from "../result.js";
import type { CommandRecord } from "../snapshot.js";

/** What became of one finding between two releases. */
export interface FindingChange {
  change: "new" | "mended" | "unchanged";
  /** The old side's if it is mended, and else the new side's. */
  finding: CommandFinding;
  before: CommandRecord | undefined;
  after: CommandRecord;
  /** A fault of this kind both came and went on the same command, so the two tell of one change. */
  isSwap: boolean;
}

/**
 * Compares the findings of two releases on the same commands. Two findings are the same if their command, kind and
 * cause are. With no old side, every finding is unchanged, since nothing shows that it is new.
 */
export function diffFindings(
  old: Examined[] | undefined,
  now: Examined[],
  counts: (finding: Finding) => boolean = () => true,
): FindingChange[] {
  const earlier = new Map(old?.map((result) => [result.command, result]));
  const isAmong = (others: Finding[], { kind, cause }: Finding): boolean =>
    others.some((one) => one.kind === kind && one.cause === cause);
  return now.flatMap((after) => {
    const before = earlier.get(after.command);
    const [was, is] = [(before ?? after).findings.filter(counts), after.findings.filter(counts)];
    const [added, gone] = [is.filter((one) => !isAmong(was, one)), was.filter((one) => !isAmong(is, one))];
    const as = (
      change: FindingChange["change"],
      findings: CommandFinding[],
      opposite: Finding[] = [],
    ): FindingChange[] =>
      findings.map((finding) => ({
        change,
        finding,
        before,
        after,
        isSwap: opposite.some(({ kind }) => kind === finding.kind),
      }));
    return [
      ...as("new", added, gone),
      ...as("mended", gone, added),
      ...as(
        "unchanged",
        is.filter((one) => !added.includes(one)),
      ),
    ];
  });
}
