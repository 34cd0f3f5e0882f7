import { safeJson } from "../base/escape.js";
import type { Report } from "./report.js";

const isList = (value: unknown): value is Iterable<unknown> =>
  typeof value === "object" && value !== null && Symbol.iterator in value;

/** A list is printed an item to a line, so that a long one is never held as one string. */
export function* jsonFormat({ json }: Report): Generator<string> {
  const members = Object.entries({ schema: 1, ...json }).filter(([, value]) => value !== undefined);
  yield "{";
  for (const [index, [key, value]] of members.entries()) {
    const comma = index < members.length - 1 ? "," : "";
    let line = `  "${key}": ${isList(value) ? "[" : safeJson(value, 2).replaceAll("\n", "\n  ")}`;
    let separator = "";
    for (const item of isList(value) ? value : []) {
      yield line + separator;
      [line, separator] = [`    ${safeJson(item)}`, ","];
    }
    yield `${line}${isList(value) ? `${separator && "\n  "}]` : ""}${comma}`;
  }
  yield "}";
}
