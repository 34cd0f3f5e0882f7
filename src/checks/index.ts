import type { Location } from "../base/paths.js";
import { brokenRewrite } from "./broken-rewrite/index.js";
import { callChanged } from "./call-changed/index.js";
import { caseFailed } from "./case-failed.js";
import {
  type AboutCommand,
  type CommandCheck,
  type CommandName,
  type Fault,
  isError,
  type ProjectCheck,
  type Subject,
} from "./check.js";
import { handbookWrong } from "./handbook-wrong/index.js";
import { modelWrong } from "./model-wrong.js";
import { outputChanged } from "./output-changed.js";
import { permissionChanged } from "./permission-changed/index.js";
import { releaseChanged } from "./release-changed/index.js";
import type { Remedy, Respelled } from "./remedy.js";
import { setUp } from "./set-up/index.js";
import { staleMention } from "./stale-mention/index.js";
import { statementFalse } from "./statement-false/index.js";
import { surfaceMismatch } from "./surface-mismatch.js";

/** Every kind of finding, in the order in which a result lists them. Each has its page in docs/findings. */
export const CHECKS = {
  "case-failed": caseFailed,
  "model-wrong": modelWrong,
  "handbook-wrong": handbookWrong,
  "surface-mismatch": surfaceMismatch,
  "broken-rewrite": brokenRewrite,
  "release-changed": releaseChanged,
  "permission-changed": permissionChanged,
  "call-changed": callChanged,
  "output-changed": outputChanged,
  "statement-false": statementFalse,
  "stale-mention": staleMention,
  "set-up": setUp,
} satisfies Record<string, CommandCheck | ProjectCheck>;

export type FindingKind = keyof typeof CHECKS;
export const FINDING_KINDS = Object.keys(CHECKS) as FindingKind[];

export const checkOf = (kind: FindingKind): CommandCheck | ProjectCheck => CHECKS[kind];

export const kindsFor = (command: CommandName): FindingKind[] =>
  FINDING_KINDS.filter((kind) => CHECKS[kind].usedBy.includes(command));

export interface Finding<S extends Subject = Subject> extends Fault {
  kind: FindingKind;
  subject: S;
  /** Its case or the config file accepts it. */
  known: boolean;
  /** Why it is accepted. */
  reason?: string;
  /** The remedies that mend it together. Empty if some were looked for, and none was found. */
  remedies?: Remedy[];
  /** Where no file can mend it: the command written another way, which RTK was seen to leave sound. */
  respelling?: Respelled;
}

export type CommandFinding = Finding<AboutCommand>;

export const isAboutCommand = (finding: Finding): finding is CommandFinding => "command" in finding.subject;

export function sourceOf({ source, subject }: Finding): Location | null {
  if ("command" in subject) return source ?? subject.command.source;
  return source ?? ("file" in subject ? subject.file : (subject.statement.places[0] ?? null));
}

export const needsAction = (finding: Pick<Finding, "severity" | "known">): boolean =>
  isError(finding) && !finding.known;

/** An error-level broken rewrite, whether or not it is accepted. */
export const isBreak = (finding: Pick<Finding, "kind" | "severity">): boolean =>
  finding.kind === "broken-rewrite" && isError(finding);

export const isGap = ({ kind }: Pick<Finding, "kind">): boolean => kind === "permission-changed";
