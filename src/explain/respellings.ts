import { matches } from "../model/finders.js";
import { layoutOf } from "../model/layout.js";
import { type Edit, slice } from "../shell/edit.js";
import type { Shape, Span } from "../shell/shape.js";

/** Another way to write the whole command. With no caveat, bash reads it to the same effect. */
export interface Respelling {
  /** The causes that call for it. */
  causes: RegExp;
  title: string;
  edits(shape: Shape): Edit[];
  caveat?: string;
}

const replace = ({ start, end }: Span, text: string): Edit => ({ start, end, text });

function withoutBareBraces(shape: Shape): Edit[] {
  const { bare } = layoutOf(shape);
  const inWords = (pattern: RegExp): Span[] =>
    shape.tokens.flatMap((token) => (token.kind === "word" ? matches(bare, pattern, token) : []));
  return [
    ...inWords(/(?<!\$)\$\{[A-Za-z_]\w*\}(?![\w[{])/g).map((span) =>
      replace(span, slice(shape.text, span).replace(/[{}]/g, "")),
    ),
    // With no comma or `..`, bash expands nothing in these braces, so quotes change nothing.
    ...inWords(/(?<!\{[^}]*|\$)\{[A-Za-z0-9-]*\}/g).map((span) => replace(span, `'${slice(shape.text, span)}'`)),
  ];
}

const withoutComments = ({ tokens }: Shape): Edit[] =>
  tokens.flatMap(({ kind, end }, index) =>
    kind === "comment" ? [{ start: tokens[index - 1]?.end ?? 0, end, text: "" }] : [],
  );

function onOneLine({ tokens }: Shape): Edit[] {
  if (tokens.some(({ kind }) => !/^(word|assignment|redirect|target|operator|newline)$/.test(kind))) return [];
  return tokens.flatMap((token, index) => {
    const previous = tokens[index - 1];
    const endsCommand =
      previous && previous.kind !== "newline" && (previous.kind !== "operator" || previous.text === ")");
    return token.kind === "newline" ? [replace(token, endsCommand ? "; " : " ")] : [];
  });
}

export const RESPELLINGS: Respelling[] = [
  { causes: /^brace-with-pipe$/, title: "Write it with no bare braces", edits: withoutBareBraces },
  { causes: /comment/, title: "Leave the comments out", edits: withoutComments },
  { causes: /^quoted-newline-in-block$/, title: "Join the lines with `;`", edits: onOneLine },
  {
    causes: /^stderr-pipe$/,
    title: "Write `2>&1 |` for `|&`",
    edits: ({ constructs, text }) =>
      constructs
        .filter(({ kind }) => kind === "stderr-pipe")
        .map((span) => replace(span, text[span.start - 1] === " " ? "2>&1 |" : " 2>&1 |")),
  },
  {
    causes: /^quoted-null$/,
    title: "Leave /dev/null unquoted",
    edits: ({ commands }) =>
      commands
        .flatMap(({ redirects }) => redirects)
        .filter(({ kind }) => kind === "redirect-null")
        .map(({ target }) => replace(target, "/dev/null")),
  },
  {
    causes: /^unsafe-consumer$/,
    title: "Use head for sed",
    caveat: "head stops reading early, so the producer may be cut short",
    edits: ({ commands, text }) =>
      commands.flatMap((command) => {
        const lines = /^sed -n (['"]?)1,([1-9]\d*)p\1$/.exec(slice(text, command))?.[2];
        return lines ? [replace(command, `head -n ${lines}`)] : [];
      }),
  },
];
