import { homedir } from "node:os";
import { describeError, SetupError } from "../base/errors.js";
import { abridge, escapeForTerminal } from "../base/escape.js";
import { expectationOf } from "../checks/result.js";
import type { ReleaseAnswer } from "../commands/check/check-report.js";
import { type CheckFlags, checkOn } from "../commands/check/index.js";
import { openReleases, type Releases } from "../commands/open-releases.js";
import type { Session } from "../commands/session.js";
import { askerFor } from "../observe/bulk/asker.js";
import { describeRtk } from "../rtk/describe.js";
import { loadClassifier } from "../shell/classify.js";
import { unquote } from "../shell/word.js";
import { appendCases } from "../subjects/commands/save-cases.js";
import { readEntries } from "./line-editor.js";
import { type OutputFlags, print, render } from "./output.js";

const HELP = `Type or paste a bash command to see what RTK does with it. Nothing is run.
  :rtk VERSION...  switch to this release, range or path; name several to compare them
  :save FILE       append the last command to FILE as a case
  :help            show this
  Ctrl-C           drop what is typed
  :quit, Ctrl-D    leave`;

export async function prompt(first: Releases, flags: CheckFlags & OutputFlags, session: Session): Promise<undefined> {
  const classify = await loadClassifier();
  let releases: Releases = { rtks: [] };
  let last: ReleaseAnswer | undefined;
  const headings = (): string[] => releases.rtks.map(describeRtk).map(escapeForTerminal);
  const use = async (next: Releases): Promise<string[]> => {
    await Promise.all(next.rtks.map(askerFor));
    for (const rtk of releases.rtks) rtk.close();
    releases = next;
    return headings();
  };
  const save = (path: string): string[] => {
    if (!path || !last) throw new SetupError(path ? "there is no command to save yet" : "usage: :save FILE");
    const { result } = last.explanation;
    const { command } = result;
    const stated = { title: escapeForTerminal(abridge(command, 60)), expected: expectationOf(result), known: [] };
    const added = appendCases(unquote(path).replace(/^~(?=\/)/, homedir()), [{ command, case: stated }]);
    return [
      added > 0
        ? `Saved to ${escapeForTerminal(path)}, ${stated.expected ? `with the answer of RTK ${last.rtk.version}` : "as a case that will pass once RTK is fixed"}.`
        : `${escapeForTerminal(path)} has this command already.`,
    ];
  };
  const directives = new Map<string, (argument: string) => string[] | Promise<string[]>>([
    ["help", () => [HELP]],
    ["save", save],
    [
      "rtk",
      async (specs) =>
        specs
          ? use(
              await openReleases(
                classify(specs).tokens.map(({ text }) => unquote(text)),
                session,
              ),
            )
          : headings(),
    ],
  ]);
  const answer = async (text: string): Promise<string[]> => {
    const [, name, argument = ""] = /^:([a-z]\S*)\s*(.*)$/.exec(text.trim()) ?? [];
    if (name !== undefined)
      return directives.get(name)?.(argument) ?? [`There is no :${escapeForTerminal(name)}. Try :help.`];
    if (text.trim() === "") return [];
    const report = await checkOn(releases, text.replace(/\n+$/, ""), flags, session);
    [last] = report.answers;
    const shown = releases.rtks.length > 1 ? report : { ...report, heading: [] };
    return [...(await render(shown, "check", flags)), ""];
  };

  await print([...(await use(first)), "Type a command, :help for more, or Ctrl-D to leave. Nothing is run."]);
  await readEntries({
    isLast: (line) => /^:(quit|q|exit)\s*$/.test(line),
    isIncomplete: (text) => classify(text).incomplete,
    async handle(text, abandoned) {
      try {
        const lines = await answer(text);
        if (lines.length > 0 && !abandoned()) await print(lines);
      } catch (error) {
        process.stderr.write(`${escapeForTerminal(describeError(error))}\n`);
      }
    },
  });
  await use({ rtks: [] });
}
