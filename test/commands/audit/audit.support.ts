import { expect } from "vitest";

export const AUDIT = ["audit", "--rtk", "0.50.0"];
export async function report(user, args, options) {
  const { stdout, stderr, exitCode } = await user.run([...AUDIT, "--json", ...args], options);
  expect(stderr).toBe("");
  return { exitCode, ...JSON.parse(stdout) };
}
