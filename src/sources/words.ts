/**
 * A word is kept as three bytes of a hash. That is too little to tell it by, so it may be cached whatever the text
 * holds.
 */
export const HASH_BITS = 24;

const [NEWLINE, SPACE, HASH, BACKSLASH, UNDERSCORE, BAR, PERCENT, S, DOT] = Buffer.from("\n #\\_|%s.");
const IN_WORD = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))));
/** What a hash starts from, so that a word and a part with the same letters are told apart. */
const [WORD, PART] = [1, 2];

const mixed = (hash: number, byte: number): number => Math.imul(hash ^ byte, 16_777_619);
const folded = (hash: number): number => (hash ^ (hash >>> 15)) & (2 ** HASH_BITS - 1);

/** As the index cuts them: runs of ASCII letters, digits and underscores. */
export function indexedWords(text: string): string[] {
  return text.replace(/\\./gs, " ").match(/\w+/g) ?? [];
}

/** A word and a short one after a dot, such as a file's name, count as a word too. It is far rarer than either. */
const LONGEST_EXTENSION = 3;
const DOTTED = new RegExp(`\\b\\w+\\.\\w{1,${LONGEST_EXTENSION}}\\b`, "g");

/** All that the index has of a text that holds this phrase. */
export function keysOf(phrase: string): string[] {
  return [...indexedWords(phrase), ...(phrase.replace(/\\./gs, " ").match(DOTTED) ?? [])];
}

export function hashOfWord(word: string): number {
  return folded(Buffer.from(word).reduce(mixed, WORD));
}

/** Of letters and digits that stand next to an underscore, as `raw` does in `raw_data`, or after `\` or `%s`. */
export function hashOfPart(part: string): number {
  return folded(Buffer.from(part).reduce(mixed, PART));
}

/** One bit for each hash. It is all zeros between two calls of `hashesIn`. */
let seen: Uint8Array | undefined;

/**
 * Of the distinct words outside a text's comment lines, and of their parts. It hashes the bytes where they lie, since
 * making a string of each word would cost a third as much as a parse.
 */
export function hashesIn(text: Uint8Array): number[] {
  seen ??= new Uint8Array(2 ** HASH_BITS / 8);
  const hashes: number[] = [];
  let isIndent = true;
  for (let at = 0; at < text.length; at++) {
    if (IN_WORD[text[at] as number]) {
      const start = at;
      let hash = WORD;
      let hasParts = false;
      for (; at < text.length && IN_WORD[text[at] as number]; at++) {
        hash = mixed(hash, text[at] as number);
        hasParts ||= text[at] === UNDERSCORE;
      }
      note(folded(hash), hashes, seen);
      if (hasParts) noteParts(text, start, at, hashes, seen);
      if (text[at] === DOT) noteDotted(text, at, hash, hashes, seen);
      isIndent = false;
    }
    const byte = at < text.length ? text[at] : 0;
    // In a notebook's JSON, the `n` of `\n` begins no word. In a path for Windows it may begin a file's name.
    if (byte === BACKSLASH) notePartsFrom(text, ++at, hashes, seen);
    else if (byte === PERCENT && text[at + 1] === S) notePartsFrom(text, at + 2, hashes, seen);
    // `#|` starts a chunk's option, which may name a file.
    else if (byte === HASH && isIndent && text[at + 1] !== BAR)
      while (at + 1 < text.length && (text[at + 1] as number) > 13) at++;
    isIndent = byte === NEWLINE || (isIndent && byte === SPACE);
  }
  for (const hash of hashes) seen[hash >> 3] = 0;
  return hashes;
}

function note(hash: number, hashes: number[], bits: Uint8Array): void {
  const others = bits[hash >> 3] as number;
  const bit = 1 << (hash & 7);
  if (others & bit) return;
  bits[hash >> 3] = others | bit;
  hashes.push(hash);
}

function noteDotted(text: Uint8Array, dot: number, stem: number, hashes: number[], bits: Uint8Array): void {
  let hash = mixed(stem, text[dot] as number);
  let at = dot + 1;
  for (; at < text.length && IN_WORD[text[at] as number]; at++) {
    if (at - dot > LONGEST_EXTENSION) return;
    hash = mixed(hash, text[at] as number);
  }
  if (at > dot + 1) note(folded(hash), hashes, bits);
}

function notePartsFrom(text: Uint8Array, start: number, hashes: number[], bits: Uint8Array): void {
  let end = start;
  while (end < text.length && IN_WORD[text[end] as number]) end++;
  noteParts(text, start, end, hashes, bits);
}

function noteParts(text: Uint8Array, start: number, end: number, hashes: number[], bits: Uint8Array): void {
  let from = start;
  let hash = PART;
  for (let at = start; at < end; at++) {
    if (text[at] !== UNDERSCORE) hash = mixed(hash, text[at] as number);
    else {
      if (at > from) note(folded(hash), hashes, bits);
      from = at + 1;
      hash = PART;
    }
  }
  if (from < end) note(folded(hash), hashes, bits);
}
