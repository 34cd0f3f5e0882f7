import { layoutOf } from "../model/layout.js";
import { DISABLED } from "../rtk/controls.js";
import { type Edit, lastBefore, slice } from "../shell/edit.js";
import type { ParsedCommand, SimpleCommand, Span } from "../shell/parsed-command.js";

/** Another way to write the whole command. With no caveat, bash and zsh read it to the same effect. */
export interface Respelling {
  /** The causes that call for it. */
  causes: string[];
  title: string;
  /**
   * The edits that respell the call. `stopped` are the commands that those causes keep from being rewritten, or whose
   * rewrite they break.
   */
  edits(parsed: ParsedCommand, stopped: SimpleCommand[]): Edit[];
  caveat?: string;
}

const replace = ({ start, end }: Span, text: string): Edit => ({ start, end, text });

/** `${NAME}` with the plain text after it, or braces in which no shell expands anything. */
const BARE_BRACES = /(?<!\$)\$\{([A-Za-z_]\w*)\}([\w:][\w:./-]*)?(?![^./"'$-])|(?<!\$)\{[A-Za-z0-9-]*\}/g;

function withoutBareBraces(parsed: ParsedCommand, stopped: SimpleCommand[]): Edit[] {
  const { bare, lines } = layoutOf(parsed);
  const blocked = new Set(stopped.map(({ start }) => lastBefore(lines, start + 1)));
  const words = [...blocked].flatMap((line) => line?.tokens.filter(({ kind }) => kind === "word") ?? []);
  return words.flatMap((word) => {
    // Inside a brace list, `{b,${C}}_old`, the text after a variable is not the text beside it.
    const source = slice(parsed.text, word);
    if (/[{}]/.test(slice(bare, word).replace(/\$?\{[\w-]*\}/g, ""))) return [];
    return [...source.matchAll(BARE_BRACES)]
      .filter(({ index }) => bare[word.start + index] !== "_")
      .map(({ 0: all, 1: name, 2: next, index }) => {
        // Quotes end the name: `$REV:app` would be a modifier to zsh, and `$Ax` another variable.
        const text = name ? `$${name}${next ? `"${next}"` : ""}` : `'${all}'`;
        return { start: word.start + index, end: word.start + index + all.length, text };
      });
  });
}

/** Starts of commands that RTK may know under another spelling. */
const NEAR_SPELLINGS: [from: RegExp, to: string, caveat?: string][] = [
  [/^(npm|pnpm) t(?:est)?(?= |$)/, "$1 run test"],
  [/^npm (start|stop)(?= |$)/, "npm run $1", "it needs a script of that name in package.json"],
  [/^(npm|pnpm|bun) i(?= |$)/, "$1 install"],
  [/^cargo b(?= |$)/, "cargo build"],
  [/^cargo c(?= |$)/, "cargo check"],
  [/^cargo t(?= |$)/, "cargo test"],
  [/^docker-compose(?= )/, "docker compose", "it runs Docker's Compose plugin, not the program docker-compose"],
  [/^docker container (?:ls|list|ps)(?= |$)/, "docker ps"],
  [/^docker image (?:ls|list)(?= |$)/, "docker images"],
  [/^docker container (logs|exec|run)(?= |$)/, "docker $1"],
  [/^egrep(?= )/, "grep -E"],
  [/^fgrep(?= )/, "grep -F"],
  [/^(head|tail) (?:-n ?|--lines[= ])(\d+)(?= [^-]\S*$)/, "$1 -$2"],
  [/^(head|tail)(?= [\w./][\w./-]*$)/, "$1 -10"],
];

const nearSpelling = ([
  from,
  to,
  caveat = "the program gets other words, of the same meaning",
]: (typeof NEAR_SPELLINGS)[number]): Respelling => ({
  causes: ["no-rule", "option"],
  title: "Use the spelling that RTK knows",
  caveat,
  edits: (parsed, stopped) =>
    stopped.flatMap((command) => {
      const start = command.words[0]?.start ?? command.start;
      const typed = parsed.text.slice(start, command.words.at(-1)?.end);
      const span = { start, end: start + typed.length };
      return from.test(typed) && !bindsNames(parsed) ? [replace(span, typed.replace(from, to))] : [];
    }),
});

/** A function, an alias or a shell option of its own can give any word another meaning. */
const bindsNames = ({ constructs, commands }: ParsedCommand): boolean =>
  constructs.some(({ kind }) => kind === "function") ||
  commands.some(({ words }) => /^(alias|unalias|shopt|setopt|unsetopt|hash)$/.test(words[0]?.text ?? ""));

const withoutComments = ({ tokens }: ParsedCommand): Edit[] =>
  tokens.flatMap(({ kind, end }, index) =>
    kind === "comment" ? [{ start: tokens[index - 1]?.end ?? 0, end, text: "" }] : [],
  );

function onOneLine(parsed: ParsedCommand): Edit[] {
  const { tokens } = parsed;
  if (bindsNames(parsed)) return [];
  if (tokens.some(({ kind }) => !/^(word|assignment|redirect|target|operator|newline)$/.test(kind))) return [];
  return tokens.flatMap((token, index) => {
    const previous = tokens[index - 1];
    const endsCommand =
      previous && previous.kind !== "newline" && (previous.kind !== "operator" || previous.text === ")");
    return token.kind === "newline" ? [replace(token, endsCommand ? "; " : " ")] : [];
  });
}

/** A token's text is what bash reads, so it has no continuation. */
const withoutContinuations = ({ tokens, text }: ParsedCommand): Edit[] =>
  tokens.flatMap((token, index) => {
    const gap = { start: tokens[index - 1]?.end ?? 0, end: token.start };
    return [
      ...(slice(text, gap).includes("\\\n") ? [replace(gap, " ")] : []),
      ...(/^(word|assignment|target)$/.test(token.kind) ? [replace(token, token.text)] : []),
    ];
  });

/** The last resort against a broken rewrite, and the way to exact output. */
export const OPT_OUT: Omit<Respelling, "causes"> = {
  title: `Keep RTK off it with ${DISABLED}`,
  edits: (_, stopped) => stopped.map(({ start }) => ({ start, end: start, text: `${DISABLED} ` })),
};

export const RESPELLINGS: Respelling[] = [
  {
    causes: ["case-terminator"],
    title: "Put each `;;` on a line of its own",
    edits: ({ tokens }) =>
      tokens
        .filter(({ kind, text }) => kind === "operator" && /^;[;&]/.test(text))
        .map((token) => replace(token, `\n${token.text}\n`)),
  },
  { causes: ["continuation-becomes-space"], title: "Join the continued lines", edits: withoutContinuations },
  { causes: ["brace-with-pipe"], title: "Write it with no bare braces", edits: withoutBareBraces },
  {
    causes: [
      "comment",
      "substitution-in-comment",
      "angle-in-comment",
      "quote-in-comment",
      "comment-in-chain",
      "continuation-in-comment",
      "apostrophe-in-comment",
      "operators-in-comment",
    ],
    title: "Leave the comments out",
    edits: withoutComments,
  },
  { causes: ["quoted-newline-in-block"], title: "Join the lines with `;`", edits: onOneLine },
  {
    causes: ["stderr-pipe"],
    title: "Write `2>&1 |` for `|&`",
    edits: ({ constructs, text }) =>
      constructs
        .filter(({ kind }) => kind === "stderr-pipe")
        .map((span) => replace(span, text[span.start - 1] === " " ? "2>&1 |" : " 2>&1 |")),
  },
  {
    causes: ["quoted-null"],
    title: "Leave /dev/null unquoted",
    edits: ({ commands }) =>
      commands
        .flatMap(({ redirects }) => redirects)
        .filter(({ kind }) => kind === "redirect-null")
        .map(({ target }) => replace(target, "/dev/null")),
  },
  {
    causes: ["unsafe-consumer"],
    title: "Use head for sed",
    caveat: "head stops reading early, so the producer may be cut short",
    edits: ({ commands, text }) =>
      commands.flatMap((command) => {
        const lines = /^sed -n (['"]?)1,([1-9]\d*)p\1$/.exec(slice(text, command))?.[2];
        return lines ? [replace(command, `head -n ${lines}`)] : [];
      }),
  },
  ...NEAR_SPELLINGS.map(nearSpelling),
];
