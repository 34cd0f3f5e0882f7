import type { Remedy } from "../checks/check.js";
import type { HandbookResult } from "../handbook/check-files.js";

/** A remedy, with the causes that it mends. */
export type ListedRemedy = Remedy & { causes: string[] };

/** The edits that make instruction files true, one a file. Each has the new lines as its text. */
export const editsOf = (result?: HandbookResult | null): ListedRemedy[] =>
  (result?.changes ?? [])
    .filter(({ path }) => result?.files.some((file) => file.path === path))
    .map(({ path, before, after }) => {
      const old = new Set(before?.split(/\r?\n/));
      const mended = result?.claims.filter(
        ({ severity, places }) => severity && places.some(({ file }) => file === path),
      );
      return {
        kind: "edit",
        file: path,
        text: (after ?? "")
          .split(/\r?\n/)
          .filter((line) => !old.has(line))
          .join("\n"),
        causes: [...new Set(mended?.map(({ cause = "handbook-wrong" }) => cause))],
      };
    });
