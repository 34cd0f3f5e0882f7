import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cachePath, makeCacheFolder } from "../base/cache-folder.js";
import { sha256 } from "../base/digest.js";

const KEY_LENGTH = 24;
const MOST_ROWS_HELD = 400;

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

  /** The key's digest, which serves `read` and `write`. */
  slot(key: string): string {
    // UTF-8 would turn every lone surrogate into the same bytes.
    return sha256(key.isWellFormed() ? key : `\0${JSON.stringify(key)}`).slice(0, 2 + KEY_LENGTH);
  }

  private rows(slot: string): Map<string, string> {
    const shard = slot.slice(0, 2);
    return this.shards.get(shard) ?? this.load(shard);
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

  read<T>(slot: string): T | undefined {
    const row = this.rows(slot).get(slot.slice(2));
    try {
      return row === undefined ? undefined : JSON.parse(row);
    } catch {
      return undefined;
    }
  }

  /** Saves a value. To limit memory, a full shard does not keep it for this process as well, unless `hold` is set. */
  write(slot: string, value: unknown, hold = false): void {
    const [shard, id, row] = [slot.slice(0, 2), slot.slice(2), JSON.stringify(value)];
    const rows = this.rows(slot);
    if (rows.size < MOST_ROWS_HELD || hold) rows.set(id, row);
    // JSON holds no raw tab, so the closing one shows that the line is whole.
    this.unsaved.set(shard, `${this.unsaved.get(shard) ?? "\n"}${id}${row}\t\n`);
  }

  get<T>(key: string): T | undefined {
    return this.read(this.slot(key));
  }

  set(key: string, value: unknown): void {
    this.write(this.slot(key), value, true);
  }

  async remember<T>(key: string, compute: () => T | Promise<T>): Promise<T> {
    const stored = this.get<T>(key);
    if (stored !== undefined) return stored;
    const value = await compute();
    this.set(key, value);
    return value;
  }

  discardUnsaved(): void {
    this.unsaved.clear();
    this.shards.clear();
  }

  save(): void {
    if (this.unsaved.size === 0) return;
    try {
      makeCacheFolder(this.folder);
      for (const [shard, lines] of this.unsaved) appendFileSync(join(this.folder, shard), lines, { mode: 0o600 });
    } catch {}
    this.unsaved.clear();
  }
}
