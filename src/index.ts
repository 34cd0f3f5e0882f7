import { findingsIn } from "./checks/groups.js";
import { isGap } from "./checks/index.js";
import { publicResults, type Result } from "./checks/result.js";
import { verifyParagraph } from "./handbook/edit/generate-paragraph.js";
import type { HostSetting } from "./hosts/rules/host.js";
import { respondentOf } from "./observe/commands.js";
import { examine } from "./observe/examine.js";
import { addExactSpellings } from "./remedies/exact-spelling.js";
import { addRemedies } from "./remedies/index.js";
import { type Rtk as OpenRtk, openRtk as open } from "./rtk/open.js";
import type { Reply } from "./rtk/reply.js";
import { loadClassifier } from "./shell/classify.js";
import type { Construct, Span } from "./shell/parsed-command.js";
import { generatedInput } from "./subjects/commands/input.js";

export { SetupError } from "./base/errors.js";
export type { FindingKind } from "./checks/index.js";
export type { Result, ResultFinding as Finding } from "./checks/result.js";
export type { Decision, Permission } from "./hosts/rules/host.js";
export type { Answer, Evidence, Expectation, Reply } from "./rtk/reply.js";
export type { ConstructKind } from "./shell/constructs.js";
export type { Construct, Span } from "./shell/parsed-command.js";

export interface Classification {
  /** Why bash would refuse the command; null if it is valid. */
  error: { message: string; at: number } | null;
  constructs: Construct[];
  /** Each simple command outside substitutions, with its words as they are typed. */
  commands: (Span & { words: string[] })[];
}

export interface RtkOptions {
  /** A version or a path. Without it: `rtk` on PATH, else the default release. */
  rtk?: string;
  /** Which RTK 1.x to fetch: "standard" by default. */
  edition?: "standard" | "oss";
  /** The path of the `config.toml` that RTK runs with. */
  rtkConfig?: string;
  /** The path of the `pipeline.toml` that RTK runs with. */
  rtkPipeline?: string;
  /** The paths of Claude Code's settings, or of Codex's `.rules`. */
  permissions?: string[];
  /** Claude Code's mode. By default its settings' `permissions.defaultMode`, or else "default". */
  permissionMode?: HostSetting["mode"];
  /** Fill in the rest with what RTK would find for an agent in the current folder. */
  here?: boolean;
  /** Whose hook is asked: "claude" by default. */
  agent?: string;
}

declare const OPENED: unique symbol;

/** A binary that has been proved to answer. Close it when you are done. */
export interface Rtk {
  /** Only `openRtk` makes an `Rtk`, so the compiler refuses an object that merely looks like one. */
  readonly [OPENED]: true;
  readonly version: string;
  readonly sha256: string;
  readonly path: string;
  /** The hook's answer to the command alone. */
  hook(command: string): Promise<Reply>;
  /** The answer of `hook check`; null for a command that cannot be an argument. */
  check(command: string): Promise<Reply | null>;
  close(): void;
}

export interface Claim {
  text: string;
  verdict: "holds" | "contradicted" | "vacuous" | "unchecked";
}

/** The shell structure of a command. It needs no RTK. */
export async function classify(command: string): Promise<Classification> {
  const { error, constructs, commands } = (await loadClassifier())(command);
  return {
    error,
    constructs,
    commands: commands.map(({ start, end, words }) => ({ start, end, words: words.map(({ text }) => text) })),
  };
}

/** What stands behind each `Rtk` that `openRtk` has given out. */
const binaries = new WeakMap<Rtk, OpenRtk>();

function opened(rtk: Rtk): OpenRtk {
  const binary = binaries.get(rtk);
  if (!binary) throw new TypeError("this is no Rtk that openRtk() has returned");
  return binary;
}

/** Rejects with a `SetupError` if the binary cannot be had, does not answer, or drops the config. */
export async function openRtk(options: RtkOptions = {}): Promise<Rtk> {
  const binary = await open(options);
  const { version, sha256, path, hook, check, close } = binary;
  const rtk = { version, sha256, path, hook, check, close } as Rtk;
  binaries.set(rtk, binary);
  return rtk;
}

/** One result for each distinct command, in order, as in `test --json`. No answer is inferred. */
export async function checkCommands(
  rtk: Rtk,
  commands: Iterable<string>,
  { exact }: { exact?: boolean } = {},
): Promise<Result[]> {
  const results = await examine(opened(rtk), [...commands].map(generatedInput), { exact, also: ["output"] });
  await addExactSpellings(opened(rtk), results, exact);
  await addRemedies(opened(rtk), findingsIn(results).filter(isGap));
  return [...publicResults(results)];
}

/** The statements of an RTK paragraph, each with its verdict on this binary. */
export async function verifyLine(rtk: Rtk, line: string, { label }: { label?: string } = {}): Promise<Claim[]> {
  return (await verifyParagraph(respondentOf(opened(rtk)), line, label)).map(({ text, verdict }) => ({
    text,
    verdict,
  }));
}
