export { checkHandbook, type HandbookReport, planMending } from "./check.js";
export { requireChecksum } from "./checksums.js";
export { loadRule } from "./configured.js";
export { type Copy, DEFAULT_LABEL, findCopies } from "./find.js";
export type { Verdict } from "./judge.js";
export { generateLine, verifyLine } from "./line.js";
export { type Claim, isFalse } from "./verify.js";
export { type Change, writeAll } from "./write.js";
