import { chmodSync, cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { mendStatements } from "../../src/handbook/edit/plan.js";
import { paragraphStatements, readCopies } from "../../src/handbook/read/index.js";
import { verifyStatements } from "../../src/handbook/verify/index.js";
import { verifierFor } from "../../src/handbook/verify/question.js";
import { folder, release, shared } from "../support/index.js";

export const BLOCKERS = "a call with $(...), backticks, <(...), a file redirect or a heredoc is left alone.";
export const SEGMENTS = "Chains with && and multi-line blocks go segment by segment.";
export const PIPES =
  "A supported producer piped to cat, head or tail (git diff | head) is rewritten, and so is a final grep or rg, but not gh.";
export const POLICY = "Keep long builds in a call of their own.";

/** True from RTK 0.49.0 on. */
export const LINE = `Automatic RTK: ${BLOCKERS} ${SEGMENTS} ${PIPES} ${POLICY}`;

export const PIPES_ON_045 =
  "In a pipeline RTK rewrites only a final grep or rg stage (git diff | grep fix), never the producer.";

export const textsWith = (claims, ...verdicts) =>
  claims.filter(({ verdict }) => verdicts.includes(verdict)).map(({ text }) => text);

const filesIn = (path) => readdirSync(path, { recursive: true }).filter((name) => statSync(join(path, name)).isFile());

export const snapshot = (path) =>
  Object.fromEntries(filesIn(path).map((name) => [name, readFileSync(join(path, name), "latin1")]));

/** A writable copy of the team's handbook. */
export function teamFolder() {
  const path = folder();
  cpSync(shared("handbook"), path, { recursive: true });
  for (const name of readdirSync(path, { recursive: true })) chmodSync(join(path, name), 0o755);
  return path;
}

export const MARKS = {
  "command-substitution": /\$\((?!\()/,
  backticks: /`/,
  "process-substitution": /<\(/,
  heredoc: /<<EOF/,
  "redirect-to-file": /> out/,
  "redirect-from-file": /< in/,
};

/** What is known of the releases before 0.42. */
export const OLD_PROFILE = {
  blockers: ["heredoc"],
  separators: ["&&", "||", ";"],
  consumers: "any",
  finals: [],
  middle: false,
  strangers: ["find"],
};

/** A real release with its handling of structure replaced by `profile`. What a simple command becomes stays real. */
export async function withProfile({ blockers, separators, consumers, finals, middle, strangers }) {
  const real = await release("0.50.0");
  const program = (stage) => stage.split(" ")[0];
  const simple = async (command) => {
    const [, known = "", rest] = /^(git \w+|[^\n]*)(.*)$/s.exec(command);
    return ((await real.hook(known)).text ?? known) + rest;
  };
  const pipeline = async (segment) => {
    const stages = segment.split(" | ");
    const feeds = stages.slice(1).every((stage) => consumers === "any" || consumers.includes(program(stage)));
    const isRewritten = (stage, at) => {
      if (at === 0) return stages.length === 1 || (feeds && !strangers.includes(program(stage)));
      return at === stages.length - 1 ? finals.includes(program(stage)) : middle;
    };
    return (await Promise.all(stages.map((stage, at) => (isRewritten(stage, at) ? simple(stage) : stage)))).join(" | ");
  };
  const separator = new RegExp(`( ?(?:${separators.map((s) => s.replaceAll("|", "\\|")).join("|") || "\0"}) ?)`);
  const hook = async (command) => {
    if (command.startsWith('echo "') || blockers.some((kind) => MARKS[kind].test(command)))
      return { kind: "unchanged" };
    const pieces = command.split(separator).map((piece, at) => (at % 2 ? piece : pipeline(piece)));
    const text = (await Promise.all(pieces)).join("");
    return text === command ? { kind: "unchanged" } : { kind: "rewritten", text };
  };
  return { hook, control: real.control, version: "0.40.0" };
}

/** The text with its RTK paragraphs corrected for a binary. */
export async function mendedFor(rtk, text, length = "full") {
  const [verifier, document] = [await verifierFor(rtk), { path: "a.md", text, isWhole: false }];
  const statements = await verifyStatements(verifier, readCopies("a.md", text).flatMap(paragraphStatements));
  return mendStatements(verifier, { ...document, statements }, {}, length);
}
