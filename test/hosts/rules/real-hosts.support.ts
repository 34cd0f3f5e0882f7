import fc from "fast-check";
import { expect } from "vitest";
import { realOutcomes, scratchFolders } from "./real-claude.js";
import { judgeUnder } from "./support.js";

const { TEST_CLAUDE_CODE: claude, TEST_SEED = 1 } = process.env;
export const SEED = { seed: Number(TEST_SEED) };

export const sampleOf = (items, size) => {
  const length = Math.min(size, items.length);
  return fc.sample(fc.shuffledSubarray(items, { minLength: length, maxLength: length }), { ...SEED, numRuns: 1 })[0];
};

/** Compares real Claude Code with the model. `judged` holds what the model is to judge in place of each command. */
export async function expectAgreement({ commands, judged = commands.map((one) => [one]), leastSure, ...options }) {
  const { permissions, mode = "default", sandbox, folders = scratchFolders() } = options;
  const real = await realOutcomes({ claude, commands, ...options, folders });
  const judge = await judgeUnder(permissions, {
    mode,
    ...folders,
    sandbox: sandbox && { ...sandbox, autoAllow: true },
  });
  const rows = commands.map((command, index) => ({ command, model: judge(...judged[index]), real: real[index] }));
  const sure = rows.filter(({ model }) => model.permission !== "unsure");
  // The model counts a call that goes to the classifier as allowed, since the user is not asked.
  const wrong = sure.filter(({ model, real }) => model.permission !== real.outcome.replace("classifier", "allow"));
  if (process.env.CORPUS_SAMPLE || process.env.OWN_SAMPLE)
    console.log(`${rows.length} calls, ${rows.length - sure.length} unsure, ${wrong.length} wrong`);
  expect.soft(wrong).toEqual([]);
  expect.soft(sure.length).toBeGreaterThanOrEqual(commands.length * leastSure);
}
