import { dirname, relative, resolve } from "node:path";
import { byText } from "../../base/lists.js";
import { isInside } from "../../base/paths.js";
import type { HandbookResult } from "../../handbook/result.js";
import type { Answered } from "../../handbook/verify/question.js";
import { rtkJson } from "../../rtk/describe.js";
import type { Rtk } from "../../rtk/open.js";

/** The deepest folder that holds all the files, so that their names are the same in every checkout. */
function commonFolder(paths: string[]): string {
  let folder = dirname(resolve(paths[0] ?? "."));
  while (paths.some((path) => !isInside(folder, path))) folder = dirname(folder);
  return folder;
}

/** The evidence for a report's verdicts. It holds no time and no local path. */
export async function receiptOf(rtk: Rtk, { line, files, statements, omissions }: HandbookResult): Promise<object> {
  const root = commonFolder(files.map(({ path }) => path));
  const commandsOf = (outcomes: Pick<Answered, "command">[]): string[] => [
    ...new Set(outcomes.map(({ command }) => command)),
  ];
  const asked = statements.flatMap(({ witnesses, controls, exceptions }) => [...witnesses, ...controls, ...exceptions]);
  const questions = commandsOf([...asked, ...omissions])
    .sort(byText)
    .map(async (command) => ({ command, hook: await rtk.hook(command), check: await rtk.check(command) }));
  return {
    schema: 1,
    rtk: rtkJson(rtk),
    line,
    files: files.map(({ path, sha256, bytes }) => ({ name: relative(root, path), sha256, bytes })),
    claims: statements.map(({ text, verdict, witnesses, controls, exceptions }) => ({
      text,
      verdict,
      witnesses: commandsOf(witnesses),
      controls: commandsOf(controls),
      exceptions: commandsOf(exceptions),
    })),
    omissions: omissions.map(({ text, command }) => ({ text, command })),
    probes: await Promise.all(questions),
  };
}
