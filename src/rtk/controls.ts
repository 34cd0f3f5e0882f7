const FIRST = "git status";

/** Simple commands that every release rewrites. Put beside a construct, they show what RTK does around it. */
export const CONTROLS = {
  first: FIRST,
  shortest: "ls",
  /** The command that starts a pipeline in the RTK paragraph's examples. */
  producer: "git diff",
  /**
   * Tried in this order, since a config may exclude some. Each is also rewritten ahead of `head`, on a release that
   * rewrites producers.
   */
  inTurn: [FIRST, "ls -la", "cargo build", "go vet ./...", "du -sh", "ps aux", "tree -L 2"],
};

/** RTK leaves alone the one simple command that this stands before. Unlike `rtk proxy`, it keeps Claude Code's rules. */
export const DISABLED = "RTK_DISABLED=1";
