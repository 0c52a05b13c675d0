import type { Entry, Snapshot } from "../git/snapshot.js";

/** The bytes of some of a snapshot's files. Each is read when it is first wanted, if the snapshot can do that. */
export interface Contents {
  get(entry: Entry): Buffer | undefined;
  /** Reads these together, ahead of `get`. */
  load(entries: Entry[]): void;
}

/** Starting git costs as much as reading this much, so a read is filled up with the files that lie near. */
const BYTES_IN_A_READ = 600_000;

/** `entries` are in the order of their paths. `first` are known to be wanted. */
export async function contentsOf(snapshot: Snapshot, entries: Entry[], first: Entry[]): Promise<Contents> {
  const places = new Map(entries.map((entry, place) => [entry, place]));
  const known = new Map<Entry, Buffer | undefined>();
  function note(wanted: Entry[], read: (Buffer | Error)[]): void {
    for (const [at, content] of read.entries())
      known.set(wanted[at] as Entry, content instanceof Buffer ? content : undefined);
  }
  const { readNow } = snapshot;
  const early = readNow ? [...new Set([...first, ...entries.filter(({ blob }) => !blob)])] : entries;
  note(early, await snapshot.read(early));

  function load(some: Entry[]): void {
    const wanted = new Set(some.filter((entry) => !known.has(entry)));
    const [start] = wanted;
    if (!start || !readNow) return;
    const middle = places.get(start) ?? 0;
    let bytes = [...wanted].reduce((sum, { size }) => sum + size, 0);
    for (let distance = 1; bytes < BYTES_IN_A_READ && distance < entries.length; distance++) {
      for (const near of [entries[middle + distance], entries[middle - distance]]) {
        if (!near || known.has(near) || wanted.has(near) || near.size > BYTES_IN_A_READ) continue;
        wanted.add(near);
        bytes += near.size;
      }
    }
    note([...wanted], readNow([...wanted]));
  }
  return {
    load,
    get(entry) {
      if (!known.has(entry)) load([entry]);
      return known.get(entry);
    },
  };
}
