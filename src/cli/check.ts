import { type Command, Option } from "commander";
import { SetupError } from "../base/errors.js";
import { bytesIn, decodeText } from "../base/text-file.js";
import { needsAction } from "../compare/result.js";
import { loadSettings } from "../config/settings.js";
import { openRtk, type Rtk } from "../rtk/open.js";
import { TOO_LONG } from "../rtk/surfaces.js";
import { quote } from "../shell/edit.js";
import { addCommonFlags, type CommonFlags, examples, rtkOptions } from "./options.js";
import { print, printJson } from "./output.js";

type Flags = Omit<CommonFlags, "rtk"> & { rtk?: string[] };

export function define(command: Command): void {
  const rtk = new Option("--rtk <version|path>", "the RTK to ask; more than once, to compare releases").argParser(
    (spec: string, earlier: string[] | undefined) => [...(earlier ?? []), spec],
  );
  addCommonFlags(command, rtk)
    .description("Explain what RTK does with COMMAND, and why. With none, on a terminal, it prompts.")
    .argument("[command...]", "a bash command in quotes, or - to read it from standard input")
    // Only what looks like one of our own flags is taken for a mistyped one.
    .allowUnknownOption(!hasUnknownFlag(command))
    .addHelpText(
      "after",
      examples("check 'git status && echo $(date)'", "check --rtk 0.45.0 --rtk 0.50.0 'git diff | head'"),
    )
    .action(check);
}

function hasUnknownFlag({ options }: Command): boolean {
  const args = process.argv.slice(2);
  return args
    .slice(0, args.includes("--") ? args.indexOf("--") : undefined)
    .some((arg) => /^--[\w-]+(=|$)/.test(arg) && !options.some(({ long }) => long === arg.split("=")[0]));
}

/** A last newline is the file's, and so are CRLF line ends if every line has one. */
async function readStandardInput(): Promise<string> {
  const { getStreamAsBuffer, MaxBufferError } = await import("get-stream");
  const bytes = await getStreamAsBuffer(process.stdin, { maxBuffer: bytesIn("command") }).catch((error) => {
    throw error instanceof MaxBufferError ? new SetupError(`<stdin>: ${TOO_LONG}`) : error;
  });
  const text = decodeText(bytes, "<stdin>");
  return (text.endsWith("\r\n") && !/(?<!\r)\n/.test(text) ? text.replaceAll("\r\n", "\n") : text).replace(/\n$/, "");
}

async function commandOf(words: string[]): Promise<string> {
  if (words.length > 1) return words.map(quote).join(" ");
  if (words[0] !== undefined && words[0] !== "-") return words[0];
  const text = await readStandardInput();
  if (text === "" && words.length === 0)
    throw new SetupError("no command given; name one, or run on a terminal for a prompt");
  return text;
}

async function check(words: string[], flags: Flags): Promise<void> {
  const prompts = words.length === 0 && process.stdin.isTTY;
  if (prompts && flags.json) throw new SetupError("--json needs a command");
  const command = prompts ? "" : await commandOf(words);
  const settings = await loadSettings();
  const open = (specs: (string | undefined)[]): Promise<Rtk[]> =>
    Promise.all(specs.map((rtk) => openRtk(rtkOptions({ ...flags, rtk }, settings))));
  const rtks = await open(flags.rtk ?? [undefined]);
  // RTK works on these, a core at a time, while the rest loads. A failure comes up again when they are awaited.
  if (!prompts) Promise.allSettled(rtks.map((rtk) => rtk.hook(command).then(() => rtk.check(command))));
  const { explainer, documentOf, render } = await import("./checker.js");
  const explain = await explainer(settings, flags.exact);
  if (prompts) return (await import("./prompt.js")).prompt(rtks, open, explain);

  const answers = await explain(rtks, command).finally(() => {
    for (const rtk of rtks) rtk.close();
  });
  if (flags.json) printJson(documentOf(answers));
  else print(await render(answers, true));
  process.exitCode = answers.some(({ explanation }) => explanation.result.findings.some(needsAction)) ? 1 : 0;
}
