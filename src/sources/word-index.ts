/** For a word, the places of the texts that have it, the last first. Words that share a hash share their texts. */
export type WordIndex = (word: string) => number[];

/**
 * The distinct words of a text outside its comment lines, as three bytes of a hash each. That is too little to tell
 * a word by, so it may be cached whatever the text holds.
 */
export type Words = Buffer;

/** Several buckets for each distinct word, in code of any size. */
const BYTES_TO_A_BUCKET = 16;
const HASH_BYTES = 3;
const HASHES = 2 ** (8 * HASH_BYTES);
const [NEWLINE, SPACE, HASH, BACKSLASH] = Buffer.from("\n #\\");
const IN_WORD = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))));

const mixed = (hash: number, byte: number): number => Math.imul(hash ^ byte, 16_777_619);
const folded = (hash: number): number => (hash ^ (hash >>> 15)) & (HASHES - 1);

/** As the index cuts them: runs of ASCII letters, digits and underscores. */
export function indexedWords(text: string): string[] {
  return text.replace(/\\./gs, " ").match(/\w+/g) ?? [];
}

/** An inverted index of some texts, which have so many bytes together. */
export function wordIndexOf(texts: Words[], bytes: number): WordIndex {
  // A linked list for each bucket. Link 0 ends a list.
  const buckets = 2 ** Math.max(16, Math.ceil(Math.log2(bytes / BYTES_TO_A_BUCKET)));
  const heads = new Int32Array(Math.min(buckets, HASHES));
  const mask = heads.length - 1;
  const most = 1 + Math.ceil(texts.reduce((sum, words) => sum + words.length, 0) / HASH_BYTES);
  const [places, links] = [new Int32Array(most).fill(-1, 0, 1), new Int32Array(most)];
  let last = 0;
  for (const [place, words] of texts.entries()) {
    for (let at = 0; at + HASH_BYTES <= words.length; at += HASH_BYTES) {
      const hash = (words[at] as number) | ((words[at + 1] as number) << 8) | ((words[at + 2] as number) << 16);
      const head = heads[hash & mask] as number;
      if (places[head] === place) continue;
      heads[hash & mask] = ++last;
      places[last] = place;
      links[last] = head;
    }
  }

  return (word) => {
    const found: number[] = [];
    const bucket = folded(Buffer.from(word).reduce(mixed, 1)) & mask;
    for (let link = heads[bucket]; link; link = links[link]) found.push(places[link] as number);
    return found;
  };
}

/** One bit for each hash. It is all zeros between two calls of `wordsIn`. */
let seen: Uint8Array | undefined;

/** It hashes the bytes where they lie, since making a string of each word would cost a third as much as a parse. */
export function wordsIn(text: Uint8Array): Words {
  seen ??= new Uint8Array(HASHES / 8);
  const hashes = distinctHashes(text, seen);
  const words = Buffer.alloc(hashes.length * HASH_BYTES);
  for (let place = 0; place < hashes.length; place++) {
    const hash = hashes[place] as number;
    seen[hash >> 3] = 0;
    for (let byte = 0; byte < HASH_BYTES; byte++) words[place * HASH_BYTES + byte] = hash >> (8 * byte);
  }
  return words;
}

function distinctHashes(text: Uint8Array, bits: Uint8Array): number[] {
  const hashes: number[] = [];
  let isIndent = true;
  for (let at = 0; at < text.length; at++) {
    let byte = text[at] as number;
    if (IN_WORD[byte]) {
      let hash = 1;
      for (; at < text.length && IN_WORD[text[at] as number]; at++) hash = mixed(hash, text[at] as number);
      hash = folded(hash);
      const others = bits[hash >> 3] as number;
      const bit = 1 << (hash & 7);
      if (!(others & bit)) hashes.push(hash);
      bits[hash >> 3] = others | bit;
      byte = at < text.length ? (text[at] as number) : 0;
      isIndent = false;
    }
    // In a notebook's JSON, the `n` of `\n` begins no word.
    if (byte === BACKSLASH) at++;
    else if (byte === HASH && isIndent) while (at + 1 < text.length && (text[at + 1] as number) > 13) at++;
    isIndent = byte === NEWLINE || (isIndent && byte === SPACE);
  }
  return hashes;
}
