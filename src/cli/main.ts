#!/usr/bin/env node
const args = process.argv.slice(2);

await (await import("./program.js")).run(args);
