import { uniqueBy } from "../../base/lists.js";

/** Something that could have changed the verdict, and was not examined. */
export interface NotChecked {
  what: string;
  why: string;
}

/** A file that could not be read. */
export interface BadFile {
  message: string;
  /** It is RTK or the agent that cannot read it, and goes on without it. */
  isDropped?: boolean;
  /** Much of the project is hidden without it, so that no remedy may be written. */
  isVital?: boolean;
}

/** Where a reader puts what it meets on its way, so that one bad file does not end the run. */
export type Log = (BadFile | NotChecked)[];

/** A handler that logs the error of a file which cannot be read. */
export const logBadFile =
  (log: Log, how: Omit<BadFile, "message"> = {}) =>
  ({ message }: Error): void =>
    void log.push({ message, ...how });

export const badFilesIn = (log: Log): BadFile[] =>
  uniqueBy(
    log.filter((one) => "message" in one),
    ({ message }) => message,
  );
