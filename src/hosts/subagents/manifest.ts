import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import * as v from "valibot";
import { sha256 } from "../../base/digest.js";
import { SetupError } from "../../base/errors.js";
import { readBytes } from "../../base/text-file.js";
import { leavesProject } from "../../base/trust.js";
import { roleFile } from "./handler.js";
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

export const ROLES_FOLDER = "roles";

export const blockName = (agentType?: string): string =>
  agentType ? `${ROLES_FOLDER}/${roleFile(agentType)}` : FILES.block;

const block = v.object({
  sha256: v.string(),
  /** The file that the block was copied from, relative to the manifest. Null for a generated block. */
  source: v.nullable(v.string()),
});

const schema = v.object({
  schema: v.literal(1),
  block,
  /** By type of agent, what it gets in that block's place. */
  roles: v.optional(v.record(v.string(), block)),
  /** The RTK release on which the block's statements were checked. */
  rtk: v.string(),
  created: v.array(v.picklist(CONTAINERS)),
});

/** A stored format: every later release must read it. */
export type Manifest = v.InferOutput<typeof schema>;

export const formatManifest = (manifest: Manifest): string => `${JSON.stringify(manifest, null, 2)}\n`;

/** One block in an install's folder. Paths are absolute. */
export interface InstalledBlock {
  /** Undefined for the block that the other types get. */
  agentType?: string;
  path: string;
  source: string | null;
  /** The digest of the text that was checked. */
  checked?: string;
  text: string | undefined;
  /** Its text exists nowhere else: it was edited, or it is its own source. */
  isOwnWork: boolean;
}

/** Whether a text is the one with this digest. Git may have given it other line ends. */
export const hasDigest = (text: string | Buffer, digest?: string): boolean =>
  [`${text}`, `${text}`.replaceAll("\r\n", "\n")].some((one) => sha256(one) === digest);

export function installedBlocks({ folder, project }: Target, manifest: Manifest | null): InstalledBlock[] {
  return [[undefined, manifest?.block] as const, ...Object.entries(manifest?.roles ?? {})].map(
    ([agentType, stored]) => {
      const path = join(folder, blockName(agentType));
      const [text, named] = [readInstalled(path)?.toString(), stored?.source ? resolve(folder, stored.source) : null];
      // A project's manifest may be a stranger's, so a source that it names outside the project is not read.
      const source = named && project !== null && leavesProject(named, project) ? null : named;
      return {
        agentType,
        path,
        source,
        checked: stored?.sha256,
        text,
        isOwnWork: text !== undefined && (!hasDigest(text, stored?.sha256) || source === path),
      };
    },
  );
}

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

/** What subagents receive. */
export interface Block {
  text: string;
  /** Null for a generated line or guide. */
  path: string | null;
  maxBytes: number;
  /** The one type of subagent that gets it. */
  agentType?: string;
}
