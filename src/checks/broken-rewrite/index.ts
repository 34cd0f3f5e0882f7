import { claude } from "../../hosts/claude.js";
import type { Environment } from "../../rtk/environment.js";
import { agree, textOf, UNCHANGED } from "../../rtk/reply.js";
import type { ParsedCommand, SimpleCommand } from "../../shell/parsed-command.js";
import { bareWords } from "../../shell/wrappers.js";
import { type CheckContext, type CommandCheck, type Fault, isError } from "../check.js";
import type { Observation } from "../snapshot.js";
import { breakAt, faultOf } from "./causes.js";
import { findBreaks } from "./find-breaks.js";
import { inLightOfScripts, PACKAGE_MANAGER, scriptControls } from "./scripts.js";

export const REWRITTEN_TWICE = "rewritten-twice";

const wrappedGits = ({ commands }: ParsedCommand): SimpleCommand[] =>
  commands.filter((command) => bareWords(command).slice(0, 2).join(" ") === "rtk git");

/** Claude Code keeps a worktree's git commands inside it, and refuses one whose target it cannot see behind `rtk`. */
function gitInWorktree(before: ParsedCommand, after: ParsedCommand, { worktree, agent }: Environment): Fault[] {
  const isWrapped = worktree && agent === claude && wrappedGits(after).length > wrappedGits(before).length;
  const git = isWrapped && before.commands.find((command) => bareWords(command)[0] === "git");
  return git ? [faultOf(breakAt("git-in-worktree", git))] : [];
}

function faultsOf(
  { parsed, actual, again }: Observation,
  { rtk: { environment }, classify }: Omit<CheckContext, "controls">,
): Fault[] {
  const rewrite = textOf(actual);
  const after = rewrite === null ? parsed : classify(rewrite);
  const faults = [
    ...findBreaks(parsed, after, classify, environment.config),
    ...gitInWorktree(parsed, after, environment),
  ];
  // A second rewrite is judged only if the first is sound: what RTK makes of broken text says nothing new.
  if (rewrite === null || !again || faults.some(isError) || agree(rewrite, UNCHANGED, again, classify)) return faults;
  const message = `RTK changes its own rewrite again, to ${textOf(again)}`;
  return [...faults, { cause: REWRITTEN_TWICE, severity: "error", message }];
}

export const brokenRewrite: CommandCheck<"scripts"> = {
  needs: ["scripts"],
  controls: {
    commandsFor: (seen, context) =>
      context.scripts?.length && PACKAGE_MANAGER.test(seen.parsed.text)
        ? faultsOf(seen, context).flatMap((fault) => scriptControls(fault, seen, context))
        : [],
  },
  judge: (context) => (seen) => faultsOf(seen, context).flatMap((fault) => inLightOfScripts(fault, seen, context)),
  usedBy: ["test", "check", "fuzz", "audit", "doctor", "gate"],
  evidence: () => [],
  causes: null,
  isMendable: true,
  nextStep: "To find the remedy for a broken rewrite, give its command to `rtk-conform check`.",
};
