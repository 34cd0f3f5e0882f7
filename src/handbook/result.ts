import type { Location } from "../base/paths.js";
import type { FileChange } from "../base/write-files.js";
import type { VerifiedStatement } from "./verify/index.js";
import type { Omission } from "./verify/omissions.js";
import type { Mention } from "./verify/surroundings.js";

export interface PlacedStatement extends VerifiedStatement {
  places: Location[];
  /** It is in the RTK paragraph or the guide, or in a file of which every statement must be true. */
  isBinding: boolean;
  /** The advice nearby that rests on the false wording, and that a person must therefore rewrite with it. */
  advice?: string;
  /** Who can put it right: `--write`, that with `--whole-file`, `rtk init`, or only a person. */
  mendedBy?: "write" | "whole-file" | "rtk-init" | "hand";
}

export interface HandbookResult {
  /** The first copy of the RTK paragraph, on one line. The key has its name from the released JSON. */
  line: string | null;
  /** The first guide, as it stands. */
  guide: string | null;
  files: { path: string; sha256: string; bytes: number; maxBytes: number | null }[];
  copies: Location[];
  /** Each distinct statement, with all the places that make it. */
  statements: PlacedStatement[];
  omissions: Omission[];
  otherVersions: (Mention & Location)[];
  strayBullets: (Mention & Location & { handbook: string })[];
  /** What `--write` would change, or has changed. */
  changes: FileChange[];

  /** Why `--write` would refuse. */
  refusal: string | null;
}
