import { setFlagsFromString } from "node:v8";

const LARGE_INPUT = 80_000;

/** V8 lets its heap grow to four times what is live. On a large input, more frequent collections are the better price. */
export function fitMemoryTo(commands: number): void {
  if (commands > LARGE_INPUT) setFlagsFromString("--heap-growing-percent=30");
}
