import { getStreamAsBuffer, MaxBufferError } from "get-stream";
import { SetupError } from "../base/errors.js";
import { bytesIn, decodeText } from "../base/text-file.js";
import type { CheckFlags } from "../commands/check/index.js";
import { openReleases } from "../commands/open-releases.js";
import type { Session } from "../commands/session.js";
import type { Report } from "../report/report.js";
import { TOO_LONG } from "../rtk/surfaces.js";
import { quote } from "../shell/edit.js";
import type { OutputFlags } from "./output.js";

/** A last newline is the file's, and so are CRLF line ends if every line has one. */
async function readStandardInput(): Promise<string> {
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

/** Takes the command from the arguments, from standard input, or from a prompt, which prints its own reports. */
export async function check(
  words: string[],
  flags: CheckFlags & OutputFlags,
  session: Session,
): Promise<Report | undefined> {
  const prompts = words.length === 0 && process.stdin.isTTY;
  if (prompts && flags.json) throw new SetupError("--json needs a command");
  const command = prompts ? "" : await commandOf(words);
  const releases = await openReleases(flags.rtk ?? [undefined], session);
  if (prompts) return (await import("./prompt.js")).prompt(releases, flags, session);
  // RTK works on these, a core at a time, while the rest loads. A failure comes up again when they are awaited.
  Promise.allSettled(releases.rtks.map((rtk) => rtk.hook(command).then(() => rtk.check(command))));
  return (await import("../commands/check/index.js")).checkOn(releases, command, flags, session);
}
