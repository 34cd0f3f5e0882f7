import { sha256 } from "../base/digest.js";
import { SetupError } from "../base/errors.js";
import { type Observed, runRound } from "./claude.js";
import { shellWord } from "./command.js";
import type { Request } from "./scripted-server.js";
import { groupFor, type InstalledHook } from "./settings.js";

/** A SubagentStart hook, and what it should carry. */
export interface Subject {
  hook: Pick<InstalledHook, "command" | "matcher" | "timeout">;
  block: Buffer;
  project: string | null;
}

/** What one run showed. `logged` is the hook's own entry, such as `delivered` or `skipped: blind`. */
interface Sighting {
  subagent: boolean;
  parent: boolean;
  logged: string | null;
}

const RUNS = [
  {
    name: "with-hook",
    agentType: "probe",
    hooked: true,
    expected: { subagent: true, parent: false, logged: "delivered" },
  },
  {
    name: "without-hook",
    agentType: "probe",
    hooked: false,
    expected: { subagent: false, parent: false, logged: null },
  },
  {
    name: "blind",
    agentType: "blind-probe",
    hooked: true,
    expected: { subagent: false, parent: false, logged: "skipped: blind" },
  },
] as const;

export type RunName = (typeof RUNS)[number]["name"];

/** A stored format. It holds no time and no path, so the same proof gives the same bytes. */
export interface Receipt {
  schema: 1;
  passed: boolean;
  claudeCode: string | null;
  block: { sha256: string; bytes: number };
  runs: (Sighting & { name: RunName; passed: boolean })[];
}

export function refuseInsideProbe({ RTK_CONFORM_PROBE, RTK_CONFORM_HOOKS } = process.env): void {
  if (RTK_CONFORM_PROBE) throw new SetupError("a probe does not start inside a probe (RTK_CONFORM_PROBE is set)");
  if (RTK_CONFORM_HOOKS === "off")
    throw new SetupError("a probe does not start while RTK_CONFORM_HOOKS=off, as inside a probe");
}

/** The kill switch is on for every hook of a spawned Claude Code. The hook under test alone turns it off. */
export const underTest = (command: string, project: string | null): string =>
  `unset RTK_CONFORM_HOOKS; ${project === null ? "" : `export CLAUDE_PROJECT_DIR=${shellWord(project)}; `}${command}`;

function sight({ parent, subagent, log }: Observed, block: string): Sighting {
  const carries = ({ text }: Request): boolean => text.includes(block);
  // A hook of ours in managed settings fires too, and is switched off.
  const entry = log.find(({ event, reason }) => event === "SubagentStart" && reason !== "off");
  return {
    subagent: subagent.some(carries),
    parent: parent.some(carries),
    logged: entry ? [entry.outcome, entry.reason].filter(Boolean).join(": ") : null,
  };
}

export async function probe(claude: string, { hook, block, project }: Subject): Promise<Receipt> {
  const hooks = { SubagentStart: [groupFor(underTest(hook.command, project), hook.matcher, hook.timeout)] };
  const runs: Receipt["runs"] = [];
  let claudeCode: string | null = null;
  for (const { name, agentType, hooked, expected } of RUNS) {
    const observed = await runRound({ claude, settings: hooked ? { hooks } : {}, agentType, turns: ["Done."] });
    const seen = sight(observed, block.toString().trim());
    runs.push({
      name,
      passed: seen.subagent === expected.subagent && seen.parent === expected.parent && seen.logged === expected.logged,
      ...seen,
    });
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
