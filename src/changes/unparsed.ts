import type { ParsedChunk, ParsedFile } from "../languages/language.js";
import { jaccard } from "../sets.js";
import { isSurelyBroken, type Skipped, syntaxProblem } from "../sources/read.js";

/** The least share of words that two versions of one chunk have in common. */
const SAME_CHUNK = 0.4;

export function textOf(file: ParsedFile, { startLine, endLine }: ParsedChunk): string {
  return file.source.lines
    .slice(startLine - 1, endLine)
    .join("\n")
    .trim();
}

function counterpartOf(text: string, other: ParsedFile | undefined): { chunk: ParsedChunk; same: boolean } | undefined {
  const wordsOf = (code: string): Set<string> => new Set(code.match(/[\p{L}\d_]+/gu));
  const words = wordsOf(text);
  return other?.chunks
    .map((chunk) => ({ chunk, code: textOf(other, chunk) }))
    .map(({ chunk, code }) => ({
      chunk,
      same: code === text,
      score: code === text ? 2 : jaccard(words, wordsOf(code)),
    }))
    .filter(({ score }) => score >= SAME_CHUNK)
    .sort((a, b) => b.score - a.score)[0];
}

/**
 * Names the chunks that changed and do not parse on one side. Their other version's units are taken out of its file,
 * or they would read as added or removed. A chunk that the change left alone is not its fault, and goes unsaid.
 */
export function setAsideUnparsed(before: ParsedFile | undefined, after: ParsedFile | undefined): Skipped[] {
  const skipped: Skipped[] = [];
  for (const [file, other] of [
    [after, before],
    [before, after],
  ]) {
    for (const chunk of file?.chunks.filter((candidate) => candidate.errorLine) ?? []) {
      if (!file) continue;
      const counterpart = counterpartOf(textOf(file, chunk), other);
      if (counterpart?.same) continue;
      if (other) other.units = other.units.filter((unit) => unit.chunk !== counterpart?.chunk);
      const problem = syntaxProblem(file.source.lines, chunk);
      const brokenBefore = counterpart?.chunk.errorLine !== undefined;
      if (file === after) {
        const reason = problem + (brokenBefore ? "; it was edited, and did not parse before either" : "");
        const broken = chunk.runs && isSurelyBroken(file.source.lines, chunk);
        skipped.push({ path: file.path, reason, chunk: true, ...(broken && { broken }) });
      } else if (counterpart && !brokenBefore) {
        skipped.push({
          path: file.path,
          reason: `one chunk has nothing to compare with; before the change: ${problem}`,
          chunk: true,
        });
      }
    }
  }
  return skipped;
}
