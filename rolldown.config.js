import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { defineConfig } from "rolldown";
import { compile } from "./dist/cli/bundle.js";

/** The licences of the bundled packages ask that their notices go with their code. */
const notices = {
  name: "notices",
  generateBundle() {
    const folders = [...this.getModuleIds()].flatMap((id) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []);
    const texts = [...new Set(folders)].sort().map((folder) => {
      const file = readdirSync(folder).find((name) => /^licen[sc]e/i.test(name));
      return `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${file ?? "package.json"}`, "utf8")}`;
    });
    this.emitFile({ type: "asset", fileName: "NOTICES.txt", source: texts.join("\n\n") });
  },
};

/** Writes V8's code cache beside each chunk, for src/cli/bundle.ts. */
const codeCache = {
  name: "code-cache",
  writeBundle({ dir }, files) {
    for (const name of Object.keys(files).filter((one) => one.endsWith(".cjs"))) {
      // V8 would compile each function only when it is first called. The flag must be as usual when the cache is made.
      setFlagsFromString("--no-lazy");
      const script = compile(`${dir}/${name}`);
      setFlagsFromString("--lazy");
      writeFileSync(`${dir}/${name}.v8`, script.createCachedData());
    }
  },
};

/** A script has no top-level await, which the hooks' handler uses to load Node's own modules. */
const requireBuiltins = {
  name: "require-builtins",
  transform: {
    filter: { id: /subagents.handler\.ts$/ },
    handler: (code) => code.replace(/await import\(/g, "require("),
  },
};

const common = { platform: "node", external: /^(web-)?tree-sitter/, resolve: { mainFields: ["module", "main"] } };

// Node takes longer to load many small modules than RTK takes to answer. So after tsc, this bundles what a user waits
// for, with its dependencies. The library and the hooks' handler keep using tsc's own output.
export default defineConfig([
  {
    ...common,
    input: "src/cli/program.ts",
    plugins: [notices, requireBuiltins, codeCache],
    output: {
      dir: "dist/cli",
      format: "cjs",
      strict: true,
      dynamicImportInCjs: false,
      entryFileNames: "[name].cjs",
      chunkFileNames: "chunk-[name].cjs",
      // Each group takes its imports with it: what starts RTK, and then what `check` needs while RTK works.
      codeSplitting: {
        groups: [
          { name: "process", test: /base[\\/]process\.ts$/, priority: 3 },
          { name: "start", test: /cli[\\/](commands|output|signals|progress)\.ts$|rtk[\\/]open\.ts$/, priority: 2 },
          { name: "explain", test: /commands[\\/]check[\\/]index\.ts$/, priority: 1 },
        ],
      },
    },
  },
  {
    ...common,
    input: ["src/rtk/launcher-main.ts", "src/cli/subagent-audit.ts"],
    output: { dir: "dist/cli", chunkFileNames: "chunk-[name].js" },
  },
]);
