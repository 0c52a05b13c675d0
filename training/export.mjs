// Prints, as JSON lines, the words that the encoder reads for each piece of each file, with the labels.
// Usage: node training/export.mjs labelled|all FOLDER_OF_CLONES LABELS.json...
import { commitSnapshot } from "../dist/src/git/snapshot.js";
import { holdsCode } from "../dist/src/languages/document.js";
import { groupBy } from "../dist/src/sets.js";
import { openDocuments } from "../dist/src/sources/read.js";
import { outlineOf } from "../dist/src/stages/outline.js";
import { wordsOfPieces } from "../dist/src/stages/words.js";
import { cloneOf, labelledFiles, labelsIn } from "./labelled.mjs";

/** Files with such a blob id are kept for outside checks. */
const RESERVED = /^f/;
/** Of one unlabelled file, so that no long one outweighs the others. */
const MOST_PIECES = 400;

const [which, clones, ...labelFiles] = process.argv.slice(2);
const print = (row) => new Promise((done) => process.stdout.write(`${JSON.stringify(row)}\n`, done));

for (const labelFile of labelFiles) {
  for await (const { blob, path, split, language, outline, truth } of labelledFiles(labelFile, clones)) {
    const stages = outline.pieces.map(({ lines }) => {
      const votes = [...groupBy(lines, (line) => truth.get(line))].sort((a, b) => b[1].length - a[1].length);
      return votes[0][0] ?? null;
    });
    const lines = outline.pieces.map((piece) => piece.lines.length);
    await print({ id: blob ?? path, split, language, words: wordsOfPieces(outline), stages, lines });
  }
}

// The rest of those repositories shows which words are common, and which keep company.
const labelled = which === "all" ? labelFiles.flatMap(labelsIn) : [];
const seen = new Set(labelled.map((file) => file.blob));
for (const repository of new Set(labelled.flatMap((file) => file.repository ?? []))) {
  const snapshot = await commitSnapshot(cloneOf(clones, repository), "HEAD");
  const entries = [...snapshot.entries.values()].filter(
    ({ path, blob }) => holdsCode(path) && !RESERVED.test(blob) && !seen.has(blob) && seen.add(blob),
  );
  for await (const { document } of openDocuments(snapshot, entries)) {
    if (!document) continue;
    const { source, pieces } = await outlineOf(document);
    await print({ split: "unlabelled", words: wordsOfPieces({ source, pieces: pieces.slice(0, MOST_PIECES) }) });
  }
}
