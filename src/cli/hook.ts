import { type Command, Option } from "commander";
import { SetupError } from "../base/errors.js";
import { DEFAULT_MAX_BYTES } from "../hooks/handler.js";
import { addCommonFlags, examples, wholeNumber } from "./options.js";

const BUDGET = [
  "--max-bytes <n>",
  `the block's budget in UTF-8 bytes (default: ${DEFAULT_MAX_BYTES})`,
  wholeNumber,
] as const;
const DRY_RUN = ["--dry-run", "show the diff, and change nothing"] as const;
const JSON_FLAG = ["--json", "print one JSON document"] as const;

export function define(hook: Command): void {
  hook
    .description("Carry the checked line to Claude Code subagents, and prove that it arrives.")
    .addHelpText("after", examples("hook install --block hooks/block.md", "hook probe", "hook status"));
  const subcommand = (name: string, description: string, ...usage: string[]): Command =>
    hook
      .command(name)
      .description(description)
      .addHelpText("after", examples(...usage.map((flags) => `hook ${name} ${flags}`.trim())));
  const onSettings = (...parts: Parameters<typeof subcommand>): Command =>
    subcommand(...parts)
      .addOption(new Option("--user", "the user's settings, not the project's").conflicts("settings"))
      .option("--settings <file>", "this settings file, not the project's");

  addCommonFlags(
    onSettings(
      "install",
      "check a block, and add the hooks to Claude Code's settings",
      "",
      "--block hooks/block.md --checksums hooks/SHA256SUMS",
    ),
  )
    .option("--block <file>", "what subagents receive (default: the line generated for this RTK)")
    .option("--checksums <file>", "a SHA256SUMS in which the block's entry must match")
    .option("--label <text>", 'what the RTK line starts with (default: "Automatic RTK:")')
    .option(...BUDGET)
    .option(...DRY_RUN)
    .action(async (flags) => (await import("./hook-install.js")).install(flags));
  onSettings("uninstall", "take out what install added", "--user")
    .option(...DRY_RUN)
    .option(...JSON_FLAG)
    .action(async (flags) => (await import("./hook-install.js")).uninstall(flags));
  onSettings("status", "show what is installed, and the totals by agent type", "")
    .option(...JSON_FLAG)
    .action(async (flags) => (await import("./hook-status.js")).status(flags));
  onSettings("probe", "prove with real Claude Code that the block arrives; needs no account", "--receipt probe.json")
    .option("--claude <path>", "Claude Code", "claude")
    .addOption(new Option("--block <file>", "try this block, not the installed hook").conflicts(["user", "settings"]))
    .option(...BUDGET)
    .option("--receipt <file>", "where to write the receipt (default: in the state folder)")
    .option(...JSON_FLAG)
    .action(async (flags) => (await import("./hook-probe.js")).runProbe(flags));

  // These two are here for their help: main.ts runs them.
  const misplaced = (): never => {
    throw new SetupError("put nothing between `hook` and the hook's name");
  };
  subcommand(
    "subagent-start",
    "the SubagentStart hook: give the block to the subagent",
    "--block block.md < payload.json",
  )
    .option("--block <file>", "what subagents receive")
    .option(...BUDGET)
    .action(misplaced);
  subcommand("subagent-stop", "the SubagentStop hook: log what the subagent's Bash calls missed", "< payload.json")
    .option("--rtk <version|path>", "the RTK to ask, which is never downloaded")
    .option("--rtk-config <file>", "the config.toml that RTK runs with")
    .option("--scope <user>", "take no program from the project")
    .action(misplaced);
}
