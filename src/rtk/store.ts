import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cachePath, makeCacheFolder } from "../base/cache-folder.js";
import { sha256 } from "../base/digest.js";

const KEY_LENGTH = 24;

/**
 * JSON values by key, in 256 files that are only ever appended to. Concurrent runs need no lock, a torn line is
 * one miss, and a lookup reads one small file. Keys are stored as digests. A cache that cannot be used is no fault.
 */
export class Store {
  private readonly folder: string;
  private readonly shards = new Map<string, Map<string, string>>();
  private readonly unsaved = new Map<string, string>();

  constructor(...path: string[]) {
    this.folder = cachePath(...path);
  }

  private locate(key: string): [shard: string, id: string, rows: Map<string, string>] {
    // As JSON, so that two keys that differ only in a lone surrogate stay apart.
    const digest = sha256(JSON.stringify(key));
    const shard = digest.slice(0, 2);
    const rows = this.shards.get(shard) ?? this.load(shard);
    return [shard, digest.slice(2, 2 + KEY_LENGTH), rows];
  }

  private load(shard: string): Map<string, string> {
    const rows = new Map<string, string>();
    this.shards.set(shard, rows);
    try {
      for (const line of readFileSync(join(this.folder, shard), "utf8").split("\n")) {
        if (line.endsWith("\t")) rows.set(line.slice(0, KEY_LENGTH), line.slice(KEY_LENGTH, -1));
      }
    } catch {}
    return rows;
  }

  get<T>(key: string): T | undefined {
    const [, id, rows] = this.locate(key);
    const row = rows.get(id);
    try {
      return row === undefined ? undefined : JSON.parse(row);
    } catch {
      return undefined;
    }
  }

  set(key: string, value: unknown): void {
    const [shard, id, rows] = this.locate(key);
    const row = JSON.stringify(value);
    rows.set(id, row);
    // JSON holds no raw tab, so the closing one shows that the line is whole.
    this.unsaved.set(shard, `${this.unsaved.get(shard) ?? "\n"}${id}${row}\t\n`);
  }

  async remember<T>(key: string, compute: () => T | Promise<T>): Promise<T> {
    const stored = this.get<T>(key);
    if (stored !== undefined) return stored;
    const value = await compute();
    this.set(key, value);
    return value;
  }

  save(): void {
    if (this.unsaved.size === 0) return;
    try {
      makeCacheFolder(this.folder);
      for (const [shard, lines] of this.unsaved) appendFileSync(join(this.folder, shard), lines, { mode: 0o600 });
    } catch {}
    this.unsaved.clear();
  }

  /** Saves, and frees the memory. */
  release(): void {
    this.save();
    this.shards.clear();
  }
}
