import { resolve } from "node:path";
import { SetupError } from "../../base/errors.js";
import { isSameFile } from "../../base/paths.js";
import { readExact } from "../../base/text-file.js";
import type { HandbookFile } from "../../handbook/documents.js";
import { generateParagraph } from "../../handbook/edit/generate-paragraph.js";
import { generateGuide } from "../../handbook/guide/generate-guide.js";
import type { HandbookResult } from "../../handbook/result.js";
import type { Respondent } from "../../handbook/verify/question.js";
import { DEFAULT_MAX_BYTES } from "../../hosts/subagents/handler.js";
import type { Block } from "../../hosts/subagents/manifest.js";
import { checkHandbook, checkParagraph } from "../../observe/documents/index.js";
import type { Settings } from "../../subjects/config/settings.js";

export interface BlockFlags {
  block?: string;
  guide?: boolean;
  /** Each is `TYPE=FILE`. */
  blockFor?: string[];
  checksums?: string;
  label?: string;
  maxBytes?: number;
}

/** Past this many UTF-16 units, Claude Code gives the subagent a file's path and a preview. */
const LONGEST_CONTEXT = 10_000;

/**
 * A block is the text that the hook hands to a subagent. This gives the file that the flags name, or else the generated
 * RTK paragraph or guide, with the report on its size, checksum and statements.
 */
async function checkBlock(
  rtk: Respondent,
  flags: BlockFlags,
  { handbook }: Settings,
): Promise<{ block: Block; report: HandbookResult }> {
  const { block: path, label = handbook.label } = flags;
  if (path === undefined) {
    if (flags.checksums !== undefined) throw new SetupError("--checksums needs --block");
    const { maxBytes = DEFAULT_MAX_BYTES } = flags;
    const text = await (flags.guide
      ? generateGuide(rtk, { room: maxBytes })
      : generateParagraph(rtk, { label, maxBytes }));
    return { block: { text, path: null, maxBytes }, report: await checkParagraph(rtk, text, label) };
  }
  const listed = handbook.files.find((file) => isSameFile(file.path, path));
  const maxBytes = flags.maxBytes ?? listed?.maxBytes ?? DEFAULT_MAX_BYTES;
  const file: HandbookFile = { ...listed, path, maxBytes, checksums: flags.checksums ?? listed?.checksums };
  const text = readExact(path);
  if (text.length > LONGEST_CONTEXT)
    throw new SetupError(`${path}: over 10,000 characters, so Claude Code would pass on only a preview`);
  return {
    block: { text, path: resolve(path), maxBytes },
    report: await checkHandbook(rtk, [file], { ...handbook, label }),
  };
}

/** The block for all subagents, and then those for single types. */
export function checkBlocks(rtk: Respondent, flags: BlockFlags, settings: Settings): ReturnType<typeof checkBlock>[] {
  const pairs = (flags.blockFor ?? []).map((text) => {
    const [, agentType, path] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
    if (!agentType || !path)
      throw new SetupError(`--block-for ${text}: write TYPE=FILE, as in reviewer=hooks/reviewer.md`);
    return { agentType, path };
  });
  const twice = pairs.find(({ agentType }, index) => pairs.findIndex((one) => one.agentType === agentType) < index);
  if (twice) throw new SetupError(`--block-for names ${twice.agentType} twice`);
  const roles = pairs.map(async ({ agentType, path }) => {
    const { block, report } = await checkBlock(rtk, { ...flags, block: path }, settings);
    return { block: { ...block, agentType }, report };
  });
  const isForRoles = flags.block === undefined && pairs.length > 0;
  return [checkBlock(rtk, isForRoles ? { ...flags, checksums: undefined } : flags, settings), ...roles];
}
