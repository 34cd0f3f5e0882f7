import { verifyParagraph } from "../../src/handbook/edit/generate-paragraph.js";
import { textsWith } from "./support.js";

export const notHolding = async (rtk, line) =>
  textsWith(await verifyParagraph(rtk, line), "contradicted", "vacuous", "unchecked");
