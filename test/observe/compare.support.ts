import { compareReleases } from "../../src/observe/upgrade/answers.js";
import { release } from "../support/index.js";

export const between = async (from, to, inputs = []) => compareReleases(await release(from), await release(to), inputs);
export const headings = ({ behaviours }) => behaviours.map(({ kind, cause }) => `${kind} ${cause}`);
