import { slice } from "../shell/edit.js";
import { matches, opensQuote } from "./finders.js";
import type { Layout } from "./layout.js";

/** Text that bash and a simpler lexer read differently, so that no profile says what RTK does. */
type Doubt = [reason: string, applies: (layout: Layout) => boolean];

const has = ({ shape }: Layout, kind: string, source: RegExp): boolean =>
  shape.constructs.some((found) => found.kind === kind && source.test(slice(shape.text, found)));

/** These can hide a blocker from RTK, or show it one. */
const ABOUT_THE_CALL: Doubt[] = [
  ["an escaped quote in $'…'", (layout) => has(layout, "ansi-c-quote", /^\$'(?:[^\\]|\\[^'])*\\'/)],
  [
    "quotes and operators inside ${…}",
    (layout) => has(layout, "parameter-expansion", /^(?=[^'"]*['"])[^;&|<>(`\n]*[;&|<>(`\n]/),
  ],
  ["a # after a blank inside ${…}", (layout) => has(layout, "parameter-expansion", /[\s;&|]#/)],
  ["lone quotes in two comments", ({ shape }) => shape.tokens.filter(opensQuote).length > 1],
  [
    "a lone quote in a comment, and a quoted string over several lines",
    (layout) => !layout.isBlock && has(layout, "quoted-newline", /\n/) && layout.shape.tokens.some(opensQuote),
  ],
  ["a backslash that ends a comment", (layout) => has(layout, "comment", /\\$/)],
  [
    "a backslash that seems to continue a line",
    ({ shape, bare }) => matches(shape.text, /\\[\\\r]\n|\\\\\r\n/g).some(({ end }) => bare[end - 1] === "\n"),
  ],
  ["half of a surrogate pair", ({ shape }) => /\p{Surrogate}/u.test(shape.text)],
];

/** These matter only if the call is not blocked. */
const ABOUT_THE_TEXT: Doubt[] = [
  [
    "a blank that bash keeps in a word",
    ({ bare, shape }) => /[^\S \t\n]|\u0085/.test(bare) || /\\(?:[ \t]+(?:$|[\n;&|]|\\\n)|[^\S \t\n])/.test(shape.text),
  ],
  [
    "a continuation inside a word or quotes",
    ({ shape }) => shape.text.includes("\\\n") && shape.tokens.some((found) => /\\\n./s.test(slice(shape.text, found))),
  ],
  [
    "an operator inside an expansion or a sum",
    (layout) =>
      ["parameter-expansion", "arithmetic-expansion", "arithmetic-command", "array"].some((kind) =>
        has(layout, kind, /[;&|]/),
      ),
  ],
  ["a bare word after an operator inside [[ ]]", (layout) => has(layout, "test", /(?:&&|\|\|)\s*[\w./]/)],
  ["a path directly after a `(`", (layout) => has(layout, "subshell", /^\([^\s;&|]*\//)],
  ["a heredoc that does not block the call", (layout) => has(layout, "heredoc", /./)],
];

const firstOf = (doubts: Doubt[]) => (layout: Layout) => doubts.find(([, applies]) => applies(layout))?.[0];

export const doubtAboutCall: (layout: Layout) => string | undefined = firstOf(ABOUT_THE_CALL);
export const doubtAboutText: (layout: Layout) => string | undefined = firstOf(ABOUT_THE_TEXT);
