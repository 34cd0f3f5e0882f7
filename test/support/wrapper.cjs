const { spawnSync } = require("node:child_process");
const { readFileSync } = require("node:fs");

globalThis.wrap = (real, fault) => {
  const args = process.argv.slice(2);
  const run = (argv, input) => spawnSync(real, argv, { input, encoding: "utf8", maxBuffer: 1 << 24 });
  if (args[0] !== "hook") return process.stdout.write(run(args).stdout);
  if (args[1] === "check") {
    const ask = (text) => run([...args.slice(0, -1), text]).stdout.replace(/\n$/, "") || null;
    const text = fault(args.at(-1), ask, "check");
    process.exitCode = text === null ? 1 : 0;
    return process.stdout.write(text === null ? "" : `${text}\n`);
  }
  const payload = JSON.parse(readFileSync(0, "utf8"));
  const ask = (command) => {
    const { stdout } = run(args, JSON.stringify({ ...payload, tool_input: { command } }));
    return stdout ? JSON.parse(stdout).hookSpecificOutput.updatedInput.command : null;
  };
  const command = fault(payload.tool_input.command, ask, "hook");
  if (command !== null) process.stdout.write(JSON.stringify({ hookSpecificOutput: { updatedInput: { command } } }));
};
