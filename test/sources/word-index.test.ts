import { expect, test } from "@jest/globals";
import { indexedWords, wordIndexOf, wordsIn } from "../../src/sources/word-index.js";

const TEXTS = [
  "total <- add_up(x) # sums",
  "  # add_up is not used here\r\nother(x)",
  '{"source": ["import os\\nadd_up(2)"]}',
  "# a comment\radd_up_all(größe)",
];
const index = wordIndexOf(
  TEXTS.map((text) => wordsIn(Buffer.from(text))),
  TEXTS.join("").length,
);

test("a word is found whole, outside comment lines, and after an escape in a notebook", () => {
  expect(index("add_up")).toEqual([2, 0]);
  expect(index("add")).toEqual([]);
});

test("a comment line ends at any line end", () => {
  expect([index("other"), index("add_up_all")]).toEqual([[1], [3]]);
});

test("a name with accents is found by its parts", () => {
  expect(indexedWords("größe").map(index)).toEqual([[3], [3]]);
});
