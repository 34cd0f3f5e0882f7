import { groupBy, shortestFirst } from "../base/lists.js";
import { withEvidence } from "../rtk/reply.js";
import { causeKey, type FuzzFinding, type FuzzResult, familyOf, type Suspect } from "./finding.js";
import { type Bench, lookAtRewrites, lookAtVoices } from "./properties.js";

/** One cause, on a command that RTK was asked about alone. */
export interface Witness extends Pick<Suspect, "seen" | "shrunk"> {
  finding: FuzzFinding;
  result: FuzzResult;
}

/** Every property of each command, with the hook's answers confirmed alone, and those of `hook check` where they differ. */
export function examine(bench: Bench, commands: string[]): Promise<Map<string, FuzzResult>> {
  const { asker, against } = bench;
  const distinct = [...new Set(commands)];
  const once = async (): Promise<Map<string, FuzzResult>> => {
    const rewrites = await lookAtRewrites(bench, distinct);
    const results = await lookAtVoices(bench, distinct);
    const confirmed = results.map(async (result, index): Promise<[string, FuzzResult]> => {
      const { command, actual, check } = result;
      const { findings = [], against: theirs } = rewrites[index] ?? {};
      const differs = check && result.findings.some(({ kind }) => kind === "surface-mismatch");
      await Promise.all([
        asker.confirm("hook", command, actual),
        differs && asker.confirm("check", command, check),
        theirs && against?.confirm("hook", command, theirs),
      ]);
      const answers = {
        actual: withEvidence(actual, "alone"),
        check: differs ? withEvidence(check, "alone") : check,
        against: theirs && withEvidence(theirs, "alone"),
      };
      return [command, { ...result, ...answers, findings: [...findings, ...result.findings] }];
    });
    return new Map(await Promise.all(confirmed));
  };
  // A lone answer that differs ends the trust in batches, and then all is asked again, alone.
  return asker.soundly(() => (against ? against.soundly(once) : once()));
}

async function witnesses(bench: Bench, suspects: Suspect[]): Promise<(Witness | undefined)[]> {
  const results = await examine(
    bench,
    suspects.map(({ command }) => command),
  );
  return suspects.map(({ command, finding: sought, seen, shrunk }) => {
    const result = results.get(command);
    const finding = result?.findings.find((found) => familyOf(found) === familyOf(sought));
    return result && finding && { finding, result, seen, shrunk };
  });
}

/** One witness for each cause that holds when RTK is asked alone. */
export async function confirmAll(bench: Bench, suspects: Suspect[]): Promise<Witness[]> {
  const first = await witnesses(bench, suspects);
  // A batch may have led the shrinking astray.
  const lost = suspects.filter(({ command, generated }, index) => !first[index] && command !== generated);
  const second = await witnesses(
    bench,
    lost.map((suspect) => ({ ...suspect, command: suspect.generated, shrunk: false })),
  );
  const found = [...first, ...second].filter((witness) => witness !== undefined);
  return [...groupBy(found, ({ finding }) => causeKey(finding)).values()].map((group) => {
    const [shortest] = group.toSorted((a, b) => shortestFirst(a.result.command, b.result.command));
    return { ...(shortest as Witness), seen: group.reduce((sum, { seen }) => sum + seen, 0) };
  });
}
