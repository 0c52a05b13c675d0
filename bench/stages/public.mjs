// Prints the public sets' training and validation snippets, for `training/train.py --snippets` and training/linear.py.
// Usage: node bench/stages/public.mjs FOLDER_OF_PUBLIC_SETS
import { wordsOfPieces } from "../../dist/src/stages/words.js";
import { publicFiles } from "./sets.mjs";

const files = [];
for await (const file of publicFiles(process.argv[2])) files.push({ ...file, words: wordsOfPieces(file.outline) });
// Two texts that differ in a number or in their spacing are the same snippet to the encoder.
const held = new Set(files.filter(({ split }) => split !== "train").map(({ words }) => JSON.stringify(words)));

for (const { set, split, outline, truth, words } of files) {
  if (split === "test" || (split === "train" && held.has(JSON.stringify(words)))) continue;
  const stages = outline.pieces.map(({ lines }) => truth.get(lines[0]) ?? null);
  const lines = outline.pieces.map((piece) => piece.lines.length);
  console.log(JSON.stringify({ split, language: set, whole: true, words, stages, lines }));
}
