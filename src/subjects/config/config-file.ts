import { dirname, relative, resolve } from "node:path";
import * as v from "valibot";
import { SetupError } from "../../base/errors.js";
import { readText } from "../../base/text-file.js";
import { parseToml } from "../../base/toml.js";
import { leavesProject } from "../../base/trust.js";
import { validate } from "../../base/validate.js";
import { PERMISSION_MODES } from "../../hosts/rules/host.js";
import { isRelease } from "../../rtk/releases.js";
import { readPin } from "./pin.js";
import type { Settings } from "./settings.js";

const text = v.pipe(v.string(), v.regex(/\S/, "must not be empty"));

const schema = v.strictObject({
  schema: v.optional(v.literal(1)),
  rtk: v.optional(
    v.lazy((value) => (typeof value === "object" ? v.strictObject({ file: text, pattern: text }) : text)),
  ),
  edition: v.optional(v.picklist(["standard", "oss"])),
  "rtk-config": v.optional(text),
  "rtk-pipeline": v.optional(text),
  permissions: v.optional(
    v.pipe(
      v.unknown(),
      v.transform((paths) => [paths].flat()),
      v.array(text),
    ),
  ),
  "permission-mode": v.optional(v.picklist(PERMISSION_MODES)),
  "run-probes": v.optional(v.boolean()),
  here: v.optional(v.boolean()),
  agent: v.optional(text),
  lock: v.optional(text),
  handbook: v.optional(
    v.strictObject({
      label: v.optional(text),
      "whole-file": v.optional(v.boolean()),
      files: v.optional(
        v.array(
          v.pipe(
            v.unknown(),
            v.transform((entry) => (typeof entry === "string" ? { path: entry } : entry)),
            v.strictObject({
              path: text,
              "max-bytes": v.optional(
                v.pipe(v.number(), v.integer("must be whole"), v.minValue(1, "must be positive")),
              ),
              checksums: v.optional(text),
              "verbatim-in": v.optional(text),
            }),
          ),
        ),
      ),
    }),
  ),
  known: v.optional(v.record(v.string(), text)),
});

const fromHere = (path: string): string => relative(process.cwd(), path) || ".";

/** Paths in the file are relative to its own folder. */
export function parseConfig(source: string, path: string): Settings {
  const file = fromHere(path);
  const config = validate(schema, parseToml(source, file), file);
  const locate = (entry: string): string => {
    const located = fromHere(resolve(dirname(path), entry));
    if (!leavesProject(located, dirname(path))) return located;
    throw new SetupError(
      `${file}: ${entry} lies outside the project, so it is not read; move it inside, or name it on the command line instead`,
    );
  };
  const optional = (entry: string | undefined): string | undefined => entry && locate(entry);
  return {
    file,
    ...(typeof config.rtk === "object"
      ? readPin(locate(config.rtk.file), config.rtk.pattern, file)
      : { rtk: config.rtk && (isRelease(config.rtk) ? config.rtk : resolve(dirname(path), config.rtk)) }),
    edition: config.edition,
    rtkConfig: optional(config["rtk-config"]),
    rtkPipeline: optional(config["rtk-pipeline"]),
    permissions: config.permissions?.map(locate),
    permissionMode: config["permission-mode"],
    runProbes: config["run-probes"],
    here: config.here,
    agent: config.agent,
    lock: optional(config.lock),
    handbook: {
      label: config.handbook?.label,
      wholeFile: config.handbook?.["whole-file"],
      files: (config.handbook?.files ?? []).map((entry) => ({
        path: locate(entry.path),
        maxBytes: entry["max-bytes"],
        checksums: optional(entry.checksums),
        verbatimIn: optional(entry["verbatim-in"]),
      })),
    },
    known: new Map(Object.entries(config.known ?? {})),
  };
}

export const readConfigFile = (path: string): Settings => parseConfig(readText(fromHere(path)), path);
