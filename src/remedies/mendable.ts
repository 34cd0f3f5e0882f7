import type { Finding } from "../checks/index.js";
import type { Rulings } from "../checks/permission-changed/rulings.js";
import type { Reply } from "../rtk/reply.js";
import type { ParsedCommand } from "../shell/parsed-command.js";

/** A finding that wants a remedy, with what is known of its command. */
export interface Mendable {
  finding: Finding;
  parsed: ParsedCommand;
  actual: Reply;
  /** Null if there are no rules. */
  rulings: Rulings | null;
}

/** Of each kind, so many remedies are put to the binary, those of the shortest commands first. */
export const MOST_TRIED = 40;
