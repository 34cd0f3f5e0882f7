// Prints what action.yml needs to know of the project in the current folder, as the outputs of a step.
import { cachePath } from "../dist/base/cache-folder.js";
import { sha256 } from "../dist/base/digest.js";
import { unlessFaulty } from "../dist/base/errors.js";
import { limitReads } from "../dist/base/text-file.js";
import { isLinkedOut } from "../dist/base/trust.js";
import { loadSettings } from "../dist/subjects/config/load-settings.js";
import { lockFileOf, readLock } from "../dist/subjects/lock/lock.js";

limitReads(isLinkedOut);

// A config or lock that cannot be read is left for the gate to explain.
const lock = await unlessFaulty(async () => readLock(lockFileOf(await loadSettings())));

console.log(`releases=${cachePath("releases")}`);
console.log(`digest=${sha256(lock?.rtk.sha256 ?? "")}`);
console.log(`probes=${lock?.probes !== undefined}`);
