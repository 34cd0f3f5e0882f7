import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quote } from "../../dist/shell/edit.js";
import { makeProject } from "./doctor.js";
import { askOnce, isolated, median, payload, time } from "./timing.js";

const PAIRS_IN_A_ROUND = 15;

// A chain, a pipeline and a blocked call, each new to the cache.
const newCommand = (n) =>
  [`git status && git log -n ${n}`, `git diff HEAD~${n} | head`, `ls d${n} && echo $(date)`][n % 3];

/** Runs the two in turn, and returns a row with the median of their ratios. */
async function paired(name, base, measure, baseline) {
  const ratios = [];
  for (let n = 0; n <= PAIRS_IN_A_ROUND; n++) ratios.push((await measure(n)) / (await baseline(n)));
  return [`${name}, times ${base}`, median(ratios.slice(1))];
}

/** `check` at its prompt, in a pseudo-terminal that `script` provides. */
async function openPrompt({ bin, rtk }, env) {
  const child = spawn(
    "script",
    ["-qefc", [process.execPath, bin, "check", "--rtk", rtk].map(quote).join(" "), "/dev/null"],
    { env },
  );
  const until = async (pattern) => {
    for (let seen = ""; !pattern.test(seen); ) seen += (await once(child.stdout, "data"))[0];
  };
  await until(/rtk> /);
  return {
    async ask(command) {
      const start = performance.now();
      child.stdin.write(`${command}\r`);
      await until(/RTK's answer[\s\S]*rtk> /);
      return performance.now() - start;
    },
    close: () => child.stdin.end("\x04"),
  };
}

export async function latency(context) {
  const { bin, rtk, scratch } = context;
  // A plain environment: Node starts far more slowly with NODE_EXTRA_CA_CERTS, which would flatter each ratio.
  const env = { ...isolated(scratch).env, XDG_CACHE_HOME: mkdtempSync(join(scratch, "cache-")) };
  const node = async (args, input, cwd = scratch) => (await time(process.execPath, args, { env, input, cwd })).ms;
  const [empty, oneCall, block] = ["empty.mjs", "one-call.mjs", "block.md"].map((name) => join(scratch, name));
  writeFileSync(empty, "");
  writeFileSync(block, "- Automatic RTK: a heredoc is never rewritten.\n");
  writeFileSync(
    oneCall,
    `import { spawnSync } from "node:child_process";
    spawnSync(${JSON.stringify(rtk)}, ["hook", "claude"], ${JSON.stringify({ input: payload("git status"), ...isolated(scratch) })});`,
  );
  const hook = (name, args, event) => () =>
    node([bin, "hook", name, ...args], JSON.stringify({ agent_id: "a1", ...event }));
  const rows = [
    await paired(
      "`check` on a new command",
      "a Node script with one RTK call",
      (n) => node([bin, "check", "--rtk", rtk, newCommand(n)]),
      () => node([oneCall]),
    ),
  ];
  const prompt = await openPrompt(context, env);
  rows.push(
    await paired(
      "`check` at the prompt",
      "one RTK call",
      (n) => prompt.ask(newCommand(n + 100)),
      async () => (await askOnce(context, "git status")).ms,
    ),
  );
  prompt.close();
  const start = hook("subagent-start", ["--block", block], {
    hook_event_name: "SubagentStart",
    agent_type: "general-purpose",
  });
  const stop = hook("subagent-stop", [], { hook_event_name: "SubagentStop", agent_type: "" });
  const project = makeProject(scratch);
  return [
    ...rows,
    await paired(
      "`doctor` on 30 scripts and 50 rules, warm cache",
      "a warm `check`",
      () => node([bin, "doctor", "--rtk", rtk], "", project),
      () => node([bin, "check", "--rtk", rtk, "git status"]),
    ),
    await paired("`hook subagent-start`", "a bare Node start", start, () => node([empty])),
    await paired("`hook subagent-stop` on an internal turn", "a bare Node start", stop, () => node([empty])),
  ];
}
