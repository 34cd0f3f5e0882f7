import { expect, test } from "vitest";
import { forecastOutputs } from "../../../src/model/output/forecast.js";
import { outputProbeSet } from "../../../src/rtk/probes/output-probes.js";
import { shippedResults } from "../../../src/rtk/probes/shipped.js";
import { optionsOf, probesLike, readArguments } from "../../../src/rtk/probes/tool-options.js";
import { loadClassifier } from "../../../src/shell/classify.js";
import { cli, release } from "../../support/index.js";
import { misleadingOn, runsOn, versions } from "./output-forecast.support.js";

const { probes } = outputProbeSet();
const classify = await loadClassifier();
async function forecast(version, command) {
  const reply = await (await release(version)).hook(command);
  return forecastOutputs(shippedResults(version), classify)(classify(command), reply);
}

test("the shipped results are of today's probes, and just those that name a fault have one", () => {
  const labels = probes.map(({ id, command, heading, source, fault }) => ({ id, command, heading, source, fault }));
  expect([...runsOn("1.1.0").keys()]).toEqual(labels);
  const failing = new Set(versions.flatMap(misleadingOn).map(({ id }) => id));
  expect(failing).toEqual(new Set(probes.filter(({ fault }) => fault).map(({ id }) => id)));
});

test.each([
  ["git log --oneline | tail -1", "git-log-wrong-oldest"],
  ["cd api && git --no-pager log --oneline --author me", "git-log-merge-dropped"],
  ["git show HEAD:a.py | head -900 | tail -5", "git-show-file-cut"],
  ["git status -s && git branch", "git-status-newline-lost"],
  ["find . -name migrations", "find-folder-missed"],
  ["find . -maxdepth 2 -type d", "find-hidden-folders-unnamed"],
  ["timeout 60 python -m pytest -sv -k 'a or b' tests", "pytest-prints-lost"],
  ["go test -run X -count=1 -v ./... 2>&1 | head -40", "go-test-verbose-lost"],
  ["npx vitest run", "vitest-stray-error-hidden"],
  ["rg -n x -S", "grep-path-shortened"],
  ["npm run dev", "npm-run-held-back"],
  ["npm run dev:api", "npm-run-held-back"],
  ["rtk git log", "git-log-merge-dropped"],
  ["/usr/local/bin/rtk git log", "git-log-merge-dropped"],
  ["rtk lint src", "eslint-word-lost"],
  ["for f in a b; do echo $f; grep x $f; done | sort", "grep-capped-in-piped-block"],
])("on 1.1.0, %j is exposed to %s", async (command, cause) => {
  const { verdict, faults } = await forecast("1.1.0", command);
  expect([verdict, faults.map((fault) => fault.cause)]).toEqual(["misleading", expect.arrayContaining([cause])]);
});

test.each([
  ["git log -5", "shortened"],
  ["git log --oneline -5", "shortened"],
  ["git log --oneline | wc -l", "same"],
  ["git diff --stat", "same"],
  ["git show HEAD:a.py", "shortened"],
  ["cat a.py", "same"],
  ["git status --short --branch", "shortened"],
  ["git status --ahead-behind", "unknown"],
  ["git diff > /dev/null", "unknown"],
  ["docker ps", "unknown"],
  ["npm run build:dev", "shortened"],
  ["git status && docker ps", "unknown"],
  ["bash -c 'git log'", "unknown"],
])("on 1.1.0, the output of %j is %s", async (command, verdict) => {
  expect(await forecast("1.1.0", command)).toMatchObject({ verdict, faults: [] });
});

test.each([
  ["npm run api", /nothing is shown until the command ends/],
  ["docker logs web", /RTK adds `--tail 100`.*not known for the real tool\n/s],
])("check says of %j what a stub has shown", async (command, words) => {
  expect((await cli(["check", "--rtk", "1.1.0", command])).stdout).toMatch(words);
});

test("an option with an empty value does not take the next word", () => {
  const read = readArguments(["--format=", "--name-only"], optionsOf("git show"));
  expect(read.map(({ written }) => written)).toEqual(["--format=", "--name-only"]);
});

test("a fault has its condition, its probe and its place, and comes and goes with the release", async () => {
  const command = "echo go && grep -h x a b";
  const fault = { cause: "grep-prints-help", condition: "always", span: { start: 11, end: command.length } };
  expect((await forecast("0.50.0", command)).faults).toMatchObject([
    { ...fault, probe: expect.stringMatching(/^grep -h/) },
  ]);
  expect((await forecast("1.1.0", command)).faults.map(({ cause }) => cause)).not.toContain(fault.cause);
});

test("the saving is a share, 0 where nothing changes, and null where it is not known", async () => {
  const [log, echo, docker] = await Promise.all(
    ["git log -5", "echo", "docker ps"].map((one) => forecast("1.1.0", one)),
  );
  expect([log.saved > 0.3 && log.saved < 1, echo.saved, docker.saved]).toEqual([true, 0, null]);
});

test("only the probes of a call's tools are chosen for it", () => {
  const chosen = probesLike(probes, [classify("git -C a log | tail -1; echo ls")]);
  expect(new Set(chosen.map(({ heading }) => heading))).toEqual(new Set(["git log", "tail"]));
});

test("on 1.1.0, the command of each misleading probe is itself told of its fault", async () => {
  for (const { command, fault } of misleadingOn("1.1.0"))
    expect(
      (await forecast("1.1.0", command)).faults.map(({ cause }) => cause),
      command,
    ).toContain(fault.cause);
});
