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
/** How often `rtk` stands in a text as a word of its own, and not in a path such as `smartkit/`. */
export const countRtk = (text: string): number => text.match(/(?<![\w./-])rtk(?=\s)/g)?.length ?? 0;
