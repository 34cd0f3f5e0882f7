import { constructRow } from "../../shell/constructs.js";
import { asFilter } from "../programs.js";
import type { StructureStatement } from "../statement.js";
import { type Answered, askAll, type Question, type Verifier } from "./question.js";

/** A counterexample that needs a second construct. It is listed, and fails nothing. */
export interface Exception extends Answered {
  when: string;
}

type CornerCase = [when: string, command: string];

/** Calls that a true statement would have rewritten, each with one more construct in it. */
function candidates(statement: StructureStatement, { control, producer }: Verifier): CornerCase[] {
  if (statement.about === "construct" && statement.effect === "splits") {
    if (statement.construct !== "multi-line") {
      const { operator } = constructRow(statement.construct);
      return [["the call has a pipe and brackets", `${control}${operator}echo \${x} | sort`]];
    }
    return [
      ["the block has a loop over several lines", `${control}\nfor f in a b; do\n  echo $f\ndone`],
      ["the block has an if over several lines", `${control}\nif true; then\n  echo a\nfi`],
      ["a quoted string spans lines", `${control}\necho "a\nb"`],
      ["a comment has an apostrophe", `# don't\n${control}`],
    ];
  }
  if (statement.about === "producer" && statement.rewritten && !statement.program) {
    if (statement.consumer === "tail") return [["tail follows its input", `${producer} | tail -f`]];
    if (statement.consumer !== "head") return [];
    return [
      ["the pipeline has brackets", `${producer} \${x} | ${asFilter("head")}`],
      ["another stage follows", `${producer} | ${asFilter("head")} | sort`],
    ];
  }
  if (statement.about === "final" && statement.rewritten && /^(grep|rg)$/.test(statement.program ?? "")) {
    return [["its patterns come from a file", `echo a | ${statement.program} -f patterns.txt`]];
  }
  return [];
}

export async function exceptionsTo(verifier: Verifier, statement: StructureStatement): Promise<Exception[]> {
  const questions = candidates(statement, verifier).map(([when, command]): Question & { when: string } => ({
    when,
    command,
    expect: true,
  }));
  return (await askAll(verifier, questions)).filter(({ passed }) => !passed);
}
