import type { Reply } from "../../rtk/reply.js";
import type { ConstructKind } from "../../shell/constructs.js";
import { ANY, describeStatement, type StructureStatement } from "../statement.js";
import { MAIN_CONSTRUCTS, measureConstruct, measurePipelines } from "./measure.js";
import type { Verifier } from "./question.js";
import { scopeOf, tryStatement } from "./try-statement.js";

/** Something that RTK does, and that the RTK paragraph does not mention. */
export interface Omission {
  text: string;
  command: string;
  actual: Reply;
}

const RARER_CONSTRUCTS: ConstructKind[] = [
  "output-substitution",
  "arithmetic-expansion",
  "here-string",
  "background",
  "shell-wrapper",
];

function isNews(fact: StructureStatement, said: StructureStatement[]): boolean {
  const { consumers, finals, middles } = scopeOf(said);
  switch (fact.about) {
    case "construct":
      // A reader assumes these two effects of any construct that the paragraph does not name.
      if (fact.effect === "allows" || fact.effect === "hides") return false;
      return !said.some((statement) => statement.about === "construct" && statement.construct === fact.construct);
    case "producer":
      return fact.rewritten && consumers !== "any" && !consumers.includes(fact.consumer ?? ANY);
    case "final":
      return finals !== "any" && !finals.includes(fact.program ?? "");
    default:
      return fact.about === "middle" && middles.length === 0;
  }
}

export async function omissionsOf(verifier: Verifier, said: StructureStatement[]): Promise<Omission[]> {
  const constructs = [...MAIN_CONSTRUCTS, ...RARER_CONSTRUCTS].map((construct) =>
    measureConstruct(verifier, construct),
  );
  const facts = (await Promise.all([...constructs, measurePipelines(verifier)])).flat();
  const omissions = facts
    .filter((fact) => isNews(fact, said))
    .map(async (fact) => {
      const { witnesses } = await tryStatement(verifier, fact, scopeOf(facts));
      return witnesses.slice(0, 1).map(({ command, actual }) => ({ text: describeStatement(fact), command, actual }));
    });
  return (await Promise.all(omissions)).flat();
}
