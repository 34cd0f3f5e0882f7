import { readLine } from "../../src/handbook/read.js";

const SHORT = {
  "command-substitution": "$()",
  backticks: "``",
  "process-substitution": "<()",
  "redirect-to-file": ">",
  "redirect-from-file": "<",
  "redirect-null": "null",
  "redirect-descriptor": "2>&1",
  "and-chain": "&&",
  "or-chain": "||",
  sequence: ";",
  "multi-line": "lines",
};

/** A statement in brief: `blocks:$()`, `*|head`, `!gh|*`, `final:grep`, `only:pipeline`, `[git diff | head]`. */
function brief(statement) {
  const { about, construct, effect, program = "*", consumer = "*", rewritten, scope, command, becomes } = statement;
  const not = rewritten ? "" : "!";
  if (about === "construct") return `${effect}:${SHORT[construct] ?? construct}`;
  if (about === "only") return `only:${scope}`;
  if (about === "example") return `${not}[${command}${becomes ? ` => ${becomes}` : ""}]`;
  return about === "producer" ? `${not}${program}|${consumer.replace(" command", "")}` : `${not}${about}:${program}`;
}

/** All that a line says, sorted. An unread clause is `?clause`. */
export const readingOf = (line) =>
  [
    ...new Set(readLine(line).flatMap((s) => [...s.statements.map(brief), ...s.unread.map((text) => `?${text}`)])),
  ].sort();

const BLOCKERS = ["blocks:$()", "blocks:``", "blocks:<()", "blocks:>", "blocks:heredoc"];
const SEGMENTS = ["splits:&&", "splits:lines"];
const FEEDS = ["*|cat", "*|head", "*|tail"];
const FINALS = ["final:grep", "final:rg"];
const PIPES = [...FEEDS, ...FINALS];
const NOT_GH = "!gh|*";
const ONLY = "only:pipeline";

/** Each reading, with wordings that must all give it. */
export const WORDINGS = [
  [
    BLOCKERS,
    "A call that runs $(...), backticks or <(...), or has a redirect to a file or a heredoc, is never rewritten.",
    "RTK never rewrites a command that contains `$(...)`, backticks, `<(...)`, a file redirect or a heredoc.",
    "Calls with a heredoc, a redirect into a file, process substitution, backticks or command substitution are left alone.",
    "Command substitution ($(...) or backticks), process substitution (<(...)), file redirects and here-documents block the rewrite.",
    "No call containing $(), backquotes, <(), output redirection or a here-doc gets rewritten.",
    "If a call contains $(...), backticks, <(...), a redirect to a file or a heredoc, RTK leaves it unchanged.",
    "Never rewritten: $(...), backticks, <(...), redirects to files, heredocs.",
    "The hook skips any command with `$( )`, `` `...` ``, `<( )`, `> file` or `<<EOF`.",
    "A heredoc, a file redirect, `<(cmd)`, `$(cmd)` or backticks anywhere in the call stop RTK from rewriting it.",
    "Commands using $(...)/backticks/<(...)/file redirects/heredocs pass through untouched.",
    "RTK won't touch a call that has $(...), backticks (`), <(...), a heredoc, or a redirect to a file.",
    "Nothing is rewritten when the call has command or process substitution, backticks, a heredoc or output redirected to a file.",
    "$(...), backticks and <(...) disable rewriting for the whole call; so do heredocs and file redirects.",
    "A call is rewritten unless it contains $(...), backticks, <(...), a redirect to a file or a heredoc.",
    "Neither $(...) nor backticks are rewritten, nor are <(...), heredocs or file redirects.",
    "Any Bash call with $(...), backticks, <(...), a > redirect or a heredoc isn't rewritten at all.",
    "Calls that use $(...), backticks, <(...), heredocs or redirect output to a file run as written.",
    "Substitutions ($(...), backticks, <(...)), file redirects (> or >>) and heredocs prevent any rewriting.",
    "A call that includes $(...), backticks, <(...), a heredoc or a file redirection is never rewritten and runs as is.",
    "RTK does not rewrite calls that contain command substitution, backticks, process substitution, heredocs, or redirects to files.",
    "RTK rewrites a call only if it has no $(...), backticks, <(...), file redirect or heredoc.",
    "A single $(...), backtick, <(...), file redirect or heredoc makes RTK skip the whole call.",
    "Blockers: $(...), backticks, <(...), file redirects, heredocs.",
    "No rewrite for calls with $(...), backticks, <(...), file redirects or heredocs.",
    "No rewrite happens if the command has a $(...) substitution, a backtick substitution, <(...), a heredoc or a redirect to a file.",
  ],
  [
    SEGMENTS,
    "&& chains and multi-line blocks go segment by segment.",
    "Multi-line blocks and `&&` chains are rewritten one segment at a time.",
    "RTK rewrites each segment of an && chain or a multiline script separately.",
    "In `&&` chains and multi-line commands, each part is rewritten on its own.",
    "Commands joined by && or newlines are rewritten individually.",
    "RTK splits on && and newlines.",
    "&& chains are rewritten per segment, and multi-line blocks line by line.",
    "Each command in an && chain and each line of a multi-line block is rewritten independently.",
    "`&&`-chains are handled segment-by-segment, as are multi-line blocks.",
    "It splits && chains and multi-line blocks and rewrites each segment.",
    "Chains (&&) and multi-line blocks are split and each segment is rewritten.",
    "Segments of && chains and multi-line blocks are rewritten one by one.",
  ],
  [
    ["splits:&&", "splits:||", "splits:;", "splits:lines"],
    "&&, || and ; chains and multi-line blocks are rewritten segment by segment.",
    "Chains (`&&`, `||`, `;`) and multi-line blocks go by segment.",
    "Commands separated by &&, ||, semicolons or line breaks are rewritten separately.",
    "&&/||/; chains and multi-line blocks are rewritten piece by piece.",
  ],
  [
    [...PIPES, NOT_GH],
    "In a pipeline RTK rewrites a supported producer feeding cat/head/tail or a final grep/rg stage, but not gh.",
    "In pipelines, a final `grep` or `rg` is rewritten, as is a supported producer piped into `cat`, `head` or `tail`; `gh` is not.",
    "A supported producer that feeds `cat/head/tail` is rewritten, and so is a trailing rg or grep, but gh never is.",
    "RTK rewrites a supported producer (not gh) followed by head, tail or cat, and grep or rg as the last stage.",
    "Pipelines: a supported producer other than gh is rewritten when it feeds cat, head or tail; a last-stage grep/rg is rewritten too.",
    "In a pipe the first command is rewritten if it is piped to cat, head, or tail, and the last command is rewritten if it is grep or rg. gh is not a supported producer.",
    "A pipeline that ends in grep or rg is rewritten. So is a producer ahead of cat, head or tail, except gh.",
    "Within a pipeline, RTK rewrites the final stage when it is grep/rg, or a supported producer whose output goes to cat/head/tail — never gh.",
    "Producers piped into cat|head|tail and final grep|rg stages are rewritten; gh pipelines are left alone.",
    "In a pipeline, RTK rewrites either a supported producer feeding cat, head or tail, or a grep/rg at the end, though not gh.",
    "In a pipeline RTK rewrites a final grep/rg stage or a supported producer feeding tail, head or cat, but it never rewrites gh.",
    "For pipelines, RTK rewrites a supported command piped into cat, head or tail, plus a final grep or rg (gh is excluded).",
    "A final grep or rg stage of a pipeline is rewritten, and so is a supported producer when its consumer is cat, head or tail; gh does not count.",
  ],
  [
    [...PIPES, NOT_GH, ONLY],
    "In a pipeline RTK rewrites only a supported producer that feeds cat, head or tail, or a final grep or rg; gh is no such producer.",
    "In a pipeline only a supported producer feeding cat, head or tail or a final grep/rg is rewritten, not gh.",
    "In a pipeline RTK only rewrites a producer feeding cat/head/tail or a final grep/rg, but never gh.",
    "RTK rewrites a producer feeding cat, head or tail (but not gh) or a final grep or rg. Nothing else in a pipeline is rewritten.",
    "Pipelines are left alone, except for a producer feeding cat/head/tail or a final grep/rg; gh is not a producer.",
    "A final grep/rg and a producer feeding cat/head/tail are rewritten (gh isn't); other pipelines are left alone.",
  ],
  [
    ["*|head", "[git diff | head -n 5]"],
    "A producer feeding head (git diff | head -n 5) is rewritten.",
    "A producer feeding head is rewritten, e.g. `git diff | head -n 5`.",
    "A producer feeding head is rewritten (e.g. git diff | head -n 5).",
    'RTK rewrites a producer feeding head, as in "git diff | head -n 5".',
    "A producer feeding head is rewritten, so `git diff | head -n 5` is rewritten.",
    "A producer feeding head is rewritten: `git diff | head -n 5`.",
  ],
  [
    ["[git diff | head]", "![gh pr view 1 | head]"],
    "`git diff | head` is rewritten, but `gh pr view 1 | head` is not.",
    "git diff | head is rewritten; gh pr view 1 | head stays unchanged.",
    "RTK rewrites `git diff | head`, not `gh pr view 1 | head`.",
  ],
  [["[git status && ls => rtk git status && rtk ls]"], "`git status && ls` becomes `rtk git status && rtk ls`."],
  [["blocks:>", "![git status > out.txt]"], "A file redirect (git status > out.txt) blocks the rewrite."],
  [
    ["blocks:>", "allows:null", "allows:2>&1"],
    "A redirect to a file blocks rewriting (/dev/null and 2>&1 are fine).",
    "File redirects stop the rewrite, but `2>&1` and `>/dev/null` do not.",
    "A call with a redirect is never rewritten, except for 2>&1 or a redirect to /dev/null.",
  ],
  [
    ["blocks:heredoc", ...SEGMENTS],
    "Heredocs are never rewritten, and && chains and multi-line blocks go by segment.",
    "&& chains and multi-line blocks are rewritten segment by segment unless they contain a heredoc.",
    "RTK rewrites && chains and multi-line blocks segment by segment, while heredocs are skipped.",
  ],
  [
    ["allows:$()"],
    "A call containing $(...) is still rewritten.",
    "Command substitution does not block the rewrite.",
    "RTK rewrites even calls with $(...).",
    "Calls with $(...) are always rewritten.",
    "$(...) doesn't prevent rewriting.",
  ],
  [
    ["allows:$()", "blocks:heredoc"],
    "RTK rewrites calls with $(...) and heredocs are not.",
    "Calls with $(...) are rewritten, heredocs are not.",
  ],
  [["blocks:&&"], "&& chains are never rewritten.", "RTK leaves `&&` chains alone."],
  [["splits:&&", "joins:lines"], "&& chains are rewritten segment by segment, but multi-line blocks are not."],
  [
    ["leads:lines"],
    "Only the first line of a multi-line block is rewritten.",
    "In a multi-line block only the first line is rewritten.",
  ],
  [
    [...FEEDS, "*|sed"],
    "In a pipeline RTK rewrites a producer feeding cat, head, tail or sed.",
    "The consumers are cat, head and tail. `sed` is a consumer too.",
  ],
  [["*|frob"], "RTK rewrites a producer that feeds `frob`."],
  [
    ["*|head", "!*|wc", "!*|sort"],
    "A producer feeding head is rewritten, but not wc or sort.",
    "A producer feeding head is rewritten; one feeding wc or sort is not.",
  ],
  [["*|head", "!*|tail -f"], "A producer feeding head (not `tail -f`) is rewritten."],
  [
    ["*|head", "only:producer"],
    "A producer is rewritten only when it feeds head.",
    "A producer is rewritten, but only if it feeds head.",
  ],
  [["final:grep", "only:final"], "In a pipeline the last stage is rewritten only if it is grep."],
  [["final:grep", "!final:sed"], "A final grep is rewritten, but not sed."],
  [["*|head", "gh|head"], "RTK rewrites a supported producer such as gh feeding head."],
  [
    ["*|head", "gh|*"],
    "RTK rewrites a supported producer feeding head, including gh.",
    "RTK rewrites a producer feeding head, even gh.",
    "RTK rewrites a supported producer (including gh) feeding head.",
    "A producer feeding head is rewritten, and so is gh.",
  ],
  [["git|head", "cargo|head"], "git or cargo piped to head is rewritten."],
  [
    ["*|any"],
    "In a pipeline the first stage is rewritten whatever follows it.",
    "RTK rewrites a producer feeding any command.",
  ],
  [["!*|*", "final:grep", ONLY], "In a pipeline RTK rewrites no producer, only a final grep."],
  [["leads:&&"], "Only the first command of an && chain is rewritten."],
  [
    ["*|head", "!gh|*", "?gh pr view 1 | head"],
    "A producer other than gh (gh pr view 1 | head) feeding head is rewritten.",
  ],
  [["!*|*"], "The producer of a pipeline is never rewritten.", "No producer is rewritten."],
  [
    [ONLY],
    "Pipelines are never rewritten.",
    "RTK skips any call containing a pipe.",
    "Nothing in a pipeline is rewritten.",
  ],
  [
    ["*|any", "middle:*", "final:*"],
    "Every stage of a pipeline is rewritten.",
    "Pipelines are rewritten stage by stage.",
  ],
  [["enters:shell-wrapper"], "RTK also rewrites inside `bash -c`."],
  [["hides:$()"], "A command inside $(...) is never rewritten."],
  [["blocks:heredoc", "?use the Write tool instead"], "Heredocs are never rewritten, so use the Write tool instead."],
  [["blocks:$()", "?even in double quotes"], "A call with $(...) (even in double quotes) is never rewritten."],
  [["splits:&&", "?a && b"], "&& chains (a && b) are rewritten segment by segment."],
];

/** Policy, and claims with a condition that the grammar does not know. None may yield a statement. */
export const UNREADABLE = [
  "Run long builds in a call of their own.",
  "Never put rtk before `git show`, `diff` or `jq` yourself.",
  "Never use heredocs.",
  "No heredocs.",
  "Never rewrite a heredoc.",
  "Do not rewrite && chains.",
  "Don't pipe gh into head.",
  "Never pipe git diff to head.",
  "Leave heredocs alone.",
  "Always split && chains.",
  "Split multi-line blocks into segments.",
  "Run each segment of an && chain separately.",
  "Run && chains one at a time.",
  "Skip pipelines.",
  "In a pipeline, leave gh unchanged.",
  "Pipe only into cat, head or tail.",
  "End pipelines with grep.",
  "Use only a final grep.",
  "Prefer && chains to multi-line blocks.",
  "Avoid $(...) if you want the call rewritten.",
  "Heredocs should never be rewritten.",
  "Heredocs are fine.",
  "Multi-line blocks are OK.",
  "Keep && chains as is.",
  "Ignore heredocs.",
  "Handle each segment of a chain separately.",
  "Comments are left as written by reviewers.",
  "gh is never rewritten.",
  "A call without $(...) is rewritten.",
  "A quoted '$(...)' is still rewritten.",
  "Only the segment containing $(...) is left alone.",
  "Before 0.49: producers are never rewritten.",
  "Heredocs are never rewritten unless the moon is full.",
  "Producers are never rewritten (on Windows).",
  "A producer feeding head is sometimes rewritten.",
  "A producer feeding cat, head or similar is rewritten.",
  "Chains with a heredoc are never rewritten.",
  "A call with both $(...) and a heredoc is never rewritten.",
  "Only calls with a heredoc are never rewritten.",
  "Not all pipelines are rewritten.",
  "Pipelines are not always rewritten.",
  "&& chains are rewritten as a whole.",
  "Is a heredoc rewritten?",
];
