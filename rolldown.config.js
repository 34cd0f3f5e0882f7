import { readdirSync, readFileSync } from "node:fs";
import { defineConfig } from "rolldown";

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

// Node takes longer to load many small modules than RTK takes to answer. So after tsc, this bundles what a user waits
// for, with its dependencies. The library and the hooks' handler keep using tsc's own output.
export default defineConfig({
  input: ["src/cli/program.ts", "src/rtk/launcher-main.ts", "src/cli/subagent-audit.ts"],
  platform: "node",
  external: /^(web-)?tree-sitter/,
  resolve: { mainFields: ["module", "main"] },
  plugins: [notices],
  output: {
    dir: "dist/cli",
    chunkFileNames: "chunk-[name].js",
    // Each group takes its imports with it: what starts RTK, and then what `check` needs while RTK works.
    codeSplitting: {
      groups: [
        { name: "process", test: /base[\\/]process\.ts$/, priority: 3 },
        { name: "start", test: /cli[\\/](commands|output|signals|progress)\.ts$|rtk[\\/]open\.ts$/, priority: 2 },
        { name: "explain", test: /commands[\\/]check[\\/]index\.ts$/, priority: 1 },
      ],
    },
  },
});
