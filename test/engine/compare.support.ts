import { compareReleases } from "../../src/engine/compare.js";
import { release } from "../support/index.js";

export const between = async (from, to, inputs = []) => compareReleases(await release(from), await release(to), inputs);
export const headings = ({ behaviours }) => behaviours.map(({ kind, cause }) => `${kind} ${cause}`);
