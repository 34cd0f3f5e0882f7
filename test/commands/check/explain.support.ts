import { join } from "node:path";
import { stringify } from "smol-toml";
import { explainCommand } from "../../../src/commands/check/explain.js";
import { REFERENCE_RULE } from "../../../src/handbook/rule.js";
import { folder, release } from "../../support/index.js";

export async function explain(command, version = "0.50.0", config = null) {
  const options = config ? { rtkConfig: join(folder({ "c.toml": stringify(config) }), "c.toml") } : {};
  return explainCommand(await release(version, options), command, { rule: REFERENCE_RULE });
}

export const causesOf = ({ segments }) =>
  segments.map(({ reasons }) => reasons.map(({ cause }) => cause).join("+") || "rewritten");
