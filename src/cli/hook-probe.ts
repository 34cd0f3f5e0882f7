import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { onFile, SetupError } from "../base/errors.js";
import { makeScratch } from "../base/scratch.js";
import { readBytes, readExact, readIfThere } from "../base/text-file.js";
import { writeFiles } from "../base/write-files.js";
import { DEFAULT_MAX_BYTES, stateFolder } from "../hooks/handler.js";
import { applyChanges, planInstall, readSettings } from "../hooks/install.js";
import { FILES } from "../hooks/manifest.js";
import { probe, refuseInsideProbe, type Subject } from "../hooks/probe.js";
import { findHook } from "../hooks/settings.js";
import { obstacles } from "../hooks/status.js";
import { type Target, type TargetFlags, targetAt, targetsFor } from "../hooks/target.js";
import { probeText } from "../report/hook.js";
import { styleFor } from "../report/style.js";
import { print, printJson } from "./output.js";

interface ProbeFlags extends TargetFlags {
  claude: string;
  block?: string;
  maxBytes?: number;
  receipt?: string;
  json?: boolean;
}

/** A block is tried as it would be installed, though its line is not checked. */
function installInScratch(path: string, maxBytes = DEFAULT_MAX_BYTES): Target {
  const target = targetAt(join(makeScratch().path, "settings.json"));
  const text = readExact(path);
  if (text.trim() === "") throw new SetupError(`${path}: the block is empty`);
  applyChanges(target, planInstall(target, { text, path, maxBytes }, "unchecked"));
  return target;
}

function subjectAmong(targets: Target[]): Subject {
  for (const target of targets) {
    const hook = findHook(readSettings(target) ?? "", target.settings, "SubagentStart");
    if (!hook) continue;
    // The probe loads none of these settings, so it would pass where no real session does.
    const [obstacle] = obstacles(targets);
    if (obstacle) throw new SetupError(obstacle);
    const path = join(target.folder, FILES.block);
    return { hook, block: readBytes(path, "document"), project: target.project };
  }
  throw new SetupError(`no hook is installed in ${targets[0]?.settings}; run hook install, or give --block FILE`);
}

export async function runProbe(flags: ProbeFlags): Promise<void> {
  refuseInsideProbe();
  const subject = subjectAmong(
    flags.block === undefined ? targetsFor(flags) : [installInScratch(flags.block, flags.maxBytes)],
  );
  const receipt = await probe(flags.claude.includes("/") ? resolve(flags.claude) : flags.claude, subject);
  const path = flags.receipt ?? join(stateFolder(), "probe-receipt.json");
  if (flags.receipt === undefined) onFile(path, () => mkdirSync(stateFolder(), { recursive: true, mode: 0o700 }));
  writeFiles([{ path, before: readIfThere(path), after: `${JSON.stringify(receipt, null, 2)}\n` }]);
  if (flags.json) printJson(receipt);
  else print(probeText(receipt, path, styleFor(process.stdout)));
  process.exitCode = receipt.passed ? 0 : 1;
}
