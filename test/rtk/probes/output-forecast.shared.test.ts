import { expect, test } from "vitest";
import { forecastOutputs } from "../../../src/model/output/forecast.js";
import { shippedResults } from "../../../src/rtk/probes/shipped.js";
import { loadClassifier } from "../../../src/shell/classify.js";
import { release, sharedRows } from "../../support/index.js";
import { misleadingOn, versions } from "./output-forecast.support.js";

/** Our probe for each row of the reference data, but those that only make the output larger. */
const PROBE_FOR = {
  "git-log-cap-50": "history: git log --oneline",
  "git-log-cap-10": "history: git log",
  "git-log-range-no-merge": "history: git log --oneline line..main",
  "git-log-head-wrong-tip": "history: git log --oneline | head -3",
  "git-log-tail-wrong-commit": "history: git log --oneline | tail -1",
  "git-show-body-dropped": "messages: git show",
  "git-show-wrong-hint": "messages: git show HEAD~2",
  "git-show-blob-window": "messages: git show HEAD:ledger.txt | head -700 | tail -3",
  "git-diff-rename-lost": "edited: git diff --cached",
  "git-diff-mode-lost": "edited: git diff pick.sh",
  "git-status-glued": "edited: git status --short; echo end",
  "git-commit-hook-output": "hooked: git commit -a -m 'add plums'",
  "git-add-dry-run": "edited: git add -n .",
  "git-stash-drop-hash": "branches: git stash drop",
  "grep-tail-wrong-lines": "texts: grep -n pear pears.txt | tail -2",
  "grep-h-prints-help": "texts: grep -h plum shop/plums.txt .cellar/cold.txt",
  "loop-piped-count": "texts: for f in pears.txt; do echo $f; grep pear $f; done | wc -l",
  "if-piped-count": "texts: if true; then echo pears; grep pear pears.txt; fi | wc -l",
  "find-directory-not-found": "folders: find . -name cellar",
  "find-missing-root": "folders: find absent -name '*.py'",
  "find-ignored-silent": "folders: find . -name '*.yml'",
  "ls-recursive-flat": "folders: ls -R shop",
  "ls-long-no-date": "folders: ls -la shop/till.py",
  "ls-tail-notice": "folders: ls crates | tail -1",
  "tree-hides-folders": "folders: tree -L 1",
  "cat-not-utf8": "contents: cat latin.txt",
  "diff-crlf-identical": "contents: diff unix.txt dos.txt",
  "pytest-error-hidden": "pytest: pytest test_ladder.py",
  "pytest-error-hidden-piped": "pytest: pytest test_ladder.py 2>&1 | tail -4",
  "pytest-addopts-q": "quiet-pytest: pytest",
  "pytest-s-prints-lost": "pytest: pytest -s test_ripe.py",
  "vitest-broken-suite": "tests: vitest run ripe import",
  "go-test-v-lost": "go: go test -v ./ripe",
  "go-test-list-none": "go: go test -list . ./ripe",
  "cargo-test-list-empty": "cargo: cargo test -- --list",
  "old-redirect-patch": "edited: git diff notes.md > notes.patch; git apply --reverse --check notes.patch",
  "old-pipe-count": "history: git log --oneline | wc -l",
  "old-pipe-grep": "texts: grep -n pear pears.txt | grep 'pear 222'",
  "old-diff-status": "contents: diff unix.txt longer.txt > /dev/null && echo equal || echo unequal",
};

test("each fault of the reference data is found on the releases that it lists, and on no other", () => {
  const rows = sharedRows("output/faults.jsonl").filter(({ kind }) => kind !== "larger");
  const failing = versions.map((version) => misleadingOn(version).map(({ id }) => id));
  const found = rows.map(({ id }) => [id, versions.filter((_, at) => failing[at].includes(PROBE_FOR[id]))]);
  expect(found).toEqual(rows.map(({ id, releases }) => [id, releases.filter((one) => versions.includes(one))]));
});

/** The fault that each row of the two files shows, in their order. */
const CAUSES = `npx-eslint-word-lost eslint-messages-lost find-hidden-unnamed find-start-dropped find-names-joined
  grep-path-shortened grep-indentation-lost git-branch-false-remote-only git-diff-late-context-lost npm-run-held-back
  format-false-success helm-cut-for-good npx-input-lost find-delete-refused git-diff-leading-context-lost`.split(/\s+/);

test("each fault that hand-picked probes missed is named, with no probe run", async () => {
  const [rows, classify] = [
    ["missed", "handlers"].flatMap((name) => sharedRows(`output/${name}.jsonl`)),
    await loadClassifier(),
  ];
  expect(rows).toHaveLength(CAUSES.length);
  for (const [at, { command, ...row }] of rows.entries())
    for (const version of row.releases ?? [row.release]) {
      const reply = await (await release(version)).hook(command);
      const { faults } = forecastOutputs(shippedResults(version), classify)(classify(command), reply);
      expect(
        faults.map(({ cause }) => cause),
        command,
      ).toContain(CAUSES[at]);
    }
});
