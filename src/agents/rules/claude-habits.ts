// What Claude Code does beyond its rules. It publishes none of these lists in full, so each has a side for "unsure".
// test/permissions/real-hosts.test.ts holds them to the real program.

const oneOf = (names: string): RegExp => new RegExp(`^(${names.trim().split(/\s+/).join("|")})$`);

/** Wrappers that any rule matches past. */
export const SKIPPED_BY_ALL = oneOf("timeout nice nohup stdbuf command builtin noglob xargs");
/** Those that a deny or an ask rule matches past as well. */
export const SKIPPED_BY_GUARDS = oneOf("time env sudo watch setsid ionice exec");
/** Those that hide the command from every rule. */
export const NEVER_SKIPPED = oneOf("uv poetry pipenv bundle direnv mise eval");

/** Variables that an allow rule matches past. Which others it does is not known, but none is a mere placeholder. */
export const SAFE_VARIABLE = oneOf("NODE_ENV LANG CI RUST_LOG");
export const PLACEHOLDER_VARIABLE = oneOf("[A-Z] FOO BAR");

/** Programs whose operands are held to Read rules and to the project's folder. */
export const READS_OPERANDS = oneOf("cat head tail wc ls grep rg sed awk sort diff jq cp find");
/** Their first operand is a pattern or a program, unless an option gives it. */
export const STARTS_WITH_PATTERN = oneOf("grep rg sed awk jq");
export const NEVER_READS = oneOf("rtk echo less du tree curl sudo");

/** Commands that need no rule, given only such options as these and paths in the project. */
export const READ_ONLY =
  /^(ls|pwd|cat|head|tail|wc|grep|rg|diff|du|echo|true|which|sleep|cd|git (status|log|diff|show))( |$)/;
export const HARMLESS_OPTION = /^(-\d+|-[alnrhsi]{1,3}|--oneline|--stat|--short)$/;

/** What may be among the commands that need no rule. */
export const MAYBE_READ_ONLY = oneOf(String.raw`
  ls pwd cat head tail wc [ef]?grep rg diff du echo true false which sleep cd git gh docker find fd(find)? tree jq sed
  awk sort uniq cut tr printf test \[ : file stat date cal uptime id whoami uname hostname arch nproc free df ps pgrep
  lsof ss netstat ip ifconfig basename dirname realpath readlink cmp comm column paste nl od hexdump xxd strings tac
  rev fold fmt pr (un)?expand numfmt tsort seq expr type alias history man info help locale groups getconf tput base64
  (md5|sha\d+)sum pyright xargs`);
export const NEVER_READ_ONLY =
  /^(git (add|commit|push|pull|fetch|checkout|switch|restore|reset|rebase|merge|clean|rm|mv|clone|init)|docker (build|run|exec|rm|rmi|push|pull)|gh \w+ (create|merge|delete|close|edit))( |$)/;
