import { constants } from "node:os";

let interrupt: (() => void) | undefined;

/** Exits through `process.exit`, so that child processes and scratch folders are cleaned up. */
export function exitOnSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => {
      const handler = signal === "SIGINT" ? interrupt : undefined;
      interrupt = undefined;
      if (handler) handler();
      else process.exit(128 + constants.signals[signal]);
    });
  }
  // A reader such as `head` may leave early; the exit code still tells the result.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
}

/** The next Ctrl-C aborts the signal instead of exiting. */
export function catchInterrupt(): AbortSignal {
  const controller = new AbortController();
  interrupt = () => controller.abort();
  return controller.signal;
}
