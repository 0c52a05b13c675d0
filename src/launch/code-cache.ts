// Node's own compile cache needs Node 22, and holds only what is compiled as a file loads. This one is written on exit,
// so it also holds every function that the run called.
import { readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { cachedDataVersionTag } from "node:v8";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";

const DAY_MS = 24 * 60 * 60 * 1000;
const UNUSED_AFTER_MS = 14 * DAY_MS;
const FIRST_RENEWAL_MS = 60_000;
/** A checksum, and the time until the entry is renewed. V8 copies code that is not aligned to eight bytes. */
const HEADER_BYTES = 8;

export interface CodeCache {
  /** The file's name must hold a digest of its text, since V8 compares only the length. */
  compile(path: string): Script;
  /** Never throws: a failure only costs the next run some time. */
  save(): void;
}

/** Each `purpose` has entries of its own, since each command calls other functions. With no folder, nothing is kept. */
export function codeCache(folder: string | undefined, purpose: string): CodeCache {
  const unsaved = new Map<string, { script: Script; renewalMs: number }>();
  return {
    compile(path) {
      const entry = folder && join(folder, `${basename(path)}-${purpose}-${process.arch}-${cachedDataVersionTag()}`);
      const kept = entry ? read(entry) : undefined;
      const script = new Script(readFileSync(path, "utf8"), { filename: path, cachedData: kept?.code });
      // Saved again, at first soon and in the end once a day, an entry gains the functions that later runs call, such
      // as those of another language, and shows that it is in use.
      const renewalMs = Math.min(Math.max((kept?.renewalMs ?? 0) * 2, FIRST_RENEWAL_MS), DAY_MS);
      if (entry && (!kept || script.cachedDataRejected || kept.age > Math.min(kept.renewalMs, DAY_MS)))
        unsaved.set(entry, { script, renewalMs });
      return script;
    },
    save() {
      if (!folder || unsaved.size === 0) return;
      try {
        for (const name of readdirSync(folder)) {
          if (ageOf(join(folder, name)) > UNUSED_AFTER_MS) rmSync(join(folder, name), { recursive: true, force: true });
        }
        for (const [entry, { script, renewalMs }] of unsaved) write(entry, script.createCachedData(), renewalMs);
      } catch {
        // The disk is full or read-only, or another run removed a file first.
      }
    },
  };
}

const ageOf = (path: string): number => Date.now() - statSync(path).mtimeMs;

/** V8 does not check what it is given, and damaged code would crash every run. So a checksum comes first. */
function read(entry: string): { code: Buffer; age: number; renewalMs: number } | undefined {
  try {
    const content = readFileSync(entry);
    const code = content.subarray(HEADER_BYTES);
    const isWhole = code.length > 0 && content.readUInt32LE() === crc32(code);
    return isWhole ? { code, age: ageOf(entry), renewalMs: content.readUInt32LE(4) } : undefined;
  } catch {
    return undefined;
  }
}

function write(entry: string, code: Buffer, renewalMs: number): void {
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeUInt32LE(crc32(code));
  header.writeUInt32LE(renewalMs, 4);
  const partial = `${entry}.${process.pid}`;
  try {
    writeFileSync(partial, Buffer.concat([header, code]), { mode: 0o600 });
    renameSync(partial, entry);
  } finally {
    rmSync(partial, { force: true });
  }
}
