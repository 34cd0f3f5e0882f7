import { expect, test } from "vitest";
import { examine } from "../../src/observe/examine.js";
import { release } from "../support/index.js";

// Each was mispredicted when `fuzz` found it.
const SURE = ["[[ -f x ]]; ls\nls", "ls&&[[ -f x ]]\nls", "jq () { :; }||\n :\n"];
const UNSURE = [
  "! [[ $f || cat = x ]]",
  "ls \\\r&& pwd",
  "ls || cd x\\  \\\n",
  "(./bin/jq .)",
  "ls ${f:-a #b}\nls",
  "ls 'a\nb'; ls # don't",
];

test.each(["0.50.0", "1.1.0"])(
  "on %s the corners that fuzz found are right, or owned to be unsure",
  async (version) => {
    const inputs = [...SURE, ...UNSURE].map((command) => ({
      command,
      source: null,
      topic: "corners",
      origin: "generated",
    }));
    const results = await examine(await release(version), inputs);
    const commandsWhere = (holds) => results.filter(holds).map(({ command }) => command);
    expect(commandsWhere(({ findings }) => findings.some(({ kind }) => kind === "model-wrong"))).toEqual([]);
    expect(commandsWhere(({ predicted }) => predicted.kind === "unsure")).toEqual(UNSURE);
  },
);
