import type { OnProgress } from "../bulk/asker.js";

const QUIET_MS = 700;
const FRAME_MS = 100;
const BAR = 24;

/** One line on standard error: only on a terminal, and only once a run proves long. */
export function startProgress(): { update: OnProgress; clear(): void } {
  const stream = process.stderr;
  let next = performance.now() + QUIET_MS;
  let drawn = false;
  return {
    update(label, done, total) {
      if (!stream.isTTY || performance.now() < next) return;
      next = performance.now() + FRAME_MS;
      const share = Math.min(1, done / Math.max(1, total));
      const bar = "█".repeat(Math.round(share * BAR)).padEnd(BAR, "░");
      stream.cursorTo(0);
      stream.write(`${bar} ${Math.floor(share * 100)}% ${label}`.slice(0, (stream.columns || 80) - 1));
      stream.clearLine(1);
      drawn = true;
    },
    clear() {
      if (!drawn) return;
      stream.cursorTo(0);
      stream.clearLine(0);
      drawn = false;
    },
  };
}
