// Each folder here holds what the release of that commit stored in a project: it must open whole in every later one.

import { cpSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { contextOf, scratchUser, snapshot, startPayload, stopPayload } from "../hosts/subagents/support.js";
import { BIN } from "../support/index.js";
import { lines, result, use } from "../support/records.js";

function releasedProject(commit) {
  const user = scratchUser();
  cpSync(join(import.meta.dirname, commit), user.project, { recursive: true });
  // Under its own name, an agent that works on this repository would obey it.
  renameSync(join(user.project, "dot-claude"), join(user.project, ".claude"));
  renameSync(join(user.project, "state"), join(user.home, "state"));
  const json = async (...args) => {
    const { exitCode, stdout } = await user.run([...args, "--json"]);
    return { exitCode, ...JSON.parse(stdout) };
  };
  return { ...user, json, read: (name) => readFileSync(join(user.project, name), "utf8") };
}

describe.each(["c85143c", "fceb6bc", "892979c", "0.3.0"])("%s", (commit) => {
  test("its config and its lock pass the gate, and an update keeps every answer", async () => {
    const { json, read } = releasedProject(commit);
    const { answers, probes, outputs } = JSON.parse(read("rtk-conform.lock.json"));
    expect(await json("gate")).toMatchObject({
      exitCode: 0,
      summary: { commands: answers.length, changed: 0 },
      handbook: { ok: true },
    });
    await json("gate", "--update");
    const updated = JSON.parse(read("rtk-conform.lock.json"));
    expect([updated.answers, updated.probes, updated.outputs]).toEqual([
      expect.arrayContaining(answers),
      probes,
      outputs,
    ]);
  });

  test("its case file is read whole, and each expectation holds", async () => {
    const { json, read } = releasedProject(commit);
    const { results } = await json("test", "cases.sh");
    expect(results).toHaveLength(read("cases.sh").match(/^### /gm).length);
    expect(results.flatMap(({ findings }) => findings).filter(({ kind }) => kind === "case-failed")).toEqual([]);
  });

  test("its receipt is written again byte for byte", async () => {
    const { json, read, project } = releasedProject(commit);
    // The receipt was written before the project had a guide.
    rmSync(join(project, "GUIDE.md"), { force: true });
    await json("handbook", "--receipt", "again.json");
    expect(read("again.json")).toBe(read("receipt.json"));
  });

  test("its hooks deliver and audit, its log is counted, and uninstall removes them", async () => {
    const { json, read, fire, commandOf, project, bin } = releasedProject(commit);
    const env = { CLAUDE_PROJECT_DIR: project };
    symlinkSync(process.execPath, join(bin, "node"));
    writeFileSync(join(project, ".claude/rtk-conform/local"), `${process.execPath}\n${BIN}\n`);
    writeFileSync(join(project, "agent.jsonl"), lines([use("a", "git status"), result("a")]));
    expect(contextOf((await fire(commandOf("SubagentStart"), startPayload(), env)).stdout)).toBe(read("AGENTS.md"));
    await fire(commandOf("SubagentStop"), stopPayload(join(project, "agent.jsonl")), env);
    expect(await json("hook", "status")).toMatchObject({
      exitCode: 0,
      installed: [{ block: { intact: true } }],
      log: { firings: 3, unreadable: 0, withBlock: { audited: 1, missed: 1 } },
    });
    await json("hook", "uninstall");
    expect(Object.keys(snapshot(project)).filter((name) => name.startsWith(".claude/"))).toEqual([]);
  });
});

test("the guide of 892979c is found, and is at worst worded otherwise than today's", async () => {
  const { json, read } = releasedProject("892979c");
  const { exitCode, guide, claims } = await json("handbook", "GUIDE.md");
  expect([exitCode, `${guide}\n`, claims]).toMatchObject([0, read("GUIDE.md"), [{ verdict: "holds" }]]);
});
