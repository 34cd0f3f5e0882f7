import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import { SetupError } from "../../base/errors.js";
import { safeJson } from "../../base/escape.js";
import { byText } from "../../base/lists.js";
import { readBytes, readText } from "../../base/text-file.js";
import { validate } from "../../base/validate.js";
import type { FileChange } from "../../base/write-files.js";
import { rtkJson } from "../../rtk/describe.js";
import type { Rtk } from "../../rtk/open.js";
import type { OutputRun, ProbeResults, ProbeRun } from "../../rtk/probes/results.js";
import { type Answers, type Reply, sameReply, textOf } from "../../rtk/reply.js";
import type { Subcommands } from "../../rtk/subcommands.js";
import type { Settings } from "../config/settings.js";

export const LOCK_NAME = "rtk-conform.lock.json";
const SCHEMA = 1;

const answer = v.union([v.string(), v.null(), v.literal(false)]);
const run = v.object({ calls: v.array(v.array(v.string())), exits: v.array(v.nullable(v.number())) });
const schema = v.object({
  schema: v.literal(SCHEMA),
  rtk: v.object({
    version: v.string(),
    sha256: v.string(),
    agent: v.string(),
    configSha256: v.nullable(v.string()),
    setUpSha256: v.optional(v.string()),
  }),
  answers: v.pipe(
    v.array(v.object({ command: v.string(), rewrite: answer, check: v.optional(answer) })),
    v.minLength(1, "is empty"),
  ),
  /** Only for a binary that is not pinned. */
  subcommands: v.optional(
    v.object({ names: v.array(v.string()), deprecated: v.record(v.string(), v.nullable(v.string())) }),
  ),
  /** Only with `--run-probes`. */
  probes: v.optional(v.array(v.object({ command: v.string(), run: v.nullable(run) }))),
  outputs: v.optional(
    v.array(
      v.object({
        probe: v.string(),
        verdict: v.picklist(["same", "shortened", "misleading", "unchecked", "not-rewritten"]),
        failed: v.optional(v.array(v.string())),
      }),
    ),
  ),
});

/** What a lock holds of the probes. */
export interface StoredProbes {
  /** By the command of each stub probe. Null where it is not rewritten. */
  probes?: Map<string, ProbeRun | null>;
  /** By the id of each output probe. */
  outputs?: Map<string, OutputRun>;
}

export const storedProbes = ({ calls, outputs }: ProbeResults): StoredProbes => ({
  probes: new Map(calls.map(({ probe, run }) => [probe.command, run])),
  outputs: new Map([...outputs].map(([{ id }, run]) => [id, run])),
});

export interface Lock extends StoredProbes {
  path: string;
  rtk: v.InferOutput<typeof schema>["rtk"];
  answers: Map<string, Answers>;
  subcommands?: Subcommands;
}

// The rewrite, null for unchanged, or false for denied.
const encode = (reply: Reply): string | null | false => reply.kind !== "denied" && textOf(reply);
const decode = (text: string | null | false): Reply =>
  typeof text === "string" ? { kind: "rewritten", text } : { kind: text === null ? "unchanged" : "denied" };

export function parseLock(text: string, path: string): Lock {
  let data: { schema?: unknown } | null;
  try {
    data = JSON.parse(text);
  } catch {
    // The parser's own message would quote the file, and a config can name any file as its lock.
    const why = /^<{7} /m.test(text) ? "it holds a merge conflict" : "it is not valid JSON";
    throw new SetupError(`${path}: the lock is damaged (${why}); restore it, or delete it and run gate --update`);
  }
  if (typeof data?.schema === "number" && data.schema > SCHEMA) {
    throw new SetupError(
      `${path}: the lock has schema ${data.schema}, newer than this rtk-conform reads (${SCHEMA}); upgrade rtk-conform`,
    );
  }
  const { rtk, answers, subcommands, probes, outputs } = validate(schema, data, `${path}: the lock is damaged`);
  if (new Set(answers.map(({ command }) => command)).size < answers.length)
    throw new SetupError(`${path}: the lock is damaged: a command is listed twice`);
  return {
    path,
    rtk,
    subcommands,
    probes: probes && new Map(probes.map(({ command, run }) => [command, run])),
    outputs: outputs && new Map(outputs.map(({ probe, ...run }) => [probe, run])),
    answers: new Map(
      answers.map(({ command, rewrite, check = rewrite }) => [
        command,
        { hook: decode(rewrite), check: decode(check) },
      ]),
    ),
  };
}

export function readLock(path: string): Lock {
  if (!existsSync(path))
    throw new SetupError(`${path}: no lock file; write one with gate --update, or compare with --from`);
  return parseLock(readText(path, "data"), path);
}

/** Answers under another config or agent differ for reasons that have nothing to do with the release. */
export function requireSameSetting({ path, rtk: locked }: Lock, rtk: Rtk): void {
  const name = (digest: string | null): string => (digest ? `config ${digest.slice(0, 12)}` : "the default config");
  const { agent, configSha256: digest, setUpSha256 } = rtkJson(rtk);
  if (locked.configSha256 !== digest) {
    throw new SetupError(
      `${path}: the lock was made under another RTK config (${name(locked.configSha256)}, now ${name(digest)}); give the same --rtk-config, or run gate --update`,
    );
  }
  if (locked.setUpSha256 !== setUpSha256) {
    throw new SetupError(
      `${path}: the lock was made under another pipeline, other filters or in another kind of folder; give the same --rtk-pipeline and --here, or run gate --update`,
    );
  }
  if (locked.agent !== agent)
    throw new SetupError(
      `${path}: the lock was made with --agent ${locked.agent}; give the same, or run gate --update`,
    );
}

/** One answer to a line, sorted, so that the diff is the review. `check` is written only where it differs. */
export async function formatLock(
  rtk: Rtk,
  results: { command: string; actual: Reply; check: Reply | null }[],
  { probes, outputs }: StoredProbes = {},
): Promise<string> {
  const rows = results
    .toSorted((a, b) => byText(a.command, b.command))
    .map(({ command, actual: hook, check }) =>
      safeJson({
        command,
        rewrite: encode(hook),
        check: check && !sameReply(check, hook) ? encode(check) : undefined,
      }),
    );
  const own = rtk.pinned ? "" : `,\n  "subcommands": ${safeJson(await rtk.subcommands())}`;
  const runs = [...(probes ?? [])].sort(([a], [b]) => byText(a, b)).map(([command, run]) => safeJson({ command, run }));
  const printed = [...(outputs ?? [])]
    .sort(([a], [b]) => byText(a, b))
    .map(([probe, { verdict, failed }]) => safeJson({ probe, verdict, failed }));
  const list = (name: string, items: string[]): string => `,\n  "${name}": [\n    ${items.join(",\n    ")}\n  ]`;
  const head = safeJson({ schema: SCHEMA, rtk: rtkJson(rtk) }, 2);
  return `${head.slice(0, -2)}${list("answers", rows)}${own}${probes ? list("probes", runs) : ""}${outputs ? list("outputs", printed) : ""}\n}\n`;
}

export const lockChange = (path: string, after: string): FileChange => ({
  path,
  before: existsSync(path) ? readBytes(path, "data").toString() : null,
  after,
});

export const lockFileOf = ({ lock, file }: Settings): string => lock ?? join(dirname(file ?? "."), LOCK_NAME);
