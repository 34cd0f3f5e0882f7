import { SetupError } from "../../base/errors.js";
import { lineAt } from "../../base/paths.js";

export type Value = string | Value[];

export interface StarlarkCall {
  name: string;
  /** By keyword, or by position. */
  args: Record<string, Value>;
  line: number;
  /** The offset after its closing bracket. */
  end: number;
}

const TOKEN = /#.*|r?("""|\x27{3}|["'])(?:\\[\s\S]|(?!\1)[^\\])*\1|\w+|\S/g;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", "\n": "" };

/** The calls of a file that holds only calls and assignments, of strings, lists and their sums. Nothing is run. */
export function readCalls(text: string, path: string): StarlarkCall[] {
  const tokens = [...text.matchAll(TOKEN)].filter(([token]) => !token.startsWith("#"));
  const [variables, calls] = [new Map<string, Value>(), [] as StarlarkCall[]];
  let at = 0;
  const line = (): number => lineAt(text, tokens[at]?.index ?? text.trimEnd().length);
  const fail = (): never => {
    const found = tokens[at] ? `"${tokens[at]?.[0].slice(0, 30)}"` : "the end of the file";
    throw new SetupError(
      `${path}:${line()}: cannot read ${found} here; only calls, strings, lists, comprehensions and variables are read`,
    );
  };
  const take = (wanted: string): boolean => tokens[at]?.[0] === wanted && ++at > 0;
  const until = <T>(close: string, item: (index: number) => T): T[] => {
    const items: T[] = [];
    while (!take(close)) {
      items.push(item(items.length));
      if (!take(",") && tokens[at]?.[0] !== close) fail();
    }
    return items;
  };
  /** Where the `for` of a comprehension stands, in the list whose `[` has just been taken. */
  const forAhead = (): number | undefined => {
    for (let [next, depth] = [at, 0]; depth >= 0 && next < tokens.length; next++) {
      const [token = ""] = tokens[next] ?? [];
      if (depth === 0 && token === "for") return next;
      depth += /^[[(]$/.test(token) ? 1 : /^[\])]$/.test(token) ? -1 : 0;
    }
    return undefined;
  };
  /** A list, or a comprehension such as `[["git", name] for name in NAMES]`, whose first part is read once for each item. */
  const list = (): Value => {
    const [start, loop] = [at, forAhead()];
    if (loop === undefined) return until("]", value);
    const name = tokens[loop + 1]?.[0] ?? "";
    at = loop + 2;
    const [items, end] = [take("in") ? value() : fail(), take("]") ? at : fail()];
    const made = [...items].map((item) => {
      variables.set(name, item);
      at = start;
      return value();
    });
    at = end;
    return made;
  };
  const call = (): Value => {
    const [name = "", start] = [tokens[at]?.[0], line()];
    at += 2;
    const args = Object.fromEntries(until(")", argument));
    calls.push({ name, args, line: start, end: (tokens[at - 1]?.index ?? 0) + 1 });
    return "";
  };
  const term = (): Value => {
    if (take("[")) return list();
    if (tokens[at + 1]?.[0] === "(" && /^\w+$/.test(tokens[at]?.[0] ?? "")) return call();
    const [token = "", mark] = tokens[at] ?? [];
    const inside = mark && token.slice(token.indexOf(mark) + mark.length, -mark.length);
    const unescaped = token.startsWith("r")
      ? inside
      : inside?.replace(/\\([\s\S])/g, (_, char) => ESCAPES[char] ?? char);
    const found = unescaped ?? variables.get(token) ?? fail();
    at++;
    return found;
  };
  const value = (): Value => {
    const left = term();
    if (!take("+")) return left;
    const right = value();
    return typeof left === "string" ? left + right : left.concat(right);
  };
  const argument = (index: number): [string, Value] => {
    const key = tokens[at + 1]?.[0] === "=" ? tokens[at]?.[0] : undefined;
    at += key ? 2 : 0;
    return [key ?? String(index), value()];
  };
  while (at < tokens.length) {
    const name = tokens[at + 1]?.[0] === "=" ? tokens[at]?.[0] : undefined;
    at += name ? 2 : 0;
    if (!name && tokens[at]?.[0] !== "[" && tokens[at + 1]?.[0] !== "(") fail();
    const [first, result] = [calls.length, value()];
    if (name) variables.set(name, result);
    // A twin of a rule that a comprehension makes goes behind the whole comprehension.
    for (const one of calls.slice(first)) one.end = (tokens[at - 1]?.index ?? 0) + 1;
  }
  return calls;
}
