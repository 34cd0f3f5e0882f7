import { expect, test } from "vitest";
import { sharedRows } from "../../support/index.js";
import { breaks } from "./pairs.js";

// These two rows are labelled by the kind of their bug report, and not by their root cause.
const ROOT_CAUSES = { "syntax-corruption": "escaped-backslash", "wrong-program": "package-script" };

test("each damaged rewrite has its cause and severity, on just the releases that damage it", () => {
  for (const { command, answers, damaged_on, cause, severity } of sharedRows("rtk/damaged.jsonl")) {
    for (const [version, rewrite] of Object.entries(answers)) {
      const found = breaks(command, rewrite).map((fault) => `${fault.severity} ${fault.cause}`);
      const wanted = `${severity} ${ROOT_CAUSES[cause] ?? cause}`;
      const place = `${command} on ${version}`;
      if (!damaged_on.includes(version)) expect.soft(found, place).toEqual([]);
      // Before 1.1.0, the terminators around a pattern are split as well.
      else if (cause === "case-pattern") expect.soft(found, place).toContain(wanted);
      else expect.soft(found, place).toEqual([wanted]);
    }
  }
});

test("no sound rewrite has a finding", () => {
  for (const { command, answers } of sharedRows("rtk/sound.jsonl")) {
    for (const rewrite of Object.values(answers)) {
      // The rewrite is sound for most people, and still drops the chosen interpreter.
      const allowed = /^python\S* -m/.test(command) && rewrite ? ["other-install"] : [];
      expect
        .soft(
          breaks(command, rewrite).map(({ cause }) => cause),
          command,
        )
        .toEqual(allowed);
    }
  }
});
