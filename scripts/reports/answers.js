// What each release answers to the built-in commands, and the pages that compare them.

import { markdownText } from "../../dist/base/escape.js";
import { byText, groupBy } from "../../dist/base/lists.js";
import { findBreaks } from "../../dist/checks/broken-rewrite/find-breaks.js";
import { measureProfile } from "../../dist/model/profile.js";
import { TRAITS } from "../../dist/model/traits.js";
import { compareReleases, replayLock } from "../../dist/observe/upgrade/answers.js";
import { markdownTable } from "../../dist/report/markdown.js";
import { loadClassifier } from "../../dist/shell/classify.js";
import { builtInInputs } from "../../dist/subjects/commands/read.js";
import { formatLock } from "../../dist/subjects/lock/lock.js";
import { code, examplesCovering, GENERATED, marksOf, versions } from "./common.js";
import { measureRunners } from "./runners.js";

async function measure(rtk) {
  const classify = await loadClassifier();
  const profile = await measureProfile(rtk, classify);
  const { results: answers } = await replayLock(null, rtk, await builtInInputs());
  return {
    rtk,
    profile,
    classify,
    answers,
    lock: await formatLock(rtk, answers),
    replies: new Map(answers.map(({ command, actual }) => [command, actual])),
  };
}

async function behaviours(releases) {
  const steps = await Promise.all(
    releases.slice(1).map(({ rtk }, index) => compareReleases(releases[index].rtk, rtk, [])),
  );
  const changed = steps.flatMap((step, index) =>
    step.behaviours.map(({ kind, title, changes: [{ command }] }) => [
      `${versions[index + 1]} ${kind} ${markdownText(title)}`,
      code(command),
      ...releases.map(({ replies }) => (replies.get(command).text ? code(replies.get(command).text) : "unchanged")),
    ]),
  );
  const reaches = TRAITS.map(({ id: name, what }) => [
    what.replaceAll("|", "\\|"),
    code(name),
    ...releases.map(({ profile }) => `blocks ${profile[name]}`.replace("blocks unknown", "garbled")),
  ]);
  return [
    "# Behaviours by release",
    "",
    `${GENERATED} The first rows are what each release changed. The rest are the profile: how much RTK leaves alone because of each construct.`,
    "",
    ...markdownTable([["Behaviour", "Example or cause", ...versions], ...changed, ...reaches]),
  ];
}

function faults(releases) {
  const found = releases.flatMap(({ rtk, answers, classify }) =>
    answers.flatMap(({ command, actual: hook }) =>
      hook.text
        ? findBreaks(classify(command), classify(hook.text), classify).map((fault) => ({
            ...fault,
            command,
            rewrite: hook.text,
            version: rtk.version,
          }))
        : [],
    ),
  );
  const rows = [...groupBy(found, ({ severity, cause }) => `${severity} ${cause}`)]
    .sort(([a], [b]) => byText(a, b))
    .flatMap(([, group]) => examplesCovering(group))
    .map((same) => {
      const { cause, severity, command, rewrite } = same.at(-1);
      return [code(cause), severity, code(command), code(rewrite), ...marksOf(same)];
    });
  return [
    "# RTK's faults by release",
    "",
    `${GENERATED} Each row is a cause of [broken rewrites](../docs/findings/broken-rewrite.md) among the built-in commands, with a command that shows it. "yes" means that the release breaks that very command so; the rewrite is that of the last such release. The rewrites are measured; the causes and severities are model-labelled.`,
    "",
    ...markdownTable([["Cause", "Severity", "Command", "Its rewrite", ...versions], ...rows]),
  ];
}

/** One release to a line. */
async function subcommands(releases) {
  const rows = releases.map(async ({ rtk }) => {
    const { names, deprecated } = await rtk.subcommands();
    const runners = await measureRunners(rtk, [...new Set([...names, ...Object.keys(deprecated)])]);
    return `    "${rtk.version}": ${JSON.stringify({ names, deprecated, runners })}`;
  });
  return `{\n  "schema": 1,\n  "releases": {\n${(await Promise.all(rows)).join(",\n")}\n  }\n}\n`;
}

/** The files that compare releases are made only when all are open. */
export async function answerReports(opened) {
  const releases = await Promise.all([...opened.values()].map(measure));
  const own = releases.flatMap(({ rtk, profile, lock }) => [
    [
      `${rtk.version}.profile.json`,
      `${JSON.stringify({ schema: 1, rtk: { version: rtk.version, sha256: rtk.sha256 }, profile }, null, 2)}\n`,
    ],
    [`${rtk.version}.answers.json`, lock],
  ]);
  if (releases.length < versions.length) return own;
  return [
    ["behaviours.md", `${(await behaviours(releases)).join("\n")}\n`],
    ["faults.md", `${faults(releases).join("\n")}\n`],
    ["subcommands.json", await subcommands(releases)],
    ...own,
  ];
}
