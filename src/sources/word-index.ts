/** For a word, the places of the texts that have it, the last first. Words that share a hash share their texts. */
export type WordIndex = (word: string) => number[];

/** Several buckets for each distinct word, in code of any size. */
const BYTES_TO_A_BUCKET = 16;
const [NEWLINE, SPACE, HASH, BACKSLASH] = Buffer.from("\n #\\");
const IN_WORD = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))));

const mixed = (hash: number, byte: number): number => Math.imul(hash ^ byte, 16_777_619);

/** As the index cuts them: runs of ASCII letters, digits and underscores. */
export function indexedWords(text: string): string[] {
  return text.replace(/\\./gs, " ").match(/\w+/g) ?? [];
}

/**
 * An inverted index of the words outside comment lines. It hashes the bytes where they lie, since making a string of
 * each word would cost a third as much as parsing them all.
 */
export function wordIndexOf(texts: Uint8Array[]): WordIndex {
  const bytes = texts.reduce((sum, text) => sum + text.length, 0);
  // A linked list for each bucket. Link 0 ends a list.
  const heads = new Int32Array(2 ** Math.max(16, Math.ceil(Math.log2(bytes / BYTES_TO_A_BUCKET))));
  const bucketOf = (hash: number): number => (hash ^ (hash >>> 15)) & (heads.length - 1);
  const [places, links] = [[-1], [0]];
  const note = (hash: number, place: number): void => {
    const bucket = bucketOf(hash);
    const head = heads[bucket] as number;
    if (places[head] === place) return;
    heads[bucket] = places.push(place) - 1;
    links.push(head);
  };
  for (const [place, text] of texts.entries()) eachWord(text, place, note);

  return (word) => {
    const found: number[] = [];
    const bucket = bucketOf(Buffer.from(word).reduce(mixed, 1));
    for (let link = heads[bucket]; link; link = links[link]) found.push(places[link] as number);
    return found;
  };
}

function eachWord(text: Uint8Array, place: number, note: (hash: number, place: number) => void): void {
  let isIndent = true;
  for (let at = 0; at < text.length; at++) {
    let byte = text[at] as number;
    if (IN_WORD[byte]) {
      let hash = 1;
      for (; at < text.length && IN_WORD[text[at] as number]; at++) hash = mixed(hash, text[at] as number);
      note(hash, place);
      byte = text[at] ?? 0;
      isIndent = false;
    }
    // In a notebook's JSON, the `n` of `\n` begins no word.
    if (byte === BACKSLASH) at++;
    else if (byte === HASH && isIndent) while (at + 1 < text.length && (text[at + 1] as number) > 13) at++;
    isIndent = byte === NEWLINE || (isIndent && byte === SPACE);
  }
}
