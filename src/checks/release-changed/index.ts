import { nameAmong } from "../../rtk/describe.js";
import { agree, describeAnswer, type Reply } from "../../rtk/reply.js";
import type { Classify } from "../../shell/classify.js";
import { slice } from "../../shell/edit.js";
import { programName } from "../../shell/word.js";
import type { CommandCheck, Fault } from "../check.js";
import { PLACE_NAMES } from "../difference.js";
import type { Observation } from "../snapshot.js";
import { locate, type Site } from "./locate.js";

const VERBS = { gained: "is now rewritten", lost: "is no longer rewritten", changed: "is rewritten differently" };

/** Whether two releases' replies to a command differ in more than spacing. */
export const repliesDiffer = (command: string, old: Reply, now: Reply, classify: Classify): boolean =>
  (old.kind === "denied") !== (now.kind === "denied") || !agree(command, old, now, classify);

/** `alone`: the releases also differ on the simple command by itself, so its program is to blame, not its place. */
function faultOf({ direction, place, command }: Site, alone: boolean, old: string): Fault {
  const name = alone && /^[\w.+-]{1,30}$/.exec(programName(command?.words[0]?.text ?? ""))?.[0];
  const where = command ? place.replace(/.*-/, "") : "text";
  const subject = name ? `a call of ${name}` : command ? PLACE_NAMES[place] : "the text";
  return {
    cause: `${direction}-${name || where}`,
    severity: "error",
    message: `compared with ${old}, ${subject} ${VERBS[direction]}`,
    span: command && { start: command.start, end: command.end },
  };
}

/** Where the two releases differ on a command, if they do. */
const siteIn = ({ parsed, baseline, actual }: Observation, classify: Classify): Site | undefined =>
  baseline && repliesDiffer(parsed.text, baseline.hook, actual, classify)
    ? locate(parsed, baseline.hook, actual, classify)
    : undefined;

export const releaseChanged: CommandCheck<"baseline"> = {
  needs: ["baseline"],
  controls: {
    commandsFor(seen, { against, classify }) {
      const part = against && siteIn(seen, classify)?.command;
      return part ? [slice(seen.parsed.text, part)] : [];
    },
  },
  judge:
    ({ classify, controls, against, rtk }) =>
    (seen) => {
      const site = siteIn(seen, classify);
      const control = site?.command && controls.get(slice(seen.parsed.text, site.command));
      const old = against ? `RTK ${nameAmong(against, [rtk])}` : "the lock";
      return site ? [faultOf(site, Boolean(control && siteIn(control, classify)), old)] : [];
    },
  usedBy: ["fuzz", "gate"],
  evidence: ({ subject }) => [["against", describeAnswer(subject.command.baseline?.hook)]],
  causes: /^(gained|lost|changed)-/,
  nextStep: "Run `rtk-conform gate --from` with the older release, which groups all that changed.",
};
