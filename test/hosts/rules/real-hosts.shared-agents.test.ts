import { test } from "vitest";
import { corpusCommands } from "../../support/inputs.js";
import { scratchFolders } from "./real-claude.js";
import { expectAgreement, sampleOf } from "./real-hosts.support.js";
import { TEAM_RULES } from "./support.js";

const CORPUS_SAMPLE = Number(process.env.CORPUS_SAMPLE ?? 60);

const WIDE_RULES = {
  allow: "cat cd echo find gh git go grep mkdir pytest python python3 rm sed"
    .split(" ")
    .map((name) => `Bash(${name}:*)`),
  ask: ["Bash(git reset *)"],
  deny: ["Bash(git push *)", "Read(**/*.json)"],
};
/** The folders in which the corpus's agents worked. */
const CORPUS_PROJECT =
  /\/(home\/ubuntu|root)\/OmniPerf-Bench\/\S*?worktrees\/[^/\s]+\/[\w-]+|\/testbed|\/Users\/dev\/Work\/entire\/devenv\/cli/g;

test.each([
  ["the benchmark's rules", TEAM_RULES],
  ["no rules", {}],
  ["wide rules", WIDE_RULES],
])("the model agrees with real Claude Code on the corpus under %s", (_, permissions) => {
  const folders = scratchFolders();
  // Left as they are, a quarter of the commands would prompt at their first `cd`, and test nothing else.
  const commands = sampleOf(corpusCommands(), CORPUS_SAMPLE).map((one) => one.replace(CORPUS_PROJECT, folders.project));
  return expectAgreement({ commands, permissions, folders, leastSure: 0.9 });
});
