import { basename, relative } from "node:path";
import { sha256 } from "../base/digest.js";
import { projectRoot } from "../base/project-root.js";
import { isInProject } from "../base/trust.js";

/** A line that could go into a file, and has not been tried yet. */
export interface Draft {
  kind: "exclude" | "rule" | "edit";
  file: string;
  text: string;
  /** The list in that file that it belongs in, such as `deny` or `exclude_commands`. */
  list?: string;
  /** The rule that it is the twin of. */
  beside?: string;
  /** It trades one good for another, so `--write` applies it only if `--only` names it. */
  optional?: true;
}

/** A draft that was seen to mend its finding, and to do no harm. */
export interface Remedy extends Draft {
  /** A stable name, for `doctor --only`. */
  id: string;
  /** Whether it changes this project, or every project of this user. */
  scope: "project" | "user";
  /** The share of everyday commands that it stops or takes from RTK, from 0 to 1. */
  cost: number;
}

/** As in `deny-rtk-git-push-3fa2`. The digest tells apart two that differ only in case or punctuation. */
export function remedyId({ kind, file, text, list }: Draft): string {
  const place = isInProject(file) ? relative(projectRoot(), file) : basename(file);
  const subject = kind === "edit" ? place : text;
  const words =
    subject
      .replace(/^Bash\(|^prefix_rule\(pattern|\\[bsS]|\(\?i\)/g, " ")
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  return [kind === "rule" ? list : kind, ...words.slice(0, 4), sha256(`${place} ${subject}`).slice(0, 4)].join("-");
}

export const remedyOf = (draft: Draft, cost: number): Remedy => ({
  ...draft,
  id: remedyId(draft),
  scope: isInProject(draft.file) ? "project" : "user",
  cost,
});

/** The command, written another way. */
export interface Respelled {
  title: string;
  command: string;
}
