import { abridge } from "../../base/escape.js";
import { mentionedIn } from "../../handbook/read/mentioned.js";
import type { AboutStatement, FaultOf } from "../check.js";
import type { ChangedBehaviour, ProjectSnapshot } from "../project-snapshot.js";
import type { Behaviour } from "../release-changed/behaviours.js";

/** The first word of a call that is one simple command. */
const PROGRAM = /^[\w.-]+(?=[^|&;\n]*$)/;

export const changedBehaviour = ({ kind, sharedTitle, construct, changes }: Behaviour): ChangedBehaviour => ({
  title: `${kind}: ${abridge(sharedTitle, 80)}`,
  names: construct ? [construct] : [...new Set(changes.flatMap(({ command }) => PROGRAM.exec(command)?.[0] ?? []))],
});

/** A sentence that could not be checked may have turned false, if the upgrade changes something that it mentions. */
export function uncheckedOnChanges({ handbook, leftovers }: ProjectSnapshot): FaultOf<AboutStatement, never>[] {
  if (!handbook || !leftovers) return [];
  return handbook.statements.flatMap((statement) => {
    const { verdict, text, sentence } = statement;
    // Of a sentence that was read in part, `text` is the clause that was not.
    const mentioned = verdict === "unchecked" ? mentionedIn(sentence.includes(text) ? text : sentence) : [];
    const change = leftovers.behaviours.find(({ names }) => mentioned.some((name) => names.includes(name)));
    if (!change) return [];
    const message = `this sentence could not be checked, and the upgrade changes what it mentions (${change.title}); read it again`;
    return { cause: "unchecked-sentence", severity: "warning", message, subject: { statement } };
  });
}
