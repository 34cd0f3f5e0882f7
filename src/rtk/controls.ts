const FIRST = "git status";

/** Simple commands that every release rewrites, with which a probe shows what RTK does around them. */
export const CONTROLS = {
  first: FIRST,
  shortest: "ls",
  /** As a handbook line shows a pipeline. */
  producer: "git diff",
  /** For a config that excludes some. Each is also rewritten ahead of `head`, where any producer is. */
  inTurn: [FIRST, "ls -la", "cargo build", "go vet ./...", "du -sh", "ps aux", "tree -L 2"],
};

/** RTK leaves alone the one simple command that this stands before. Unlike `rtk proxy`, it keeps Claude Code's rules. */
export const DISABLED = "RTK_DISABLED=1";
