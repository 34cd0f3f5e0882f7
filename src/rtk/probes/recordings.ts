import { existsSync, readFileSync } from "node:fs";
import { memoize } from "../../base/lists.js";
import { packageFile } from "../../base/package-file.js";
import { plainQuote } from "../../shell/edit.js";

/** What a real tool answered, as scripts/record-tools.js wrote it down. */
export interface Recording {
  version: string;
  /** `fixture` is the key of the fixture in which the call was made. */
  calls: { fixture: string; args: string[]; stdout: string; stderr: string; code: number }[];
}

export const recordingPath = (tool: string): string => packageFile(`cases/output/recordings/${tool}.json`);

export const recordingOf = memoize((tool: string): Recording => {
  const path = recordingPath(tool);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : { version: "", calls: [] };
});

/** A shell script that answers each recorded call as the tool did, and by default notes any other call in a file. */
export function replayScript(tool: string, otherwise = `echo ${tool} "$@" >> "$PROBE_UNRECORDED"; exit 127`): string {
  const arms = recordingOf(tool).calls.map(({ fixture, args, stdout, stderr, code }) => {
    const call = plainQuote(`${fixture}\t${args.join("\t")}`);
    return `${call}) printf %s ${plainQuote(stderr)} >&2; printf %s ${plainQuote(stdout)}; exit ${code};;`;
  });
  // "$*" joins the arguments with IFS. A tab keeps `-k 'a b'` apart from `-k a b`.
  return [`IFS='\t'; case "$PROBE_FIXTURE\t$*" in`, ...arms, "esac", otherwise].join("\n");
}
