export class TooLarge extends Error {}

/** The bytes are counted once they are unpacked, which undici's own limit does not do. */
export async function cappedText(body: AsyncIterable<Uint8Array> | null, mostBytes: number): Promise<string> {
  const pieces: Uint8Array[] = [];
  let bytes = 0;
  for await (const piece of body ?? []) {
    bytes += piece.length;
    if (bytes > mostBytes) throw new TooLarge();
    pieces.push(piece);
  }
  return Buffer.concat(pieces).toString();
}
