import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { groupBy } from "../src/base/lists.js";
import { FINDING_KINDS } from "../src/checks/index.js";
import { ROOT } from "./support/index.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

/** The folders, in the order of the table in docs/architecture.md. */
const LAYERS = [...read("docs/architecture.md").matchAll(/^\| `(\w+)\/` \|/gm)].map(([, name]) => name);

const files = globSync("**/*.ts", { cwd: join(ROOT, "src") });
// Imports of types and those made at run time count too.
const importsOf = new Map(
  files.map((file) => [
    file,
    [...read(`src/${file}`).matchAll(/(?:from |import\()"(\.[^"]+)\.js"/g)].map(
      ([, path]) => `${join(dirname(file), path)}.ts`,
    ),
  ]),
);
const edges = [...importsOf].flatMap(([from, targets]) => targets.map((to) => [from, to]));
const layerOf = (file) => (file === "index.ts" ? LAYERS.length : LAYERS.indexOf(file.split("/")[0]));

test("every folder is a layer, and imports point up the list", () => {
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(edges.length).toBeGreaterThan(files.length);
  expect(edges.filter(([from, to]) => layerOf(to) > layerOf(from))).toEqual([]);
});

test("a newcomer meets 14 folders at most", () => {
  expect(LAYERS.length).toBeLessThanOrEqual(14);
});

test("a check is pure: it awaits nothing, reads no file, and has no RTK to ask", () => {
  const IMPURE = /\b(await|async|Promise)\b|from "node:(fs|child_process|os)|\bprocess\.|\brtk\/open\.js/;
  const code = (file) => read(`src/${file}`).replace(/\/\*[\s\S]*?\*\/|^ *\/\/.*/gm, "");
  const checks = files.filter((file) => file.startsWith("checks/"));
  expect(checks.length).toBeGreaterThan(FINDING_KINDS.length);
  expect(checks.filter((file) => IMPURE.test(code(file)))).toEqual([]);
});

test("the model and the handbook never import each other, so that their agreement means something", () => {
  expect(edges.filter((edge) => /^(model\/.* handbook|handbook\/.* model)\//.test(edge.join(" ")))).toEqual([]);
});

test("commands never import each other", () => {
  // A command is a folder, or a file that the command line loads. The other files there are what they share.
  const loaded = importsOf.get("cli/commands.ts");
  const commandOf = (file) =>
    /^commands\/([^/]+)\//.exec(file)?.[1] ??
    (file !== "commands/session.ts" && file.startsWith("commands/") && loaded.includes(file) ? file : undefined);
  const between = edges.filter(
    ([from, to]) => from.startsWith("commands/") && commandOf(to) && commandOf(to) !== commandOf(from),
  );
  expect(between).toEqual([]);
});

test("every folder of tests mirrors one of the source", () => {
  const folders = globSync("**", { cwd: join(ROOT, "test"), onlyDirectories: true });
  expect(
    folders.filter((name) => !/^(support|released|contract)\//.test(name) && !existsSync(join(ROOT, "src", name))),
  ).toEqual([]);
});

test("no imports form a circle", () => {
  const done = new Set();
  const circlesFrom = (file, path) => {
    if (path.includes(file)) return [[...path.slice(path.indexOf(file)), file].join(" → ")];
    if (done.has(file)) return [];
    done.add(file);
    return importsOf.get(file).flatMap((next) => circlesFrom(next, [...path, file]));
  };
  expect(files.flatMap((file) => circlesFrom(file, []))).toEqual([]);
});

test("no exported name means two things", () => {
  // The library's entry gives some names a narrower, public form.
  const names = files
    .filter((file) => file !== "index.ts")
    .flatMap((file) =>
      [...read(`src/${file}`).matchAll(/^export (?:async )?(?:function\*?|const|class|interface|type) (\w+)/gm)].map(
        ([, name]) => name,
      ),
    );
  expect([...groupBy(names, (name) => name).values()].filter(({ length }) => length > 1)).toEqual([]);
});

test.each(FINDING_KINDS)("the finding kind %s has a file or folder of its name, and a page", (kind) => {
  expect(files.filter((file) => file === `checks/${kind}.ts` || file === `checks/${kind}/index.ts`)).toHaveLength(1);
  expect(existsSync(join(ROOT, `docs/findings/${kind}.md`))).toBe(true);
});
