import { existsSync, readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { describeError, SetupError } from "../base/errors.js";
import { escapeForTerminal } from "../base/escape.js";
import { onNote } from "../base/notes.js";
import { packageFile } from "../base/package-file.js";
import { CONFIG_NAME } from "../base/project-root.js";
import { limitReads } from "../base/text-file.js";
import { isChosen, isLinkedOut } from "../base/trust.js";
import type { CommonFlags } from "../commands/session.js";
import { requireStepSummary } from "../report/github.js";
import { refuseWindows } from "../rtk/sandbox.js";
import { loadSettings } from "../subjects/config/load-settings.js";
import { emptySettings, type Settings } from "../subjects/config/settings.js";
import { COMMANDS, type CommandSpec, HOOK_COMMANDS } from "./commands.js";
import { OUTPUT_FLAGS, RUN_PROBES } from "./flags.js";
import { openSession, pathsIn } from "./open-session.js";
import { deliver, type OutputFlags, printAside } from "./output.js";
import { startProgress } from "./progress.js";
import { exitOnSignals } from "./signals.js";

const examples = (...lines: string[]): string =>
  `\n${lines.length > 1 ? "Examples" : "Example"}:\n${lines.map((line) => `  rtk-conform ${line}`.trimEnd()).join("\n")}`;

async function settingsFor({ config }: CommandSpec): Promise<Settings> {
  return config === "none" || (config === "here" && !existsSync(CONFIG_NAME)) ? emptySettings() : loadSettings();
}

async function runCommand(
  name: string,
  spec: CommandSpec,
  args: string[],
  flags: CommonFlags & OutputFlags,
): Promise<void> {
  // With no command to check, `check` opens a prompt, where the user's waiting is no work of ours.
  const progress = startProgress(name === "check" && args.length === 0 ? undefined : `rtk-conform ${name} is working`);
  const said = new Set<string>();
  onNote((text) => {
    progress.clear();
    if (!said.has(text)) say(text);
    said.add(text);
  });
  refuseWindows();
  limitReads((path) => isLinkedOut(path) && !isChosen(path, pathsIn(args, flags)));
  if (spec.publishes) requireStepSummary();
  const [action, settings] = await Promise.all([spec.load(), settingsFor(spec)]);
  if (spec.flags.includes(RUN_PROBES)) flags.runProbes ??= settings.runProbes;
  const session = openSession({
    args,
    flags,
    settings,
    distrustsProject: spec.distrustsProject,
    onProgress: progress.update,
  });
  try {
    const report = await action(args, flags as never, session);
    progress.stop();
    if (report) await deliver(report, name, flags, spec.publishes);
  } finally {
    progress.stop();
    session.close();
  }
}

function define(parent: Command, specs: Record<string, CommandSpec>, prefix = ""): void {
  for (const [word, spec] of Object.entries(specs)) {
    const name = prefix + word;
    const command = parent.command(word).description(spec.summary);
    if (spec.argument) command.argument(...spec.argument);
    for (const option of [...spec.flags, ...(word.startsWith("subagent-") ? [] : OUTPUT_FLAGS)])
      command.addOption(option);
    // In a command to check, only what looks like one of our own flags is taken for a mistyped one.
    if (name === "check") command.allowUnknownOption(!hasUnknownFlag(command));
    command
      .addHelpText("after", examples(...spec.examples.map((example) => `${name} ${example}`)))
      .action(() => runCommand(name, spec, command.processedArgs[0] ?? [], command.opts()));
  }
}

function hasUnknownFlag({ options }: Command): boolean {
  const args = process.argv.slice(2);
  return args
    .slice(0, args.includes("--") ? args.indexOf("--") : undefined)
    .some((arg) => /^--[\w-]+(=|$)/.test(arg) && !options.some(({ long }) => long === arg.split("=")[0]));
}

export async function run(args: string[]): Promise<void> {
  exitOnSignals();
  const { version, description } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  const program = new Command("rtk-conform")
    .description(description)
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      outputError: (text) =>
        say(
          text
            .trim()
            .replace(/^error: /, "")
            .replaceAll("\n", " "),
        ),
    })
    .addHelpText("after", examples("doctor", "test --rtk 0.50.0", "check 'git diff | wc -l'"))
    .addHelpText("after", "\nExit codes: 0 nothing to act on, 1 something to act on, 2 could not run.");
  define(program, COMMANDS);
  const hook = program
    .command("hook")
    .description("give Claude Code's subagents the RTK paragraph or guide, and prove that they receive it")
    .addHelpText("after", examples("hook install --block hooks/block.md", "hook probe", "hook status"));
  define(hook, HOOK_COMMANDS, "hook ");
  await program.parseAsync(args, { from: "user" }).catch((error) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else fail(error);
  });
}

const say = (text: string): void => printAside(`rtk-conform: ${escapeForTerminal(text)}`);

function fail(error: unknown): void {
  const prefix = error instanceof SetupError ? "" : "unexpected fault: ";
  say(prefix + describeError(error));
  if (process.env.RTK_CONFORM_DEBUG) console.error(error);
  process.exitCode = 2;
}

// Node's own handling would print a stack and exit 1, which means a finding.
process.on("uncaughtException", (error) => {
  fail(error);
  process.exit();
});
