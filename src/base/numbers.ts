export const withCommas = (n: number): string => String(n).replace(/\B(?=(\d{3})+$)/g, ",");

export const count = (n: number, noun: string, plural = `${noun}s`): string =>
  `${withCommas(n)} ${n === 1 ? noun : plural}`;

/** Rounded down, so that 100% means all. */
export const percent = (part: number, whole: number): string =>
  whole === 0 ? "-" : `${Math.floor((part / whole) * 10_000 + 1e-9) / 100}%`;

export const inBytes = (bytes: number): string =>
  bytes < 10_000 ? `${withCommas(bytes)} B` : `${withCommas(Math.round(bytes / 1000))} kB`;
