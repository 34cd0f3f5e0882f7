import { type Decision, isLooser, type Rule } from "../agents/rules/host.js";
import { groupBy } from "../base/lists.js";
import type { Remedy } from "../checks/check.js";
import { rulingsUnder } from "../checks/permission-changed/rulings.js";
import type { Rtk } from "../rtk/open.js";
import { type Reply, textOf } from "../rtk/reply.js";
import type { Classify } from "../shell/classify.js";
import { unquote } from "../shell/word.js";
import { withoutWrappers } from "../shell/wrappers.js";
import { answersWith, exclusionOf, withRemedy } from "./apply.js";
import { plainExclusions } from "./exclusions.js";
import { type Mendable, MOST_TRIED } from "./mendable.js";

/** The words of each command that RTK changed: as typed, past any wrappers, and from `rtk` on. */
function changedCommands({ parsed, actual }: Mendable, classify: Classify): { typed: string; rewritten: string[] }[] {
  return classify(textOf(actual) ?? "").commands.flatMap(({ words }, index) => {
    const [before = [], after = []] = [parsed.commands[index]?.words, words].map((some) =>
      some?.map(({ text }) => unquote(text)),
    );
    const at = after.indexOf("rtk");
    return at < 0 || before.includes("rtk")
      ? []
      : [{ typed: withoutWrappers(before.join(" ")), rewritten: after.slice(at) }];
  });
}

const twinOf = ({ source, list, text: beside }: Rule, text: string): Remedy => ({
  kind: "rule",
  file: source.file,
  text,
  list,
  beside,
});

/** Gives a remedy to each call that gets past a rule. One that gaps share is confirmed on each rule's shortest. */
export async function mendGaps(rtk: Rtk, gaps: Mendable[], classify: Classify): Promise<void> {
  const { environment } = rtk;
  const closes = (remedy: Remedy, { parsed, rulings }: Mendable, reply: Reply): boolean => {
    const under = remedy.kind === "rule" ? withRemedy(environment, remedy) : environment;
    const now = rulingsUnder(under, classify)?.(parsed, reply).rewritten.permission;
    return now !== undefined && now !== "unsure" && !isLooser(now, rulings?.typed.permission as Decision);
  };
  const candidatesFor = (gap: Mendable): Remedy[] => {
    const rule = gap.rulings?.typed.rule;
    const changed = changedCommands(gap, classify);
    const texts = changed.flatMap(
      ({ rewritten }) => (rule && environment.permissions?.host?.twins(rule, rewritten)) ?? [],
    );
    const twin = [...new Set(texts)]
      .map((text) => twinOf(rule as Rule, text))
      .find((one) => closes(one, gap, gap.actual));
    const exclusions = changed.flatMap(({ typed }) =>
      plainExclusions(typed).map((text) => exclusionOf(text, environment)),
    );
    if (!twin) return exclusions;
    // A rule on commands guards a file less well than the host does, so it comes second.
    return rule?.text.startsWith("Read") ? [...exclusions, twin] : [twin];
  };
  const tryOn = async ([candidates, all]: [string, Mendable[]]): Promise<void> => {
    let open = [...groupBy(all, ({ rulings }) => rulings?.typed.rule).values()].map(
      ([shortest]) => shortest as Mendable,
    );
    for (const remedy of JSON.parse(candidates) as Remedy[]) {
      const replies =
        open.length > 0 &&
        (await answersWith(
          rtk,
          remedy,
          open.map(({ parsed }) => parsed.text),
        ));
      const closed = open.filter((gap, index) => replies && closes(remedy, gap, replies[index] as Reply));
      // The host's model has shown of each gap that the twin closes it. Of an exclusion only RTK can tell.
      for (const { finding } of remedy.kind === "rule" && closed.length > 0 ? all : closed) finding.remedy ??= remedy;
      open = open.filter((gap) => !closed.includes(gap));
    }
  };
  await Promise.all([...groupBy(gaps, (gap) => JSON.stringify(candidatesFor(gap)))].slice(0, MOST_TRIED).map(tryOn));
}
