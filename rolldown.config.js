import { defineConfig } from "rolldown";

// Node takes longer to load the command line's many small modules than RTK takes to answer. So after tsc, this
// replaces their entry with a few chunks. The library and the hooks' fast path keep using tsc's own output.
export default defineConfig({
  input: "src/cli/program.ts",
  platform: "node",
  external: /^[^./]/,
  output: {
    dir: "dist/cli",
    chunkFileNames: "chunk-[name].js",
    // Each group takes its imports with it: what check needs to start RTK, and then what it needs to explain.
    codeSplitting: {
      groups: [
        { name: "start", test: /cli[\\/](check|signals)\.ts$/, priority: 2 },
        { name: "explain", test: /cli[\\/]checker\.ts$/, priority: 1 },
      ],
    },
  },
});
