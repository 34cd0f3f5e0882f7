import { homedir } from "node:os";
import { askerFor } from "../answers/asker.js";
import { describeError, SetupError } from "../base/errors.js";
import { appendCases } from "../corpus/save-cases.js";
import { brief, inert } from "../report/inert.js";
import { describeRtk } from "../report/style.js";
import type { Rtk } from "../rtk/open.js";
import { loadClassifier } from "../shell/classify.js";
import { unquote } from "../shell/word.js";
import { type Answered, type Explain, render } from "./checker.js";
import { readEntries } from "./line-editor.js";
import { print } from "./output.js";

const HELP = `Type or paste a bash command to see what RTK does with it. Nothing is run.
  :rtk VERSION...  ask this release or path from now on; several, side by side
  :save FILE       append the last command to FILE as a case
  :help            show this
  Ctrl-C           drop what is typed
  Ctrl-D           leave`;

export async function prompt(first: Rtk[], open: (specs: string[]) => Promise<Rtk[]>, explain: Explain): Promise<void> {
  const classify = await loadClassifier();
  let rtks: Rtk[] = [];
  let last: Answered | undefined;
  const use = async (next: Rtk[]): Promise<string[]> => {
    await Promise.all(next.map(askerFor));
    for (const rtk of rtks) rtk.close();
    rtks = next;
    return rtks.map(describeRtk);
  };
  const save = (path: string): string[] => {
    if (!path || !last) throw new SetupError(path ? "there is no command to save yet" : "usage: :save FILE");
    const { command, actual } = last.explanation.result;
    const stated = { title: brief(command, 60), expected: actual, known: [] };
    const added = appendCases(unquote(path).replace(/^~(?=\/)/, homedir()), [{ command, case: stated }]);
    return [
      added > 0
        ? `Saved to ${inert(path)}, with the answer of RTK ${last.rtk.version}.`
        : `${inert(path)} has this command already.`,
    ];
  };
  const directives = new Map<string, (argument: string) => string[] | Promise<string[]>>([
    ["help", () => [HELP]],
    ["save", save],
    [
      "rtk",
      async (specs) =>
        specs ? use(await open(classify(specs).tokens.map(({ text }) => unquote(text)))) : rtks.map(describeRtk),
    ],
  ]);
  const answer = async (text: string): Promise<string[]> => {
    const [, name, argument = ""] = /^:([a-z]\S*)\s*(.*)$/.exec(text.trim()) ?? [];
    if (name !== undefined) return directives.get(name)?.(argument) ?? [`There is no :${inert(name)}. Try :help.`];
    if (text.trim() === "") return [];
    const answers = await explain(rtks, text.replace(/\n+$/, ""));
    [last] = answers;
    return [...(await render(answers, false)), ""];
  };

  print([...(await use(first)), "Type a command, :help for more, or Ctrl-D to leave. Nothing is run."]);
  await readEntries({
    isIncomplete: (text) => classify(text).incomplete,
    async handle(text, abandoned) {
      try {
        const lines = await answer(text);
        if (lines.length > 0 && !abandoned()) print(lines);
      } catch (error) {
        process.stderr.write(`${inert(describeError(error))}\n`);
      }
    },
  });
  await use([]);
}
