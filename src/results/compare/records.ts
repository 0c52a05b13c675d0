import { otherFile } from "../../changes/unread.js";
import type { Snapshot } from "../../git/snapshot.js";
import { distinct } from "../../sets.js";
import { FEWEST_ROWS } from "../result.js";
import { tokensIn } from "../vocabulary.js";

const MOST_BYTES = 100_000_000;

/** The committed data that is text, the smallest files first. */
export async function dataIn(
  snapshots: Snapshot[],
  isInput: (path: string) => boolean,
  mostBytes = MOST_BYTES,
): Promise<Buffer[]> {
  let bytes = 0;
  const isText = (path: string): boolean =>
    otherFile(path).kind === "data" && /\.([ctp]sv|tab|dat|txt|jsonl?)$/i.test(path);
  const all = snapshots.flatMap((snapshot) => [...snapshot.entries.values()].map((entry) => ({ snapshot, entry })));
  const wanted = distinct(all, ({ entry }) => entry.blob ?? entry)
    .filter(({ entry }) => entry.type === "file" && !entry.absent && isText(entry.path) && isInput(entry.path))
    .sort((a, b) => a.entry.size - b.entry.size)
    .filter(({ entry }) => {
      bytes += entry.size;
      return bytes <= mostBytes;
    });
  const contents = snapshots.map((side) =>
    side.read(
      wanted.flatMap(({ snapshot, entry }) => (snapshot === side ? entry : [])),
      "once",
    ),
  );
  return (await Promise.all(contents)).flat().filter((content) => Buffer.isBuffer(content));
}

/** The last word in the name of a column that tells people apart. */
export const NAMES_PEOPLE =
  /^(p?id|ptid|mrn|email|(first|last|full|sur)?name|(u?subj|subject|patient|participant|person|respondent|student|user|donor|sample)(s|id|no|name)?)$/;
/** Of all files together. Each gets an equal share, which holds at least its headings. */
const SCANNED = { bytes: 3_000_000, leastBytes: 2000 };

/** The words in the data: `common` ones are headings or stand on ten rows, and `personal` ones tell people apart. */
export function wordsOfData(data: Buffer[]): Record<"common" | "personal", Set<string>> {
  const [common, personal, counts] = [new Set<string>(), new Set<string>(), new Map<string, number>()];
  for (const content of data) {
    const lines = content
      .toString("utf8", 0, Math.max(SCANNED.bytes / data.length, SCANNED.leastBytes))
      .split(/\r\n?|\n/);
    const [headings = [], ...rows] = lines.map((line) => line.split(/[,;\t|]/).map(tokensIn));
    const arePeople = headings.map((heading) => NAMES_PEOPLE.test(heading.at(-1) ?? ""));
    for (const word of headings.flat()) common.add(word);
    for (const row of rows)
      for (const [at, cell] of row.entries())
        if (arePeople[at]) personal.add(cell.join(" "));
        else for (const word of cell) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  for (const [word, count] of counts) if (count >= FEWEST_ROWS) common.add(word);
  personal.delete("");
  return { common, personal };
}

/** A number with fewer digits than this is in any large table by chance. */
const TELLING_DIGITS = 5;

const plain = (number: string): string =>
  number
    .replace(/^-|,/g, "")
    .replace(/(\.\d*?)0+$/, "$1")
    .replace(/\.$/, "");
const digitsIn = (text: string): number => text.replace(/^[0.]+|\./g, "").length;

export function isTelling(number: string): boolean {
  return digitsIn(plain(number)) >= TELLING_DIGITS;
}

/** Tells whether a number stands in one of these files of data. `counts` are known to be sizes of tables. */
export function recordFinder(data: Buffer[], counts: ReadonlySet<number> = new Set()): (number: string) => boolean {
  const isDigit = (byte: number | undefined): boolean => byte !== undefined && byte >= 0x30 && byte <= 0x39;
  function isIn(content: Buffer, text: string, mayGoOn: boolean): boolean {
    for (let at = content.indexOf(text); at >= 0; at = content.indexOf(text, at + 1)) {
      const starts = !isDigit(content[at - 1]) && content[at - 1] !== 0x2e;
      if (starts && (mayGoOn || !isDigit(content[at + text.length]))) return true;
    }
    return false;
  }
  return (number) => {
    const text = plain(number);
    const digits = digitsIn(text);
    if (digits < TELLING_DIGITS || counts.has(Number(text))) return false;
    // A long one may have been rounded as it was printed.
    const [sought, mayGoOn] =
      digits > TELLING_DIGITS + 1 && /\.\d/.test(text) ? [text.slice(0, -1), true] : [text, false];
    return data.some((content) => isIn(content, sought, mayGoOn));
  };
}
