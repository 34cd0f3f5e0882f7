import { rowsOf } from "../../base/rows.js";
import { constructsToReader, exampleFor } from "../../handbook/expectation.js";
import { namedConstructs, sentenceAbout } from "../../handbook/rule.js";
import { describeCause } from "../../model/reasons/obstacles.js";
import { agree, countRtk, describeAnswer, type Expectation, type Reply, textOf } from "../../rtk/reply.js";
import { type Classify, constructKinds } from "../../shell/classify.js";
import type { ConstructKind } from "../../shell/constructs.js";
import { slice } from "../../shell/edit.js";
import type { ParsedCommand } from "../../shell/parsed-command.js";
import { type CheckContext, type CommandCheck, type Fault, isError } from "../check.js";
import { firstDifference, PLACE_NAMES, pipelinePlaceOf } from "../difference.js";
import type { Observed } from "../snapshot.js";
import { keepOnly } from "./keep-only.js";

type Seen = Observed<"prediction" | "handbook">;

/** Constructs that are too common to be the reason for a wrong expectation. */
const HARMLESS = /^(sequence|or-chain|assignment|redirect-descriptor|redirect-null)$/;

const unnamed = (name: string): Fault => ({
  cause: `unnamed-${name}`,
  severity: "warning",
  message: `the RTK paragraph does not mention ${describeCause(name)}, which changes the answer`,
});

function omission({ parsed, prediction }: Seen, named: Set<ConstructKind>): Fault {
  const others = constructKinds(parsed).filter((kind) => !named.has(kind));
  const likeliest = others.find((kind) => !HARMLESS.test(kind)) ?? others[0] ?? "odd-text";
  return unnamed(prediction.blocks[0]?.blocker.trait.name ?? likeliest);
}

function contradiction({ parsed, handbook, prediction, actual }: Seen, { rule, classify }: CheckContext): Fault {
  const fault = (cause: string, about: string, message: string): Fault => ({
    cause,
    severity: "error",
    message,
    claim: sentenceAbout(rule, about) ?? undefined,
  });
  const kinds = constructsToReader(parsed).map(({ kind }) => kind);
  const blocker = kinds.find((kind) => rule.effects[kind] === "blocks");
  if (blocker) {
    const message = `the RTK paragraph says that ${describeCause(blocker)} stops the rewrite, and it does not`;
    return fault(`rewritten-despite-${blocker}`, blocker, message);
  }
  const rewriteBy = (answer: Reply | Expectation): ParsedCommand => classify(textOf(answer) ?? parsed.text);
  const [expected, real] = [rewriteBy(handbook), rewriteBy(actual)];
  const difference = firstDifference(parsed, expected, real);
  const place = difference ? pipelinePlaceOf(difference.command) : "segment";
  const stopper = prediction.blocks[0]?.blocker.trait;
  const isLost = countRtk(expected.text) > countRtk(real.text);
  if (stopper && isLost && (place === "segment" || actual.kind !== "rewritten")) {
    // The model may blame a loop's `do`, while the paragraph speaks of the loop.
    const about = [stopper.name, ...kinds.filter((kind) => rule.effects[kind] === "enters")].find((name) =>
      sentenceAbout(rule, name),
    );
    const message = `RTK stops at ${stopper.what}, and the RTK paragraph says otherwise`;
    return about ? fault(`stopped-by-${stopper.name}`, about, message) : unnamed(stopper.name);
  }
  // The paragraph says only which commands are rewritten. Damage to the text around them is reported as a broken
  // rewrite.
  const wrapped = ({ text, commands }: ParsedCommand): string =>
    commands.map((one) => countRtk(slice(text, one))).join();
  if (wrapped(expected) === wrapped(real)) return unnamed("odd-text");
  const about = place === "segment" ? (kinds.find((kind) => sentenceAbout(rule, kind)) ?? "") : "pipeline";
  return isLost
    ? fault(
        `${place}-not-rewritten`,
        about,
        `the RTK paragraph says that ${PLACE_NAMES[place]} is rewritten here, and it is not`,
      )
    : fault(
        `${place}-rewritten`,
        about,
        `RTK rewrites ${PLACE_NAMES[place]} here, and the RTK paragraph does not say so`,
      );
}

const disagrees = ({ parsed, handbook, actual }: Seen, classify: Classify): boolean =>
  !agree(parsed.text, handbook, actual, classify);

const EXAMPLE_WRONG = {
  cause: "example-wrong",
  severity: "error",
  message: "the RTK paragraph gives this very command as an example, with another answer",
} as const;

export const handbookWrong: CommandCheck<"prediction" | "handbook"> = {
  needs: ["prediction", "handbook"],
  // RTK is asked again without the constructs that the RTK paragraph never names. If the two then agree, it is only incomplete.
  controls: {
    commandsFor: (seen, { rule, classify }) =>
      disagrees(seen, classify) ? [keepOnly(seen.parsed, namedConstructs(rule))] : [],
  },
  judge: (context) => (seen) => {
    const { rule, classify, controls } = context;
    if (!disagrees(seen, classify)) return [];
    const [named, example] = [namedConstructs(rule), exampleFor(rule, seen.parsed)];
    const control = controls.get(keepOnly(seen.parsed, named)) as Seen | undefined;
    const fault = control && disagrees(control, classify) ? contradiction(control, context) : omission(seen, named);
    return [example && !isError(fault) ? { ...EXAMPLE_WRONG, claim: example.sentence } : fault];
  },
  usedBy: ["test", "check", "fuzz", "audit"],
  evidence: ({ subject: { command }, claim }) =>
    rowsOf(
      ["predicted", describeAnswer(command.predicted)],
      ["paragraph", describeAnswer(command.handbook)],
      claim && ["it says", claim, { prose: true }],
    ),
  causes: null,
  nextStep:
    "Fix your RTK paragraph with `rtk-conform handbook --write`, or print a true one with `rtk-conform handbook`.",
};
