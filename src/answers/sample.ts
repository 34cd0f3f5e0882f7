import type { Shape } from "../shell/shape.js";

/** `size` of the items, spread evenly: the same on every run. */
export function spread<T>(items: readonly T[], size: number): T[] {
  if (items.length <= size) return [...items];
  return Array.from({ length: size }, (_, index) => items[Math.floor(((index + 0.5) * items.length) / size)] as T);
}

/** Each construct, program and subcommand: what a binary might treat in a way of its own. */
export function featuresOf({ constructs, commands }: Shape): string[] {
  const programs = commands.map(({ words: [program, next] }) => {
    const name = /^[\w.-]+$/.test(program?.text ?? "") ? program?.text : "";
    return `$ ${name} ${/^(echo|grep|rg|cd|ls)$/.test(name ?? "") || !/^[a-z][a-z-]*$/.test(next?.text ?? "") ? "" : next?.text}`;
  });
  return [...constructs.map(({ kind }) => kind), ...programs];
}

/** At most `limit` items that between them show features not yet `seen`, which are added to it. */
export function cover<T>(items: readonly T[], features: (item: T) => string[], seen: Set<string>, limit: number): T[] {
  const chosen: T[] = [];
  for (const item of items) {
    if (chosen.length === limit) break;
    const before = seen.size;
    for (const feature of features(item)) seen.add(feature);
    if (seen.size > before) chosen.push(item);
  }
  return chosen;
}
