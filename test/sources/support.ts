import { digest } from "../../src/text.js";

/** A snapshot of these texts or bytes, by path, with no repository behind it. */
export function snapshotOf(files) {
  const contents = new Map(Object.entries<any>(files).map(([path, content]) => [path, Buffer.from(content)]));
  const entryOf = (path, bytes) => ({ path, type: "file" as const, size: bytes.length, blob: digest(bytes) });
  return {
    entries: new Map([...contents].map(([path, bytes]) => [path, entryOf(path, bytes)])),
    read: async (entries) => entries.map(({ path }) => contents.get(path)),
  };
}
