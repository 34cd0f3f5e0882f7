import { generateGuide } from "../../src/handbook/guide/generate-guide.js";
import { release } from "../support/index.js";

export const guideFor = async (version, options?) => generateGuide(await release(version), options);
