import * as v from "valibot";
import { appendValue, parseStrictly, removeValue, replaceValue } from "../../base/json-edit.js";
import { validate } from "../../base/validate.js";
import { TIMEOUT_SECONDS } from "./handler.js";
import { isOurCommand } from "./shell-command.js";

export const EVENTS = ["SubagentStart", "SubagentStop"] as const;
export type HookEvent = (typeof EVENTS)[number];

/** What an install may have had to create, and so an uninstall may take out. */
export const CONTAINERS = ["folder", "file", "hooks", ...EVENTS] as const;
export type Container = (typeof CONTAINERS)[number];

// Valibot takes a list for an object.
const object = <E extends v.ObjectEntries>(entries: E) =>
  v.pipe(
    v.unknown(),
    v.check((value) => !Array.isArray(value), "must be Object, not Array"),
    v.looseObject(entries),
  );

const hook = object({ command: v.optional(v.string()), timeout: v.optional(v.number()) });
const groups = v.optional(v.array(object({ matcher: v.optional(v.string()), hooks: v.optional(v.array(hook), []) })));
const schema = object({ hooks: v.optional(object({ SubagentStart: groups, SubagentStop: groups })) });

const isBlank = (text: string): boolean => text.trim() === "";

export const parseSettings = (text: string, name: string): v.InferOutput<typeof schema> =>
  validate(schema, isBlank(text) ? {} : parseStrictly(text, name), name);

export interface InstalledHook {
  command: string;
  matcher?: string;
  timeout?: number;
  path: [hooks: "hooks", event: HookEvent, group: number, hooks: "hooks", index: number];
  /** Nothing else is in its group. */
  alone: boolean;
}

export function findHook(text: string, name: string, event: HookEvent): InstalledHook | undefined {
  return parseSettings(text, name).hooks?.[event]?.flatMap(({ matcher, hooks }, group) =>
    hooks.flatMap(({ command = "", timeout }, index): InstalledHook[] =>
      isOurCommand(command)
        ? [{ command, matcher, timeout, path: ["hooks", event, group, "hooks", index], alone: hooks.length === 1 }]
        : [],
    ),
  )[0];
}

export const groupFor = (command: string, matcher = "", timeout = TIMEOUT_SECONDS): object => ({
  matcher,
  hooks: [{ type: "command", command, timeout }],
});

/** Merges each hook as its own group. One that is there keeps its place, matcher and timeout. */
export function addHooks(
  original: string | null,
  name: string,
  commands: Record<HookEvent, string>,
): { text: string; created: Container[] } {
  let text = original === null || isBlank(original) ? "{}\n" : original;
  const { hooks } = parseSettings(text, name);
  if (!hooks) text = appendValue(text, [], {}, "hooks");
  for (const event of EVENTS) {
    if (!hooks?.[event]) text = appendValue(text, ["hooks"], [], event);
    const found = findHook(text, name, event);
    if (!found) text = appendValue(text, ["hooks", event], groupFor(commands[event]));
    else if (found.command !== commands[event]) text = replaceValue(text, [...found.path, "command"], commands[event]);
  }
  const missing = EVENTS.filter((event) => !hooks?.[event]);
  return { text, created: hooks ? missing : ["hooks", ...missing] };
}

/** Takes out our hooks, and what was `created` for them if it is then empty. Null: the file can go. */
export function removeHooks(original: string, name: string, created: readonly Container[]): string | null {
  let text = original;
  const isSpare = (container: Container, value: unknown): boolean =>
    text !== original &&
    created.includes(container) &&
    value !== undefined &&
    Object.keys(value as object).length === 0;
  for (const event of EVENTS) {
    for (let found = findHook(text, name, event); found; found = findHook(text, name, event)) {
      text = removeValue(text, found.alone ? found.path.slice(0, 3) : found.path);
    }
    if (isSpare(event, parseSettings(text, name).hooks?.[event])) text = removeValue(text, ["hooks", event]);
  }
  if (isSpare("hooks", parseSettings(text, name).hooks)) text = removeValue(text, ["hooks"]);
  return isSpare("file", parseSettings(text, name)) ? null : text;
}
