import { existsSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { SetupError } from "../../base/errors.js";
import { readBytes } from "../../base/text-file.js";
import { CONTAINERS } from "./hook-settings.js";
import { LAUNCHER_NAME } from "./shell-command.js";
import type { Target } from "./target.js";

/** All that an install writes into its folder. */
export const FILES = {
  block: "block.md",
  manifest: "install.json",
  launcher: LAUNCHER_NAME,
  handler: "hook.mjs",
  local: "local",
  ignore: ".gitignore",
};

const schema = v.object({
  schema: v.literal(1),
  block: v.object({
    sha256: v.string(),
    /** Relative to the manifest. Null for a generated line. */
    source: v.nullable(v.string()),
  }),
  /** The release on which the block's line held. */
  rtk: v.string(),
  created: v.array(v.picklist(CONTAINERS)),
});

/** A stored format: every later release must read it. */
export type Manifest = v.InferOutput<typeof schema>;

/** As bytes, since a damaged file must still be told apart and replaced. */
export const readInstalled = (path: string): Buffer | null => (existsSync(path) ? readBytes(path, "document") : null);

/** Null if it is missing or damaged, which an install mends. */
export function readManifest({ folder }: Target): Manifest | null {
  const path = join(folder, FILES.manifest);
  const text = readInstalled(path)?.toString().trim() ?? "";
  const stored = v.safeParse(v.pipe(v.string(), v.parseJson(), v.looseObject({ schema: v.number() })), text);
  if (!stored.success) return null;
  if (stored.output.schema > 1)
    throw new SetupError(`${path}: schema ${stored.output.schema} is from a later release; upgrade rtk-conform`);
  return v.is(schema, stored.output) ? stored.output : null;
}
