import { type Command, InvalidArgumentError, Option } from "commander";
import { type Agent, loadSettings, type Settings } from "../config/settings.js";
import { openRtk, type Rtk, type RtkOptions } from "../rtk/open.js";
import { quote } from "../shell/edit.js";

export interface CommonFlags {
  rtk?: string;
  rtkConfig?: string;
  agent?: Agent;
  exact?: boolean;
  json?: boolean;
}

const RTK_HELP = "the RTK to ask (default: the config file's, else rtk on PATH, else 0.50.0)";

export function addCommonFlags(command: Command, rtk = new Option("--rtk <version|path>", RTK_HELP)): Command {
  return command
    .addOption(rtk)
    .option("--rtk-config <file>", "the config.toml that RTK runs with (default: RTK's own defaults)")
    .addOption(new Option("--agent <agent>", "whose hook is the truth (default: claude)").choices(["claude", "codex"]))
    .option("--exact", "ask RTK about each command alone")
    .option("--json", "print one JSON document");
}

export const formatOption = (...formats: string[]): Option =>
  new Option("--format <format>", "how to print the report (default: text)").choices(["text", "json", ...formats]);

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text) || Number(text) === 0)
    throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

export const examples = (...lines: string[]): string =>
  `\n${lines.length > 1 ? "Examples" : "Example"}:\n${lines.map((line) => `  rtk-conform ${line}`).join("\n")}`;

/** Flags beat the config file. */
export const rtkOptions = (flags: CommonFlags, settings: Settings): RtkOptions => ({
  rtk: flags.rtk ?? settings.rtk,
  rtkConfig: flags.rtkConfig ?? settings.rtkConfig,
  agent: flags.agent ?? settings.agent,
  onDownload: (version) => process.stderr.isTTY && process.stderr.write(`Fetching RTK ${version}…\n`),
});

/** Opens the RTK that the flags and the config file name, for as long as `task` runs. */
export async function withRtk<T>(flags: CommonFlags, task: (rtk: Rtk, settings: Settings) => Promise<T>): Promise<T> {
  const settings = await loadSettings();
  const rtk = await openRtk(rtkOptions(flags, settings));
  try {
    return await task(rtk, settings);
  } finally {
    rtk.close();
  }
}

/** The flags that name this same RTK, for a command that a report suggests. */
export function sameRtkFlags({ origin, version, path, config, agent }: Rtk): string {
  const spec = origin.endsWith("release") && origin !== path ? version : origin === "on PATH" ? "rtk" : origin;
  const rest = [...(config ? ["--rtk-config", config.path] : []), ...(agent === "claude" ? [] : ["--agent", agent])];
  return ["--rtk", spec, ...rest].map(quote).join(" ");
}

/** The command that mends the line in these files, or with none in those of the config file. */
export function mendCommand(
  files: string[],
  { label, maxBytes, checksums }: { label?: string; maxBytes?: number; checksums?: string },
  rtk: Rtk,
): string {
  const given = Object.entries({ "--label": label, "--max-bytes": maxBytes, "--checksums": checksums });
  const words = [...files, ...given.flatMap(([flag, value]) => (value === undefined ? [] : [flag, String(value)]))];
  return ["rtk-conform handbook", ...words.map(quote), sameRtkFlags(rtk), "--write"].join(" ");
}
