/** What RTK does with one command. */
export type Reply = { kind: "rewritten"; text: string } | { kind: "unchanged" } | { kind: "denied" };

/** `alone`: asked by itself. `batch`: asked among others in one call. `inferred`: not asked. */
export type Evidence = "alone" | "batch" | "inferred";

export type Answer = Reply & { evidence: Evidence };

/** What a voice other than RTK expects. */
export type Expectation =
  { kind: "rewritten"; text: string } | { kind: "unchanged" } | { kind: "unsure"; reason: string };

export const UNCHANGED = { kind: "unchanged" } as const;

const NO_REWRITE = {
  alone: { kind: "unchanged", evidence: "alone" },
  batch: { kind: "unchanged", evidence: "batch" },
  inferred: { kind: "unchanged", evidence: "inferred" },
} as const;

export const withEvidence = (reply: Reply, evidence: Evidence): Answer =>
  reply.kind === "unchanged" ? NO_REWRITE[evidence] : { ...reply, evidence };

/** An echo of the command is no rewrite. */
export const rewriteOf = (command: string, text: string): { kind: "rewritten"; text: string } | typeof UNCHANGED =>
  text === command ? UNCHANGED : { kind: "rewritten", text };

export const textOf = (reply: Reply | Expectation): string | null => (reply.kind === "rewritten" ? reply.text : null);

export const sameReply = (a: Reply, b: Reply): boolean => a.kind === b.kind && textOf(a) === textOf(b);

/** For the cache: only what RTK changed, which is short and holds little of the command. */
export type PackedReply = "unchanged" | "denied" | [keptBefore: number, keptAfter: number, between: string];

export function pack(command: string, reply: Reply): PackedReply {
  if (reply.kind !== "rewritten") return reply.kind;
  const { text } = reply;
  const most = Math.min(command.length, text.length);
  let after = 0;
  while (after < most && command[command.length - 1 - after] === text[text.length - 1 - after]) after++;
  let before = 0;
  while (before < most - after && command[before] === text[before]) before++;
  return [before, after, text.slice(before, text.length - after)];
}

export function unpack(command: string, packed: PackedReply): Reply {
  if (typeof packed === "string") return { kind: packed };
  const [before, after, between] = packed;
  return { kind: "rewritten", text: command.slice(0, before) + between + command.slice(command.length - after) };
}
