import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onFile } from "./errors.js";

const pending = new Set<() => void>();

function cleanUpAll(): void {
  // Newest first: a process must be gone before its folder is.
  for (const cleanUp of [...pending].reverse()) cleanUp();
}

/** Runs `cleanUp` when the process exits. The returned function cancels that. */
export function atExit(cleanUp: () => void): () => void {
  if (pending.size === 0) process.on("exit", cleanUpAll);
  pending.add(cleanUp);
  return () => {
    pending.delete(cleanUp);
    if (pending.size === 0) process.off("exit", cleanUpAll);
  };
}

export interface Scratch {
  path: string;
  remove(): void;
}

/** A private folder that is gone at exit, if not before. */
export function makeScratch(): Scratch {
  const path = onFile(tmpdir(), () => mkdtempSync(join(tmpdir(), "rtk-conform-")));
  const remove = (): void => {
    cancel();
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  };
  const cancel = atExit(remove);
  return { path, remove };
}
