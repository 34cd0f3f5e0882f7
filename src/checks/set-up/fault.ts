import type { Location } from "../../base/paths.js";
import type { Row } from "../../base/rows.js";
import type { Rule } from "../../hosts/rules/host.js";
import type { AboutFile, Fault, FaultOf } from "../check.js";

/** A fault of the set-up carries its own evidence, and what a remedy would have to add. */
export type SetUpFault = FaultOf<AboutFile, { rows?: Row[]; untwinned?: Rule[]; lacking?: string[] }>;

const faultAt =
  (severity: Fault["severity"]) =>
  (cause: string, message: string, file: Location | null = null, more: Partial<SetUpFault> = {}): SetUpFault => ({
    cause,
    severity,
    message,
    subject: { file },
    ...more,
  });

export const [setUpError, setUpWarning] = [faultAt("error"), faultAt("warning")];
