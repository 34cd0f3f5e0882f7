#!/usr/bin/env node
const args = process.argv.slice(2);
const [command, hook, ...flags] = args;

// Every subagent waits for these two, and they exit 0 even on a bad flag, so they go round the argument parser.
if (
  command === "hook" &&
  (hook === "subagent-start" || hook === "subagent-stop") &&
  !/^(-h|--help)$/.test(flags[0] ?? "")
) {
  await (await import("../hosts/subagents/handler.js")).runHook(hook, flags);
}

const { requireChunk } = await import("./bundle.js");
await (requireChunk("./program.cjs") as typeof import("./program.js")).run(args);
