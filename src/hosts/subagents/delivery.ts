import { sha256 } from "../../base/digest.js";
import { SetupError } from "../../base/errors.js";
import type { ModelRequest } from "../scripted-server.js";
import { type RoundRecord, runRound } from "./claude-round.js";
import { groupFor, type InstalledHook } from "./hook-settings.js";
import { shellWord } from "./shell-command.js";

/** A SubagentStart hook, and what it should carry. */
export interface HookUnderProof {
  hook: Pick<InstalledHook, "command" | "matcher" | "timeout">;
  block: Buffer;
  project: string | null;
}

/** What one run showed. `logged` is the hook's own entry, such as `delivered` or `skipped: blind`. */
interface Delivery {
  subagent: boolean;
  parent: boolean;
  logged: string | null;
}

/** Each run, with what it shows and what the hook must log. Only a block that was delivered may reach the subagent. */
export const RUNS = {
  "with-hook": { expected: "with the hook, the block reaches the subagent and not the parent", logged: "delivered" },
  "without-hook": { expected: "without the hook, it does not arrive", logged: null },
  blind: { expected: "a blind- subagent does not get it: the hook runs and skips", logged: "skipped: blind" },
};

type RunName = keyof typeof RUNS;

/** A stored format. It holds no time and no path, so the same proof gives the same bytes. */
export interface DeliveryReceipt {
  schema: 1;
  passed: boolean;
  claudeCode: string | null;
  block: { sha256: string; bytes: number };
  runs: (Delivery & { name: RunName; passed: boolean })[];
}

export function refuseInsideProbe({ RTK_CONFORM_PROBE, RTK_CONFORM_HOOKS } = process.env): void {
  if (RTK_CONFORM_PROBE) throw new SetupError("a probe does not start inside a probe (RTK_CONFORM_PROBE is set)");
  if (RTK_CONFORM_HOOKS === "off")
    throw new SetupError("a probe does not start while RTK_CONFORM_HOOKS=off, as inside a probe");
}

/**
 * The command for the hook under test. Our other hooks are switched off by a variable while Claude Code runs, and this
 * one unsets it.
 */
export const underTest = (command: string, project: string | null): string =>
  `unset RTK_CONFORM_HOOKS; ${project === null ? "" : `export CLAUDE_PROJECT_DIR=${shellWord(project)}; `}${command}`;

function deliveryIn({ parent, subagent, log }: RoundRecord, block: string): Delivery {
  const carries = ({ text }: ModelRequest): boolean => text.includes(block);
  // A hook of ours in managed settings fires too, and is switched off.
  const entry = log.find(({ event, reason }) => event === "SubagentStart" && reason !== "off");
  return {
    subagent: subagent.some(carries),
    parent: parent.some(carries),
    logged: entry ? [entry.outcome, entry.reason].filter(Boolean).join(": ") : null,
  };
}

export async function proveDelivery(
  claude: string,
  { hook, block, project }: HookUnderProof,
): Promise<DeliveryReceipt> {
  const hooks = { SubagentStart: [groupFor(underTest(hook.command, project), hook.matcher, hook.timeout)] };
  const runs: DeliveryReceipt["runs"] = [];
  let claudeCode: string | null = null;
  for (const name of Object.keys(RUNS) as RunName[]) {
    const { logged } = RUNS[name];
    const agentType = name === "blind" ? "blind-probe" : "probe";
    const observed = await runRound({ claude, settings: logged ? { hooks } : {}, agentType, turns: ["Done."] });
    const seen = deliveryIn(observed, block.toString().trim());
    const passed = seen.logged === logged && seen.subagent === (logged === "delivered") && !seen.parent;
    runs.push({ name, passed, ...seen });
    claudeCode = /\d+\.\d+\.\d+/.exec(observed.parent[0]?.userAgent ?? "")?.[0] ?? null;
  }
  return {
    schema: 1,
    passed: runs.every(({ passed }) => passed),
    claudeCode,
    block: { sha256: sha256(block), bytes: block.length },
    runs,
  };
}
