import { killGroup, type Request, runInTurn } from "./process.js";

process.on("message", async ([id, request]: [number, Request]) => {
  process.send?.([id, await runInTurn(request)], () => {});
});
process.on("disconnect", () => killGroup(process.pid));
