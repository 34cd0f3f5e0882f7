import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { findBinary } from "../../src/rtk/binary.js";
import { pack, unpack } from "../../src/rtk/packed-reply.js";
import { textOf } from "../../src/rtk/reply.js";
import { Store } from "../../src/rtk/store.js";
import { folder, release } from "../support/index.js";
import { configFile, open } from "./open.support.js";

test("RTK gets a scratch home, three variables and only dry-run subcommands", async () => {
  const at = folder();
  const script = `#!/bin/sh\n{ echo "call $1 $2"; echo "cwd $PWD"; env; } >> ${at}/log\nexec ${(await findBinary("0.50.0")).path} "$@"\n`;
  writeFileSync(join(at, "rtk"), script, { mode: 0o755 });
  vi.stubEnv("SECRET_OF_THE_USER", "1");
  const rtk = await open({ rtk: join(at, "rtk") });
  await rtk.check("ls");
  const lines = readFileSync(join(at, "log"), "utf8").trim().split("\n");
  const valuesOf = (prefix) =>
    new Set(lines.filter((line) => line.startsWith(prefix)).map((line) => line.slice(prefix.length)));
  expect(valuesOf("call ")).toEqual(new Set(["--version ", "hook claude", "hook check"]));
  expect(valuesOf("HOME=")).toEqual(valuesOf("cwd "));
  expect([...valuesOf("HOME=")]).toEqual([expect.stringContaining("rtk-conform-")]);
  expect([valuesOf("RTK_TELEMETRY_DISABLED="), valuesOf("SECRET")]).toEqual([new Set(["1"]), new Set()]);
});

test.each([
  ["a list", '[hooks]\nexclude_commands = ["git", "ls"]\n'],
  ["a BOM and CRLF", '\ufeff[hooks]\r\nexclude_commands = [\r\n  "git", # why\r\n]\r\n'],
  ["a dotted key", 'hooks.exclude_commands = ["git"]'],
  ["a commented-out list", '[hooks]\n# exclude_commands = ["ls"]\nexclude_commands = ["^git"]'],
])("a config with %s loads", async (_, text) => {
  const rtk = await open({ rtkConfig: configFile(text) });
  expect([await rtk.hook("git status"), textOf(await rtk.hook("cargo test"))]).toEqual([
    { kind: "unchanged" },
    "rtk cargo test",
  ]);
});

test.each(["", "[hooks]\n", "[hooks]\ntransparent_prefixes = []"])(
  "a config with no exclusions loads: %j",
  async (text) => {
    expect(textOf(await (await open({ rtkConfig: configFile(text) })).hook("ls"))).toBe("rtk ls");
  },
);

test.each([
  ['[hooks]\nexclude_commands = ["git"]\n[tracking]\nenabled = false\n', /RTK drops this config/],
  ['[hooks]\nexclude_commands = "git"\n', /RTK drops this config/],
  [Buffer.from("\ufeff[hooks]", "utf16le"), /RTK drops a config that is not UTF-8/],
  ["[hooks]\nexclude_commands = [1]\n", /RTK drops this config/],
  ["[hooks]\nexclude_commands = [git]\n", /config.toml:2: not valid TOML/],
])("a faulty config is refused (%#)", async (text, message) => {
  await expect(open({ rtkConfig: configFile(text) })).rejects.toThrow(message);
});

test("a command that cannot be an argument still gets the hook's answer", async () => {
  const rtk = await release("0.50.0");
  for (const command of ["ls a\0b", `ls ${"a".repeat(140_000)}`]) {
    expect([textOf(await rtk.hook(command)), await rtk.check(command)]).toEqual([`rtk ${command}`, null]);
  }
});

test("the Codex hook is the truth where the release has it", async () => {
  expect(textOf(await (await release("0.50.0", { agent: "codex" })).hook("git status"))).toBe("rtk git status");
  await expect(open({ rtk: "0.49.0", agent: "codex" })).rejects.toThrow(/"rtk hook codex" needs RTK 0.50.0/);
});

test("a packed reply unpacks to itself", () => {
  const text = fc.string({ unit: fc.constantFrom("a", " ", "rtk ", "😀", "😁") });
  fc.assert(
    fc.property(text, text, (command, rewrite) => {
      const stored = JSON.parse(JSON.stringify(pack(command, { kind: "rewritten", text: rewrite })));
      expect(textOf(unpack(command, stored))).toBe(rewrite);
    }),
    { seed: 1 },
  );
});

test("a torn line in the cache is one miss, and later lines are read", () => {
  const cache = folder();
  vi.stubEnv("XDG_CACHE_HOME", cache);
  onTestFinished(() => vi.unstubAllEnvs());
  const save = (value) => {
    const store = new Store("test");
    store.set("key", value);
    store.save();
    return join(cache, "rtk-conform/test", store.slot("key").slice(0, 2));
  };
  const shard = save(1234);
  writeFileSync(shard, readFileSync(shard, "utf8").slice(0, -4));
  expect(new Store("test").get("key")).toBeUndefined();
  save(56);
  expect(new Store("test").get("key")).toBe(56);
});
