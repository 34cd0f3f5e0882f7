import { contains } from "../shell/edit.js";
import type { ParsedCommand } from "../shell/parsed-command.js";

// Steers the search towards commands unlike those already tried. A feature is a string that names one thing about a
// command, such as a production that it uses, or a redirect just before a pipe.

/** Each simple command's own constructs, paired with what stands before, after and around it. */
function surroundings({ commands, tokens, constructs }: ParsedCommand): string[] {
  return commands.flatMap((command) => {
    const before = tokens.findLast(({ end }) => end <= command.start);
    const after = tokens.find(({ start }) => start >= command.end);
    const around = [
      `after ${before?.text}`,
      `before ${after?.kind === "comment" ? "#" : after?.text}`,
      `in ${command.pipeline.parent?.kind}`,
    ];
    const own = constructs.filter((found) => contains(command, found)).map(({ kind }) => kind);
    return [`${around[0]} ${around[1]}`, ...around.flatMap((place) => own.map((kind) => `${kind} ${place}`))];
  });
}

/**
 * The features that a command tests. A call that is blocked as a whole tests nothing else, so its blocker is its only
 * feature.
 */
export function featuresOf(parsed: ParsedCommand, productions: string[], blocker: string | undefined): string[] {
  return blocker ? [`blocked by ${blocker}`] : [...new Set([...productions, ...surroundings(parsed)])];
}

export const neighbours = (productions: string[]): string[] =>
  productions.map((id, index) => `${productions[index - 1]} then ${id}`);

/** Counts the features tried so far, to tell which command is most worth a call. */
export class Novelty {
  private readonly tried = new Map<string, number>();

  /**
   * Scores a command. Rarely tried features weigh most. Long commands score less, since one construct often hides the
   * rest.
   */
  of(features: string[], length: number): number {
    return features.reduce((sum, feature) => sum + (1 + (this.tried.get(feature) ?? 0)) ** -2, 0) / (length + 30);
  }

  add(features: string[], times = 1): void {
    for (const feature of features) this.tried.set(feature, (this.tried.get(feature) ?? 0) + times);
  }
}
