import { killGroup, type ProcessRequest, runInTurn } from "../base/process.js";

process.on("message", async ([id, request]: [number, ProcessRequest]) => {
  process.send?.([id, await runInTurn(request)], () => {});
});
process.on("disconnect", () => killGroup(process.pid));
