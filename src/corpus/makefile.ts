import { readBytes } from "../base/text-file.js";
import type { Input } from "./input.js";

/** Names ahead of a colon that starts no assignment. Patterns, variables and special targets are left out. */
const RULE = /^([\w][\w./+ \t-]*?)[ \t]*:(?!:*=)/;

/** A call of `make` for each target. The file is only read. */
export const readTargets = (file: string): Input[] =>
  new TextDecoder()
    .decode(readBytes(file, "config"))
    .split("\n")
    .flatMap((row, index) =>
      (RULE.exec(row)?.[1]?.split(/[ \t]+/) ?? []).map(
        (target): Input => ({
          command: `make ${target}`,
          source: { file, line: index + 1 },
          topic: "make targets",
          origin: "generated",
        }),
      ),
    );
