import { type Splice, Unmendable } from "../languages/docs.js";
import { documentOf } from "../languages/document.js";
import type { ParsedFile } from "../languages/language.js";
import type { Span } from "../languages/parser.js";
import { lineAt } from "../languages/source.js";
import { parseDocument } from "../languages/units.js";

/** A file as it is saved, with its byte-order mark and line ends, and as it parses. */
export interface Draft {
  text: string;
  file: ParsedFile;
}

const BOM = /^\uFEFF/;

function replaced(text: string, splices: Splice[]): string {
  let position = 0;
  const pieces = splices
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .map((splice) => {
      if (splice.start < position) throw new Unmendable("two edits to it overlap");
      const kept = text.slice(position, splice.start);
      position = splice.end;
      return kept + splice.text;
    });
  return pieces.join("") + text.slice(position);
}

/** The same splices, for the text as it is saved. New lines end as the line that they join does. */
function inSavedText({ text, file: { source } }: Draft, splices: Splice[]): Splice[] {
  const ends = [...text.matchAll(/\r\n?|\n/g)];
  const starts = [Number(BOM.test(text)), ...ends.map(({ 0: end, index }) => index + end.length)];
  const saved = (offset: number): number => {
    const row = lineAt(source, offset) - 1;
    return (starts[row] ?? 0) + offset - (source.lineStarts[row] ?? 0);
  };
  return splices.map(({ start, end, text: added }) => {
    const lineEnd = (ends[lineAt(source, start) - 1] ?? ends.at(-1))?.[0] ?? "\n";
    return { start: saved(start), end: saved(end), text: added.replaceAll("\n", lineEnd) };
  });
}

/** All of a file but its documentation. Only a number in a plain comment may be mended, so those are masked. */
function restOf({ source, units, language, chunks }: ParsedFile): string {
  const docstrings: Span[] = units.flatMap(({ syntax }) => syntax.docstring ?? []);
  const comments = [...source.comments.values()].map(({ start, end }): Splice => {
    const comment = source.text.slice(start, end);
    const isDoc = language.docs.isDocComment(comment);
    return { start, end, text: isDoc ? "" : comment.replace(/-?\d[\d.,]*(e[-+]?\d+)?/g, "0") };
  });
  const cut = replaced(source.text, [...docstrings.map((span) => ({ ...span, text: "" })), ...comments]);
  const trees = chunks.map(({ statements, errorLine }) => (errorLine ? "?" : statements.map(({ shape }) => shape)));
  return JSON.stringify([cut.replace(/\s+/g, ""), trees]);
}

export async function redrafted(earlier: ParsedFile, text: string): Promise<Draft> {
  const files = await parseDocument(documentOf(earlier.path, text.replace(BOM, "")));
  return { text, file: files.find(({ language }) => language === earlier.language) ?? earlier };
}

/** Throws `Unmendable` unless the result parses to the same code, with the same comments. */
export async function spliced(draft: Draft, splices: Splice[]): Promise<Draft> {
  const { source } = draft.file;
  const { text, file } = await redrafted(draft.file, replaced(draft.text, inSavedText(draft, splices)));
  // A notebook's chunk may be indented, so that its offsets are not the file's.
  if (file.source.text !== replaced(source.text, splices) || restOf(file) !== restOf(draft.file)) {
    throw new Unmendable("the edit would have changed more than documentation");
  }
  return { text, file };
}
