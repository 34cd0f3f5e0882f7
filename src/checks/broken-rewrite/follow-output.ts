import { groupBy } from "../../base/lists.js";
import { countBefore } from "../../shell/edit.js";
import { redirected } from "../../shell/outlet.js";
import type { ParsedCommand, SimpleCommand, Stage } from "../../shell/parsed-command.js";
import { programName } from "../../shell/word.js";
import type { Damage } from "./alignment.js";
import { type BreakCause, breakAt } from "./causes.js";
import { definitionOf, redirectionsBefore } from "./shell-state.js";

const SHOWS_ALL = new Set(["cat", "less", "more"]);
const SHOWS_PART = new Set(["head", "tail"]);
/** `grep -q` gives only an exit code, so it has no output to follow. */
const printsNothing = ({ words: [program, ...rest] }: SimpleCommand): boolean =>
  (program?.text === "grep" || program?.text === "rg") &&
  rest.some(({ text }) => /^(-[EFGPivwxrRsn]*q[a-zA-Z]*|--quiet|--silent)$/.test(text));

/**
 * Follows the output of each command that RTK wraps through pipes, redirects, enclosing compound commands and function
 * calls, and reports where a program or a file would get the filtered output.
 */
export function followOutput(wrapped: SimpleCommand[], parsed: ParsedCommand): Damage {
  const damage: Damage = { breaks: [], filtered: false };
  const seen = new Map<Stage, string[]>();
  let calls: Map<Stage | undefined, SimpleCommand[]> | undefined;
  for (const command of wrapped) {
    const report = (cause: BreakCause): unknown => damage.breaks.push(breakAt(cause, command));
    const open: [Stage, descriptor: string, ifRead: BreakCause][] = [[command, "1", "producer-into-pipe"]];
    for (const [stage, descriptor, ifRead] of printsNothing(command) ? [] : open) {
      const visits = seen.get(stage) ?? [];
      if (visits.includes(descriptor + ifRead)) continue;
      seen.set(stage, [...visits, descriptor + ifRead]);
      const at = redirected(stage, descriptor);
      if (at === "file") report("output-into-file");
      if (at === "file" || at === "nowhere") continue;

      const { stages, parent } = stage.pipeline;
      const reader = stages[countBefore(stages, stage.start) + 1];
      if (stage.kind === "function") {
        calls ??= groupBy(parsed.commands, (call) => definitionOf(call, parsed));
        for (const call of calls.get(stage) ?? []) open.push([call, at, "function-into-pipe"]);
      } else if (reader && (at === "1" || (at === "2" && /^\s*\|&/.test(parsed.text.slice(stage.end, reader.start))))) {
        const isProgram = reader.kind === "simple" && !definitionOf(reader, parsed);
        const program = isProgram ? programName(reader.words[0]?.text ?? "") : "";
        if (SHOWS_PART.has(program)) report("producer-before-head-tail");
        if (SHOWS_PART.has(program) || SHOWS_ALL.has(program)) open.push([reader, "1", ifRead]);
        else report(ifRead);
      } else if (parent) open.push([parent, at, ifRead === "function-into-pipe" ? ifRead : "compound-into-pipe"]);
      else {
        // In a function, what counts is the `exec` ahead of its call.
        const from = ifRead === "function-into-pipe" ? stage : command;
        const end = redirectionsBefore(from, parsed).reduce((to, exec) => redirected(exec, to), at);
        if (end === "1") damage.filtered = true;
        else if (end === "file") report("output-into-file");
        else if (end !== "2" && end !== "nowhere") report("descriptor-redirect");
      }
    }
  }
  return damage;
}
