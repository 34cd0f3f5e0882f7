import type { HostGuard } from "./host.js";

/** A reason for Claude Code to prompt for a call that no deny or ask rule catches. */
export interface Objection {
  /** False if the model cannot tell whether Claude Code prompts. */
  isSure: boolean;
  why: string;
  guard?: HostGuard;
  /** It prompts even in `bypassPermissions`. */
  inEveryMode?: boolean;
}

export const objection = (why: string, guard?: HostGuard): Objection => ({ isSure: true, why, guard });

export const possibleObjection = (why: string, guard?: HostGuard): Objection => ({ isSure: false, why, guard });
