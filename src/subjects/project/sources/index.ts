import { instructionFiles } from "./instructions.js";
import { justfiles } from "./justfile.js";
import { makefiles } from "./makefile.js";
import { packageScripts } from "./package-scripts.js";
import type { CommandSource } from "./source.js";

/** Every kind of file from which `doctor` takes a project's commands. */
export const SOURCES: CommandSource[] = [instructionFiles, packageScripts, makefiles, justfiles];
