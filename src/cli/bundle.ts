// Loads the bundled command line with V8's code cache. Compiling it would take a quarter of the time of `check`, and
// Node 20 keeps no cache for modules.

import { readFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";

/** The build writes each `cachedData`. V8 ignores one that another version of it wrote, and compiles as usual. */
export const compile = (filename: string, cachedData?: Buffer): Script =>
  new Script(Module.wrap(readFileSync(filename, "utf8")), { filename, cachedData });

const [requirePackage, loaded] = [createRequire(import.meta.url), new Map<string, { exports: unknown }>()];

/** As `require`, for a chunk such as `./program.cjs`. */
export function requireChunk(name: string): unknown {
  if (!name.startsWith("./")) return requirePackage(name);
  if (!loaded.has(name)) {
    const [filename, module] = [fileURLToPath(new URL(name, import.meta.url)), { exports: {} }];
    loaded.set(name, module);
    compile(filename, readFileSync(`${filename}.v8`)).runInThisContext()(
      module.exports,
      requireChunk,
      module,
      filename,
    );
  }
  return loaded.get(name)?.exports;
}
