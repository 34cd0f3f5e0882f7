export const withCommas = (n: number): string => String(n).replace(/\B(?=(\d{3})+$)/g, ",");

export const count = (n: number, noun: string, plural = `${noun}s`): string =>
  `${withCommas(n)} ${n === 1 ? noun : plural}`;

/** Rounded down, so that 100% means all. */
export const percent = (part: number, whole: number): string =>
  whole === 0 ? "-" : `${Math.floor((part / whole) * 10_000 + 1e-9) / 100}%`;

export const inBytes = (bytes: number): string =>
  bytes < 10_000 ? `${withCommas(bytes)} B` : `${withCommas(Math.round(bytes / 1000))} kB`;

/** Puts a sentence's first letter in lower case, unless the first word is in capitals, such as RTK. */
export const lowerFirst = (sentence: string): string =>
  sentence.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase());

export const upperFirst = (sentence: string): string => sentence.replace(/^[a-z]/, (first) => first.toUpperCase());

/** `a, b and c`. */
export const inWords = (items: string[], conjunction = "and"): string =>
  [items.slice(0, -1).join(", "), ...items.slice(-1)].filter(Boolean).join(` ${conjunction} `);

/** `a, b and 3 more`. */
export const firstFew = (items: string[], most: number): string =>
  items.length > most ? `${items.slice(0, most).join(", ")} and ${items.length - most} more` : items.join(", ");
