import { cli } from "../support/index.js";

export async function handbook(cwd, words) {
  const { exitCode, stdout, stderr } = await cli(["handbook", ...words.split(" "), "--json"], { cwd });
  const json = exitCode === 2 ? { claims: [] } : JSON.parse(stdout);
  const faults = json.claims.filter(({ severity }) => severity).map(({ severity, text }) => `${severity} ${text}`);
  return { exitCode, stderr, faults, ...json };
}
