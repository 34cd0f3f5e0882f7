import { SetupError } from "../base/errors.js";
import type { Agent } from "./agent.js";
import { claude } from "./claude.js";
import { codex } from "./codex.js";
import { OTHER_AGENTS } from "./others.js";

export const AGENTS: Agent[] = [claude, codex, ...OTHER_AGENTS];

export const DEFAULT_AGENT: Agent = claude;

export function agentNamed(name = DEFAULT_AGENT.name): Agent {
  const agent = AGENTS.find((candidate) => candidate.name === name);
  if (agent) return agent;
  throw new SetupError(`unknown agent "${name}"; expected ${AGENTS.map((known) => known.name).join(", ")}`);
}
