import { packageFile } from "../base/package-file.js";
import { readText } from "../base/text-file.js";
import type { Input } from "./input.js";

const FILE = "grammars/programs.txt";

export interface Term {
  section: string;
  text: string;
  line: number;
}

let terms: Term[] | undefined;

export function readVocabulary(): Term[] {
  let section = "";
  terms ??= readText(packageFile(FILE))
    .split(/\r?\n/)
    .flatMap((row, index) => {
      section = /^\[(\w+)\]$/.exec(row)?.[1] ?? section;
      if (/^(#|\[|$)/.test(row)) return [];
      const [, program, forms] = /^(\S+): (.*)$/.exec(row) ?? [];
      const texts = forms?.split(", ").map((form) => `${program} ${form}`.trim()) ?? [row];
      return texts.map((text) => ({ section, text, line: index + 1 }));
    });
  return terms;
}

/** The commands that we know for one program. */
export const formsOf = (program: string): string[] =>
  readVocabulary().flatMap(({ section, text }) =>
    section === "commands" && text.split(" ", 1)[0] === program ? [text] : [],
  );

// Two programs, so that a config that excludes one still leaves a witness.
const WITNESSES = ["git status", "ls"];

const ASKED: Record<string, (text: string) => string[]> = {
  commands: (text) => [text, `${text} | head`],
  wrappers: (text) => WITNESSES.map((witness) => text.replace("@", witness)),
  consumers: (text) => WITNESSES.map((witness) => `${witness} | ${text}`),
};

export const vocabularyInputs = (): Input[] =>
  readVocabulary().flatMap(({ section, text, line }) =>
    (ASKED[section]?.(text) ?? []).map(
      (command): Input => ({ command, source: { file: FILE, line }, topic: section, origin: "generated" }),
    ),
  );
