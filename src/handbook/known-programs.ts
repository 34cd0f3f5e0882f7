import { knownCommands } from "../rtk/vocabulary.js";
import { isWrapper } from "../shell/wrappers.js";
import { PROGRAMS } from "./programs.js";

const EVERYDAY = ["bash", "sh", "export", "source", "mkdir", "rm", "cp", "mv", "touch", "chmod", "whoami", "sleep"];

/** The words that a statement is taken to use for a program. */
export const PROGRAM_NAMES = new Set(
  [...knownCommands().map((text) => text.split(" ")[0] ?? ""), ...PROGRAMS, ...EVERYDAY].filter(
    (name) => name !== "rtk",
  ),
);

export const isProgram = (word: string): boolean => PROGRAM_NAMES.has(word) || isWrapper(word);
