import type { Pack } from "../cache/pack.js";
import { HASH_BITS, hashesIn } from "./words.js";

/** The words of a few texts, in a form that is searched as it is stored. */
export interface Segment {
  /** Of its texts: a blob's id, or nothing for one that has none. */
  blobs: string[];
  /** Sorted. Each is a word's hash, and below it the place of a text that has the word. */
  postings: Uint32Array;
}

const PLACE_BITS = 32 - HASH_BITS;
export const TEXTS_IN_A_SEGMENT = 2 ** PLACE_BITS;
/** With a smaller share of its texts still wanted, a segment is mostly dead weight, and those are indexed anew. */
const WORTH_KEEPING = 0.5;

export function segmentOf(texts: { blob?: string; content: Uint8Array }[]): Segment {
  const lists = texts.map(({ content }) => hashesIn(content));
  const postings = new Uint32Array(lists.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const [place, hashes] of lists.entries())
    for (let next = 0; next < hashes.length; next++) postings[at++] = ((hashes[next] as number) << PLACE_BITS) | place;
  return { blobs: texts.map(({ blob }) => blob ?? ""), postings: postings.sort() };
}

/** The places of the texts that have a word with this hash. */
export function placesIn({ postings }: Segment, hash: number): number[] {
  let low = 0;
  for (let high = postings.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((postings[middle] as number) >>> PLACE_BITS < hash) low = middle + 1;
    else high = middle;
  }
  const places: number[] = [];
  for (; low < postings.length && (postings[low] as number) >>> PLACE_BITS === hash; low++)
    places.push((postings[low] as number) % TEXTS_IN_A_SEGMENT);
  return places;
}

/** Base and head share most of their segments. */
const decoded = new WeakMap<Pack, Map<string, Segment>>();

function decodedIn(pack: Pack): Map<string, Segment> {
  const segments = decoded.get(pack) ?? new Map<string, Segment>();
  decoded.set(pack, segments);
  return segments;
}

export function keep(segment: Segment, pack: Pack): void {
  const key = segment.blobs.join(" ");
  pack.set(key, Buffer.from(segment.postings.buffer).toString("base64"));
  decodedIn(pack).set(key, segment);
}

/** The stored segments that hold some of these blobs. */
export function keptFor(blobs: Iterable<string>, pack: Pack): Segment[] {
  const wanted = new Set(blobs);
  return pack.keys().flatMap((key) => {
    const own = key.split(" ");
    if (own.filter((blob) => wanted.has(blob)).length < own.length * WORTH_KEEPING) return [];
    for (const blob of own) wanted.delete(blob);
    const text = pack.get(key) ?? "";
    const segment = decodedIn(pack).get(key) ?? { blobs: own, postings: postingsIn(text) };
    decodedIn(pack).set(key, segment);
    return segment;
  });
}

function postingsIn(base64: string): Uint32Array {
  const postings = new Uint32Array(Buffer.byteLength(base64, "base64") / Uint32Array.BYTES_PER_ELEMENT);
  Buffer.from(postings.buffer).write(base64, "base64");
  return postings;
}
