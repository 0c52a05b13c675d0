import { isUtf8 } from "node:buffer";
import { MOST_TRACED } from "../credentials/code.js";
import { isOdd } from "../credentials/names.js";
import type { Entry, Snapshot } from "../git/snapshot.js";
import { documentOf, holdsCode, isJupyter, mayHoldCode, showsCode } from "../languages/document.js";
import type { Document, ParsedChunk, ParsedFile, Unread } from "../languages/language.js";
import { ParseFailure } from "../languages/parser.js";
import { parseDocument, parseLoadedDocument } from "../languages/units.js";
import { LIMITS } from "../limits.js";
import { saysItIsGenerated } from "./classify.js";

export interface Skipped {
  path: string;
  reason: string;
  /** The change leaves this file, or a chunk of it, with a syntax error or conflict markers. */
  broken?: true;
  /** It had one before the change, and has none now. */
  mended?: true;
  /** Only one chunk of the file was skipped. */
  chunk?: true;
}

export type Opened = { document: Document; warning?: string } | { skipped: Skipped };
export type Parsed = { path: string; document: Document; files: ParsedFile[]; warning?: string };
export type Reading = Parsed | { skipped: Skipped };

/** The `what` of the bytes that are lost when a file is read as UTF-8. */
export const LOST_BYTES = "letters outside ASCII";

/** Read from git at one time, which bounds memory. */
const BATCH_BYTES = 30_000_000;
const BATCH_FILES = 200;

/** What code picks up from a web page or a word processor, and its author cannot see. */
const LOOKALIKES = {
  "a no-break space": /[\u00A0\u2007\u202F]/,
  "an invisible character": /(?![\t\f ])[\p{C}\p{Z}]/u,
  "a curly quote": /[\u2018-\u201F]/,
  "a dash that is no minus sign": /[\u2010-\u2015\u2212]/,
};

/** The entries that hold R or Python, by their names or by how they start, and the submodules, which may. */
export async function withCode(snapshot: Snapshot, entries: Entry[]): Promise<Entry[]> {
  const shown = new Set<Entry>();
  const doubtful = entries.filter((entry) => mayHoldCode(entry.path) && !entry.absent && !refusal(entry));
  for (const batch of batchesOf(doubtful)) {
    for (const [index, content] of (await snapshot.read(batch)).entries()) {
      const entry = batch[index] as Entry;
      if (content instanceof Buffer && showsCode(entry.path, new TextDecoder().decode(content))) shown.add(entry);
    }
  }
  return entries.filter((entry) => entry.type === "submodule" || holdsCode(entry.path) || shown.has(entry));
}

function refusal(entry: Entry): string | undefined {
  if (entry.type === "symlink") return "a symbolic link, which is not followed";
  if (entry.type === "submodule") return "a submodule";
  const most = isJupyter(entry.path) ? LIMITS.notebookBytes : LIMITS.fileBytes;
  return entry.size > most ? `larger than the limit of ${most / 1e6} MB` : undefined;
}

function* batchesOf(entries: Entry[]): Generator<Entry[]> {
  let batch: Entry[] = [];
  let bytes = 0;
  for (const entry of entries) {
    batch.push(entry);
    bytes += entry.size;
    if (bytes < BATCH_BYTES && batch.length < BATCH_FILES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  yield batch;
}

/** One result for each entry, in order. With `mentioning`, a file that holds none of these words is passed over. */
export async function* openDocuments(
  snapshot: Snapshot,
  entries: Entry[],
  mentioning?: string[],
): AsyncGenerator<Opened> {
  for (const batch of batchesOf(entries)) {
    const contents = await snapshot.read(batch.filter((entry) => !refusal(entry)));
    for (const entry of batch) {
      const content = refusal(entry) ? undefined : contents.shift();
      // The size of a file that had to be downloaded is known only now.
      const reason = refusal(content instanceof Buffer ? { ...entry, size: content.length } : entry);
      if (reason || !content || content instanceof Error) {
        const cause = content instanceof Error ? content.message : "";
        yield { skipped: { path: entry.path, reason: reason ?? `cannot be read: ${cause}` } };
      } else if (!mentioning || mentioning.some((word) => content.includes(word))) {
        yield openDocument(entry.path, content);
      }
    }
  }
}

export function openDocument(path: string, content: Buffer): Opened {
  const skip = (reason: string): Opened => ({ skipped: { path, reason } });
  if (content.includes(0)) return skip("binary, or saved as UTF-16; source files are read as UTF-8");
  const text = new TextDecoder().decode(content);
  if (text.startsWith("version https://git-lfs.github.com/spec/")) return skip("a Git LFS pointer");
  try {
    const document = documentOf(path, text);
    if (isUtf8(content)) return { document };
    const warning = `${path} is not valid UTF-8, so some characters were read as "\uFFFD". Save it as UTF-8.`;
    const unread = [...(document.unread ?? []), ...lostBytesIn(document, content)];
    return { document: { ...document, unread }, warning };
  } catch (error) {
    return skippedFor(path, error);
  }
}

function losesCode(line: string): boolean {
  return line.includes("\uFFFD") && !/^\s*#/.test(line);
}

/** No encoding is guessed. The bytes are kept only to tell whether two versions have the same. */
function lostBytesIn(document: Document, content: Buffer): Unread[] {
  const bytes = documentOf(document.path, content.toString("latin1").replace(/^\xEF\xBB\xBF/, "")).lines;
  return document.lines
    .flatMap((line, index) => (losesCode(line) ? (bytes[index]?.match(/[\x80-\xFF]+/g) ?? []) : []))
    .map((run) => ({ what: LOST_BYTES, text: Buffer.from(run, "latin1").toString("hex") }));
}

/** As `openDocuments`, and parsed. A script with a syntax error is skipped; a notebook keeps its other chunks. */
export async function* readSources(
  snapshot: Snapshot,
  entries: Entry[],
  mentioning?: string[],
): AsyncGenerator<Reading> {
  for await (const opened of openDocuments(snapshot, entries, mentioning)) {
    if ("skipped" in opened || !saysItIsGenerated(opened.document)) yield await parsed(opened);
    else yield { skipped: { path: opened.document.path, reason: "generated code: its header says not to edit it" } };
  }
}

/** As `readSources`, for files that the user asked for by name: a header does not silence them. */
export async function* readNamedSources(snapshot: Snapshot, entries: Entry[]): AsyncGenerator<Reading> {
  for await (const opened of openDocuments(snapshot, entries)) yield await parsed(opened);
}

/** Once the parser is started. None for a file that a review would skip. */
export function filesIn(path: string, content: Buffer): ParsedFile[] {
  const opened = openDocument(path, content);
  if ("skipped" in opened || saysItIsGenerated(opened.document)) return [];
  try {
    const files = parseLoadedDocument(opened.document);
    return files.filter(({ chunks: [chunk] }) => chunk?.form !== "script" || !chunk.errorLine);
  } catch (error) {
    if (error instanceof ParseFailure) return [];
    throw error;
  }
}

async function parsed(opened: Opened): Promise<Reading> {
  if ("skipped" in opened) return opened;
  const { document, warning } = opened;
  const { path, lines } = document;
  try {
    const files = await parseDocument(document);
    const [chunk] = files[0]?.chunks ?? [];
    if (chunk?.form !== "script" || !chunk.errorLine) return { path, document, files, warning };
    return {
      skipped: { path, reason: syntaxProblem(lines, chunk), ...(isSurelyBroken(lines, chunk) && { broken: true }) },
    };
  } catch (error) {
    return skippedFor(path, error);
  }
}

/** A credential that one of these files names may stand in another, or in another version, with nothing to show it. */
export async function maskAcross(readings: Parsed[]): Promise<void> {
  const secrets = readings.flatMap(({ files }) => files[0]?.source.credentials ?? []).map(({ written }) => written);
  const known = [...new Set(secrets)].filter(isOdd).slice(0, MOST_TRACED);
  for (const reading of readings) {
    const text = reading.files[0]?.source.text ?? "";
    if (known.some((value) => text.includes(value))) reading.files = await parseDocument(reading.document, known);
  }
}

function skippedFor(path: string, error: unknown): { skipped: Skipped } {
  if (!(error instanceof ParseFailure)) throw error;
  return { skipped: { path, reason: error.message, ...(error.line !== undefined && { broken: true }) } };
}

/** In an encoding such as Shift JIS, half of a letter can read as a backslash or a bracket. */
export function isSurelyBroken(lines: string[], { startLine, endLine, isTolerant }: ParsedChunk): boolean {
  const own = lines.slice(startLine - 1, endLine);
  return (!isTolerant && !own.some(losesCode)) || own.some((line) => line.startsWith("<<<<<<< "));
}

export function syntaxProblem(lines: string[], chunk: ParsedChunk): string {
  const { form, cell, startLine, endLine, errorLine = 0 } = chunk;
  const conflict = lines.slice(startLine - 1, endLine).findIndex((line) => line.startsWith("<<<<<<< "));
  const [problem, line] =
    conflict < 0 ? ["syntax error near", errorLine] : ["merge conflict markers at", startLine + conflict];
  const hint = isSurelyBroken(lines, { ...chunk, isTolerant: false })
    ? lookalikeIn(lines[line - 1] ?? "")
    : " when read as UTF-8, which it is not";
  if (form === "cell") return `${problem} line ${line - startLine + 1} of cell ${cell}${hint}`;
  return `${problem} line ${line}${hint}${form === "chunk" ? `, in the chunk that starts at line ${startLine - 1}` : ""}`;
}

function lookalikeIn(line: string): string {
  for (const [name, pattern] of Object.entries(LOOKALIKES)) {
    const point = line.match(pattern)?.[0].codePointAt(0);
    if (point) return ` (which has ${name}, U+${point.toString(16).toUpperCase().padStart(4, "0")})`;
  }
  return "";
}

/** The chunks of a notebook that should run and do not parse. */
export function unparsedIn(files: ParsedFile[]): Skipped[] {
  return files.flatMap(({ path, source, chunks }) =>
    chunks.flatMap((chunk) =>
      chunk.errorLine && chunk.runs ? [{ path, reason: syntaxProblem(source.lines, chunk), chunk: true }] : [],
    ),
  );
}
