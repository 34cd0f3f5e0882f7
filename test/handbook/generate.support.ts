import { verifyLine } from "../../src/handbook/edit/generate-line.js";
import { textsWith } from "./support.js";

export const notHolding = async (rtk, line) =>
  textsWith(await verifyLine(rtk, line), "contradicted", "vacuous", "unchecked");
