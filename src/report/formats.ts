import { jsonFormat } from "./json.js";
import { junitFormat } from "./junit.js";
import { markdownFormat } from "./markdown.js";
import type { Format } from "./report.js";
import { textFormat } from "./text.js";

/** Every command that reports can print each of these. */
export const FORMATS = {
  text: textFormat,
  json: jsonFormat,
  markdown: markdownFormat,
  junit: junitFormat,
} satisfies Record<string, Format>;

export type FormatName = keyof typeof FORMATS;
