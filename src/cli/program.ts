import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { describeError, SetupError } from "../base/errors.js";
import { onNote } from "../base/notes.js";
import { packageFile } from "../base/package-file.js";
import { inert } from "../report/inert.js";
import { exitOnSignals } from "./signals.js";

/** Each command is loaded only when it runs. Its action sets `process.exitCode`. */
const COMMANDS: Record<string, [summary: string, load: () => Promise<{ define(command: Command): void }>]> = {
  test: ["compare real RTK with the prediction and the handbook rule", () => import("./test.js")],
  check: ["explain what RTK does with one command, and why", () => import("./check.js")],
  handbook: ["check the RTK line in your handbook, mend it, or print a true one", () => import("./handbook.js")],
  gate: ["compare RTK with another release, or with the lock file", () => import("./gate.js")],
  fuzz: ["search generated commands for divergence", () => import("./fuzz.js")],
  audit: ["tell what RTK rewrote and missed in agent transcripts", () => import("./audit.js")],
  hook: ["carry the checked line to Claude Code subagents", () => import("./hook.js")],
  init: ["set a repository up", () => import("./init.js")],
};

const EXAMPLES = `
Examples:
  rtk-conform test --rtk 0.50.0
  rtk-conform check 'git diff | wc -l'

Exit codes: 0 nothing to act on, 1 something to act on, 2 could not run.`;

export async function run(args: string[]): Promise<void> {
  exitOnSignals();
  onNote((text) => process.stderr.write(`rtk-conform: note: ${inert(text)}\n`));
  const { version, description } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  const program = new Command("rtk-conform")
    .description(description)
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .configureOutput({
      outputError: (text, write) =>
        write(
          `rtk-conform: ${inert(
            text
              .trim()
              .replace(/^error: /, "")
              .replaceAll("\n", " "),
          )}\n`,
        ),
    })
    .addHelpText("after", EXAMPLES);
  const wanted = args[0] === "help" ? args[1] : args[0];
  try {
    for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
      const command = program.command(name).summary(summary);
      if (name === wanted) (await load()).define(command);
    }
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else fail(error);
  }
}

function fail(error: unknown): void {
  const prefix = error instanceof SetupError ? "" : "unexpected fault: ";
  process.stderr.write(`rtk-conform: ${prefix}${inert(describeError(error))}\n`);
  if (process.env.RTK_CONFORM_DEBUG) console.error(error);
  process.exitCode = 2;
}

// Node's own handling would print a stack and exit 1, which means a finding.
process.on("uncaughtException", (error) => {
  fail(error);
  process.exit();
});
