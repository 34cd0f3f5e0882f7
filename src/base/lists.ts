export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) => items.slice(i * size, (i + 1) * size));
}

/** Orders by code unit, so that it is the same in every locale. */
export const byText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

export const shortestFirst = (a: string, b: string): number => a.length - b.length || byText(a, b);

type Memory<K, V> = { has(key: K): boolean; get(key: K): V | undefined; set(key: K, value: V): unknown };

/** The function, computed once for each key. With a `WeakMap` as `known`, a result lives only as long as its key. */
export function memoize<K, V>(compute: (key: K) => V, known: Memory<K, V> = new Map<K, V>()): (key: K) => V {
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as V;
  };
}

/** The function, computed on its first call only. */
export const once = <V>(compute: () => V): (() => V) => memoize<void, V>(compute);

const MAPPED_AT_ONCE = 500;

/** Like `map`, but it often yields to the event loop, so that child processes keep getting work meanwhile. */
export async function mapWithPauses<T, R>(items: readonly T[], compute: (item: T) => R): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) if (results.push(compute(item)) % MAPPED_AT_ONCE === 0) await new Promise(setImmediate);
  return results;
}

/** The items that share a cause. */
export interface Group<T> {
  cause: string;
  /** Shortest command first. */
  members: [T, ...T[]];
}

/** Groups items by cause. An item with several causes is in several groups. */
export function groupByCause<T extends { command: string }>(
  items: readonly T[],
  causesOf: (item: T) => string[],
): Group<T>[] {
  const pairs = items.flatMap((item) => [...new Set(causesOf(item))].map((cause) => ({ cause, item })));
  return [...groupBy(pairs, ({ cause }) => cause)].map(([cause, group]) => ({
    cause,
    members: group.map(({ item }) => item).sort((a, b) => shortestFirst(a.command, b.command)) as [T, ...T[]],
  }));
}

/** The first item for each key, in order. */
export const uniqueBy = <T>(items: Iterable<T>, keyOf: (item: T) => unknown): T[] =>
  [...groupBy(items, keyOf).values()].map(([first]) => first as T);
