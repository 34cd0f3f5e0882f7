import { expect, test } from "vitest";
import { sharedRows } from "../../support/index.js";
import { causesOf, explain } from "./explain.support.js";

// The reason for the first command that is left alone, by report. These are model-labelled.
const REPORTED = {
  563: /unsafe-consumer|no-producers/,
  4207: /no-producers/,
  4026: /no-producers/,
  4189: /no-producers/,
  1655: /redirect-to-file/,
  1252: /loop-body|branch|subshell/,
  2375: /behind-wrapper/,
  4099: /behind-wrapper/,
  4190: /behind-wrapper/,
  4072: /option/,
  3387: /option/,
  3936: /redirect-(to|from)-file/,
  3955: /already-prefixed/,
  1919: /excluded/,
  2823: /excluded/,
  2767: /inside-script/,
  2721: /spelling/,
  345: /opted-out/,
};

test("each reported command that is left alone gets its reason", async () => {
  for (const { report, config, answers } of sharedRows("rtk/reports.jsonl")) {
    for (const [command, byVersion] of Object.entries(answers)) {
      for (const [version] of Object.entries(byVersion).filter(([, text]) => text === null)) {
        const causes = causesOf(await explain(command, version, config)).filter(
          (cause) => !cause.startsWith("no-rule"),
        );
        expect
          .soft([version, command, causes[0]])
          .toEqual([version, command, expect.stringMatching(REPORTED[report.split("#")[1]])]);
      }
    }
  }
});
