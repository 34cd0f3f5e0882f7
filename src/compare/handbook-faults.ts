import type { Asker } from "../answers/asker.js";
import { claimAbout, namedConstructs, type Rule } from "../handbook/rule.js";
import { describeReason } from "../model/reasons.js";
import { countRtk, type Reply, rewriteOf, textOf } from "../rtk/reply.js";
import type { Classify } from "../shell/classify.js";
import { slice } from "../shell/edit.js";
import type { ConstructKind } from "../shell/shape.js";
import { firstDifference, placeOf } from "./difference.js";
import { keepOnly } from "./plain.js";
import type { Fault } from "./result.js";
import { agree, type Voices, voicesOf, withAskedFrames } from "./voices.js";

const HARMLESS = new Set(["sequence", "or-chain", "assignment", "redirect-descriptor", "redirect-null"]);
const PLACES = {
  producer: "a pipeline's producer",
  "middle-stage": "a pipeline's middle stage",
  "final-stage": "a pipeline's final stage",
  segment: "a segment",
};

function contradiction({ shape, handbook, prediction }: Voices, actual: Reply, rule: Rule, classify: Classify): Fault {
  const fault = (cause: string, about: string, message: string): Fault => {
    const claim = claimAbout(rule, about as ConstructKind) ?? undefined;
    return { kind: "handbook-wrong", cause, severity: "error", message, claim };
  };
  const blocker = shape.constructs.find(({ kind }) => rule.effects[kind] === "blocks")?.kind;
  if (blocker) {
    return fault(
      `rewritten-despite-${blocker}`,
      blocker,
      `the line says that ${describeReason(blocker)} stops the rewrite, and it does not`,
    );
  }
  const [expected, real] = [handbook, actual].map((answer) => textOf(answer) ?? shape.text) as [string, string];
  const difference = firstDifference(shape, classify(expected), classify(real));
  const place = difference ? placeOf(difference.command) : "segment";
  const stopper = prediction.blocks[0]?.blocker.trait;
  if (stopper && (place === "segment" || real === shape.text)) {
    if (!claimAbout(rule, stopper.name as ConstructKind) && stopper.name !== "after-pipeline")
      return unnamed(stopper.name);
    return fault(
      `stopped-by-${stopper.name}`,
      stopper.name,
      `RTK stops at ${stopper.what}, and the line says otherwise`,
    );
  }
  const wrapped = (text: string): string =>
    classify(text)
      .commands.map((command) => countRtk(slice(text, command)))
      .join();
  // The line says which commands are rewritten. Damage to the text around them is another finding's.
  if (wrapped(expected) === wrapped(real)) return unnamed("odd-text");
  const about = place === "segment" ? (shape.constructs[0]?.kind ?? "") : "pipeline";
  return countRtk(expected) > countRtk(real)
    ? fault(`${place}-not-rewritten`, about, `the line says that ${PLACES[place]} is rewritten here, and it is not`)
    : fault(`${place}-rewritten`, about, `RTK rewrites ${PLACES[place]} here, and the line does not say so`);
}

function omission({ shape, prediction }: Voices, named: Set<ConstructKind>): Fault {
  const others = shape.constructs.map(({ kind }) => kind).filter((kind) => !named.has(kind));
  return unnamed(
    prediction.blocks[0]?.blocker.trait.name ?? others.find((kind) => !HARMLESS.has(kind)) ?? others[0] ?? "odd-text",
  );
}

function unnamed(name: string): Fault {
  const message = `the line does not mention ${describeReason(name)}, which changes the answer`;
  return { kind: "handbook-wrong", cause: `unnamed-${name}`, severity: "warning", message };
}

/**
 * One fault for each command on which RTK and the line disagree. RTK is asked again without the constructs that
 * the line never names: if the two then agree, the line is only incomplete.
 */
export async function handbookFaults(
  asker: Asker,
  rule: Rule,
  disputes: { voices: Voices; actual: Reply }[],
  exact?: boolean,
): Promise<Fault[]> {
  const { classify } = asker;
  const named = namedConstructs(rule);
  const shapes = disputes.map(({ voices }) => classify(keepOnly(voices.shape, named)));
  const heard = await withAskedFrames(
    asker,
    shapes,
    (shape, frames) => ({ plain: voicesOf(asker, rule, shape, frames), text: frames.alone(shape.text) }),
    exact,
  );
  return disputes.map(({ voices }, index) => {
    const { plain, text } = heard[index] as (typeof heard)[number];
    const actual = rewriteOf(plain.shape.text, text ?? plain.shape.text);
    return agree(plain.shape.text, plain.handbook, actual, classify)
      ? omission(voices, named)
      : contradiction(plain, actual, rule, classify);
  });
}
