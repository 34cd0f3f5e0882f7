import { buffer } from "node:stream/consumers";
import { type Command, Option } from "commander";
import { SetupError } from "../base/errors.js";
import { decodeText } from "../base/text-file.js";
import { needsAction } from "../compare/result.js";
import { loadSettings } from "../config/settings.js";
import { type Explanation, explainCommand } from "../explain/explain.js";
import { checkHeading, checkText, sideBySide } from "../report/check.js";
import { rtkJson, styleFor } from "../report/style.js";
import { measureFor } from "../report/width.js";
import { openRtk, type Rtk } from "../rtk/open.js";
import { quote } from "../shell/edit.js";
import { addCommonFlags, type CommonFlags, examples, rtkOptions } from "./options.js";
import { print, printJson } from "./output.js";
import { handbookVoice } from "./rule.js";

type Flags = Omit<CommonFlags, "rtk"> & { rtk?: string[] };

export interface Answered {
  rtk: Rtk;
  explanation: Explanation;
}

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
  const text = decodeText(await buffer(process.stdin), "<stdin>");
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

function documentOf({ rtk, explanation: { result, ...explanation } }: Answered): object {
  return { schema: 1, rtk: rtkJson(rtk), results: [result], explanation };
}

async function render(answers: Answered[], heading: boolean): Promise<string[]> {
  const style = styleFor(process.stdout);
  const measure = await measureFor(
    answers.map(({ rtk, explanation }) => explanation.result.command + rtk.origin + rtk.config?.text).join(),
  );
  const [only] = answers;
  if (!only || answers.length > 1) return sideBySide(answers, style, measure);
  return [
    ...(heading ? [...checkHeading(only.rtk, style, measure), ""] : []),
    ...checkText(only.explanation, style, measure),
  ];
}

async function check(words: string[], flags: Flags): Promise<void> {
  const prompts = words.length === 0 && process.stdin.isTTY;
  if (prompts && flags.json) throw new SetupError("--json needs a command");
  const command = prompts ? "" : await commandOf(words);
  const settings = await loadSettings();
  const { rule } = await handbookVoice(settings);
  const open = (specs: (string | undefined)[]): Promise<Rtk[]> =>
    Promise.all(specs.map((rtk) => openRtk(rtkOptions({ ...flags, rtk }, settings))));
  const explain = (rtks: Rtk[], text: string): Promise<Answered[]> =>
    Promise.all(
      rtks.map(async (rtk) => ({
        rtk,
        explanation: await explainCommand(rtk, text, { rule, known: settings.known, exact: flags.exact }),
      })),
    );

  const rtks = await open(flags.rtk ?? [undefined]);
  if (prompts)
    return (await import("./prompt.js")).prompt(rtks, { open, explain, render: (answers) => render(answers, false) });
  const answers = await explain(rtks, command).finally(() => {
    for (const rtk of rtks) rtk.close();
  });
  const [first, ...others] = answers.map(documentOf);
  if (flags.json) printJson({ ...first, ...(others.length > 0 && { releases: [first, ...others] }) });
  else print(await render(answers, true));
  process.exitCode = answers.some(({ explanation }) => explanation.result.findings.some(needsAction)) ? 1 : 0;
}
