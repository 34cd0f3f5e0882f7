import { type Exception, exceptionsTo } from "./exceptions.js";
import { type Judgement, judge, scopeOf } from "./judge.js";
import { type Bench, expectedOf } from "./probe.js";
import type { Sentence } from "./read.js";
import { describe } from "./statement.js";

export interface Claim extends Judgement {
  /** What was read, in the tool's words; a clause that was not read, as it stands. */
  text: string;
  /** The sentence that makes the claim. */
  sentence: string;
  /** What the claim expects of its `failure`. */
  expected?: string;
  exceptions: Exception[];
}

export const isFalse = ({ verdict }: Claim): boolean => verdict === "contradicted" || verdict === "vacuous";

/** The claims of one line, in its order. */
export async function verifySentences(bench: Bench, sentences: Sentence[]): Promise<Claim[]> {
  const scope = scopeOf(
    sentences.flatMap(({ statements }) => statements),
    sentences.flatMap(({ unread }) =>
      unread.filter((clause) => /pipe|produc|consum|feed|final|last|stage|\|/i.test(clause)),
    ),
  );
  const claims = sentences.flatMap(({ text: sentence, statements, unread }) => [
    ...statements.map(async (statement): Promise<Claim> => {
      const judgement = await judge(bench, statement, scope);
      return {
        text: describe(statement),
        sentence,
        ...judgement,
        expected: judgement.failure && (await expectedOf(bench, judgement.failure)),
        exceptions: judgement.verdict === "holds" ? await exceptionsTo(bench, statement) : [],
      };
    }),
    ...unread.map(
      (text): Claim => ({ text, sentence, verdict: "unchecked", witnesses: [], controls: [], exceptions: [] }),
    ),
  ]);
  return Promise.all(claims);
}
