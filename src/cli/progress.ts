import type { OnProgress } from "../observe/bulk/asker.js";

const QUIET_MS = 700;
const FRAME_MS = 100;
/** After so long with no count to show, the line shows the seconds instead. */
const STALL_MS = 1500;
const BAR = 24;

interface Progress {
  update: OnProgress;
  /** Wipes the line, to make room for a note. It is drawn again. */
  clear(): void;
  stop(): void;
}

/**
 * One line on standard error: only on a terminal, and only once a run proves long. `activity` names the work that cannot be
 * counted, such as a download or the search for remedies. Without it, only counts are shown.
 */
export function startProgress(activity?: string, stream = process.stderr): Progress {
  const start = performance.now();
  let [next, counted, drawn] = [start + QUIET_MS, start, false];
  const draw = (text: string): void => {
    stream.cursorTo(0);
    stream.write(text.slice(0, (stream.columns || 80) - 1));
    stream.clearLine(1);
    drawn = true;
  };
  const clear = (): void => {
    if (drawn) draw("");
    drawn = false;
  };
  const tick = (): void => {
    const now = performance.now();
    if (now - counted > STALL_MS) draw(`${activity}… ${Math.floor((now - start) / 1000)} s`);
  };
  const timer = activity && stream.isTTY ? setInterval(tick, 2 * FRAME_MS).unref() : undefined;
  return {
    update(label, done, total) {
      if (!stream.isTTY || performance.now() < next) return;
      counted = performance.now();
      next = counted + FRAME_MS;
      const share = Math.min(1, done / Math.max(1, total));
      draw(`${"█".repeat(Math.round(share * BAR)).padEnd(BAR, "░")} ${Math.floor(share * 100)}% ${label}`);
    },
    clear,
    stop() {
      clearInterval(timer);
      clear();
    },
  };
}
