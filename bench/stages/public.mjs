// Prints the training half of a public set, for training/linear.py.
// Usage: node bench/stages/public.mjs FOLDER_OF_PUBLIC_SETS jupylabel|tidycode
import { wordsOfPieces } from "../../dist/src/stages/words.js";
import { publicFiles } from "./sets.mjs";

for await (const { set, split, outline, truth } of publicFiles(process.argv[2])) {
  if (set !== process.argv[3] || split !== "train") continue;
  const stages = outline.pieces.map(({ lines }) => truth.get(lines[0]) ?? null);
  const lines = outline.pieces.map((piece) => piece.lines.length);
  console.log(JSON.stringify({ split, words: wordsOfPieces(outline), stages, lines }));
}
