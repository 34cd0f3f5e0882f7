import type { Reply } from "../../rtk/reply.js";
import type { Classify } from "../../shell/classify.js";
import type { ParsedCommand, SimpleCommand } from "../../shell/parsed-command.js";
import { shellScript } from "../../shell/structure.js";
import { programName } from "../../shell/word.js";
import {
  type Difference,
  type Direction,
  firstDifference,
  linesUp,
  type PipelinePlace,
  pipelinePlaceOf,
} from "../difference.js";

/** Where in its command a change lies. */
export interface Site {
  direction: Direction;
  /** The first simple command whose words differ, if any do. */
  command?: SimpleCommand;
  /** The program whose rewrite differs; empty if the difference is in no command's words. */
  program: string;
  /** The words of its simple command. */
  words: string;
  /** What runs the program, as `timeout` does; empty if nothing. */
  wrapper: string;
  place: PipelinePlace;
  consumers: string[];
}

/** What runs the word at `at`. `time` is a keyword, so it is in no command's words. */
function wrapperOf({ tokens }: ParsedCommand, { command, typed }: Difference, at: number): string {
  if (at > 0) return programName(typed[0] ?? "");
  if (tokens.findLast(({ end, text }) => end <= command.start && text !== "-p")?.text === "time") return "time";
  return command.assignments.length > 0 ? "NAME=value" : "";
}

export function locate(parsed: ParsedCommand, was: Reply, is: Reply, classify: Classify): Site {
  const rewrite = (reply: Reply): ParsedCommand => (reply.kind === "rewritten" ? classify(reply.text) : parsed);
  const [old, now] = [rewrite(was), rewrite(is)];
  const difference = linesUp(parsed, old, now) && firstDifference(parsed, old, now);
  if (!difference)
    return { direction: "changed", program: "", words: "", wrapper: "", place: "segment", consumers: [] };

  const { command, direction, typed, before, after } = difference;
  const rewritten = direction === "lost" ? before : after;
  const at = Math.max(
    0,
    typed.findIndex((word, i) => word !== rewritten[i]),
  );
  const inScript = shellScript(command) === command.words[at] && at > 0;
  return {
    direction,
    words: typed.join(" "),
    program: inScript ? "script" : programName(typed[at] ?? ""),
    wrapper: inScript ? `${programName(typed[at - 2] ?? "")} ${typed[at - 1]}` : wrapperOf(parsed, difference, at),
    place: pipelinePlaceOf(command),
    consumers: command.pipeline.stages
      .slice(1)
      .map((stage) => (stage.kind === "simple" ? programName(stage.words[0]?.text ?? "") : stage.kind)),
    command,
  };
}
