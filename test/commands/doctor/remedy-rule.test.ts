import fc from "fast-check";
import { expect, test } from "vitest";
import { applyAll, commandsFor, outcomes, RULE_SETS, userWith } from "./remedy-rule.support.js";

const { TEST_SEED = 1, RULE_SETS: numRuns = 6 } = process.env;

test.each(fc.sample(RULE_SETS, { seed: Number(TEST_SEED), numRuns: Number(numRuns) }))(
  "after the remedies for generated rules %#, each call fares as before or as without RTK",
  async (rules) => {
    const [user, commands] = [await userWith(rules), commandsFor(rules)];
    const inEachMode = async () => [
      ...(await outcomes(user, commands, { permissionMode: "default" })),
      ...(await outcomes(user, commands, { permissionMode: "auto" })),
    ];
    const before = await inEachMode();
    expect((await applyAll(user)).exitCode).toBeLessThan(2);
    const calls = (await inEachMode()).map(({ rewritten }, index) => ({ ...before[index], after: rewritten }));
    const neither = calls.filter(({ after, typed, rewritten }) => after !== typed && after !== rewritten);
    expect(neither, JSON.stringify(rules)).toEqual([]);
    // Remedies that did nothing would keep that rule too.
    const open = calls.filter(
      ({ after, typed, why }) => /^the (deny|ask) rule .* matches/.test(why.typed) && after !== typed,
    );
    expect(open, JSON.stringify(rules)).toEqual([]);

    const written = user.snapshot();
    await user.run("doctor", "--write");
    expect(user.snapshot()).toEqual(written);
  },
);
