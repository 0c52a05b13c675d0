import { isUtf8 } from "node:buffer";
import type { Entry, Snapshot } from "../git/snapshot.js";
import { documentOf, holdsCode, isJupyter } from "../languages/document.js";
import type { Document, ParsedChunk, ParsedFile } from "../languages/language.js";
import { ParseFailure } from "../languages/parser.js";
import { parseDocument } from "../languages/units.js";
import { LIMITS } from "../limits.js";
import { saysItIsGenerated } from "./classify.js";

export interface Skipped {
  path: string;
  reason: string;
  /** The change leaves this file, or a chunk of it, with a syntax error or conflict markers. */
  broken?: true;
  /** Only one chunk of the file was skipped. */
  chunk?: true;
}

export type Opened = { document: Document; warning?: string } | { skipped: Skipped };
export type Reading = { path: string; files: ParsedFile[]; warning?: string } | { skipped: Skipped };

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

/** Whether a reviewer would expect to hear of this path, if only that it was skipped. */
export function isOfInterest(entry: Entry): boolean {
  return entry.type === "submodule" || holdsCode(entry.path);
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
      const reason = refusal(entry);
      const content = reason ? undefined : contents.shift();
      if (!content || content instanceof Error) {
        yield { skipped: { path: entry.path, reason: reason ?? `cannot be read: ${content?.message}` } };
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
    return { document, warning };
  } catch (error) {
    return skippedFor(path, error);
  }
}

/** As `openDocuments`, and parsed. A script with a syntax error is skipped; a notebook keeps its other chunks. */
export async function* readSources(
  snapshot: Snapshot,
  entries: Entry[],
  mentioning?: string[],
): AsyncGenerator<Reading> {
  for await (const opened of openDocuments(snapshot, entries, mentioning)) {
    if ("skipped" in opened || !saysItIsGenerated(opened.document.lines)) yield await parsed(opened);
    else yield { skipped: { path: opened.document.path, reason: "generated code: its header says not to edit it" } };
  }
}

/** As `readSources`, for files that the user asked for by name: a header does not silence them. */
export async function* readNamedSources(snapshot: Snapshot, entries: Entry[]): AsyncGenerator<Reading> {
  for await (const opened of openDocuments(snapshot, entries)) yield await parsed(opened);
}

async function parsed(opened: Opened): Promise<Reading> {
  if ("skipped" in opened) return opened;
  const { document, warning } = opened;
  const { path, lines } = document;
  try {
    const files = await parseDocument(document);
    const [chunk] = files[0]?.chunks ?? [];
    if (chunk?.form !== "script" || !chunk.errorLine) return { path, files, warning };
    return { skipped: { path, reason: syntaxProblem(lines, chunk), broken: true } };
  } catch (error) {
    return skippedFor(path, error);
  }
}

function skippedFor(path: string, error: unknown): { skipped: Skipped } {
  if (!(error instanceof ParseFailure)) throw error;
  return { skipped: { path, reason: error.message, ...(error.line !== undefined && { broken: true }) } };
}

export function syntaxProblem(lines: string[], { form, cell, startLine, endLine, errorLine = 0 }: ParsedChunk): string {
  const conflict = lines.slice(startLine - 1, endLine).findIndex((line) => line.startsWith("<<<<<<< "));
  const [problem, line] =
    conflict < 0 ? ["syntax error near", errorLine] : ["merge conflict markers at", startLine + conflict];
  const hint = lookalikeIn(lines[line - 1] ?? "");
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
