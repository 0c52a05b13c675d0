// Scores ways of finding stages. Blank lines do not count.
// Usage: node bench/stages/accuracy.mjs FOLDER files|sample[=COUNT]|public test|validation METHOD...
// FOLDER holds the clones, or the public sets. A METHOD is encoder[=FOLDER], keywords, linear=WEIGHTS, second-reading,
// lines=MODEL, shots=MODEL or ranges=MODEL.
import { fileURLToPath } from "node:url";
import { defaultCacheRoot, openCache } from "../../dist/src/cache/store.js";
import { withAnswerCache } from "../../dist/src/models/answer-cache.js";
import { chooseModel } from "../../dist/src/models/choose.js";
import { modelSettingsFrom } from "../../dist/src/models/settings.js";
import { groupBy } from "../../dist/src/sets.js";
import { openEncoder, SHIPPED_ENCODER } from "../../dist/src/stages/encoder.js";
import { byRanges, lineByLine } from "../../dist/src/stages/prompted.js";
import { merged } from "../../dist/src/stages/segmenter.js";
import { mainStage, STAGES } from "../../dist/src/stages/stage.js";
import { labelsIn } from "../../training/labelled.mjs";
import { keywords, linear } from "./baselines.mjs";
import { ownFiles, publicFiles, sample } from "./sets.mjs";

const [folder, source, split, ...methods] = process.argv.slice(2);
const settings = modelSettingsFrom(process.env, defaultCacheRoot());
// Kept answers let an interrupted run go on.
const cache = openCache({ root: defaultCacheRoot(), repository: "bench" });
const open = async (spec) => withAnswerCache(await chooseModel(spec, settings, { posting: false })(), cache);

function secondReading() {
  const files = labelsIn(fileURLToPath(new URL("second-reading.json", import.meta.url)));
  return {
    label(_, { blob, truth }) {
      const { segments } = files.find((file) => file.blob === blob);
      return new Map([...truth.keys()].map((line) => [line, segments.find(({ endLine }) => line <= endLine).stage]));
    },
  };
}

/** A language model is shown the scored lines alone, to spare its time. */
function onScoredLines(segmenter) {
  const label = ({ source, pieces }, { truth }) =>
    segmenter.label({
      source,
      pieces: pieces
        .map((piece) => ({ ...piece, lines: piece.lines.filter((line) => truth.has(line)) }))
        .filter((piece) => piece.lines.length > 0),
    });
  return { ...segmenter, label };
}

const METHODS = {
  encoder: (path = SHIPPED_ENCODER) => openEncoder(path, settings),
  keywords: () => keywords,
  linear,
  "second-reading": secondReading,
  lines: async (spec) => onScoredLines(lineByLine(await open(spec), { context: 3, shots: 0 })),
  shots: async (spec) => onScoredLines(lineByLine(await open(spec), { context: 3, shots: 4 })),
  ranges: async (spec) => onScoredLines(byRanges(await open(spec))),
};

const SOURCES = { files: ownFiles, sample, public: publicFiles };

const files = [];
const [kind, count] = source.split("=");
for await (const file of SOURCES[kind](folder, split, count)) if (file.split === split) files.push(file);
const sets = [...groupBy(files, (file) => file.set)];
const apart = files.filter((file) => file.set === "jupylabel" && file.apart);
if (split === "test" && apart.length > 0) sets.push(["jupylabel, past the training rows", apart]);

for (const method of methods) {
  const [name, argument] = method.split("=");
  const segmenter = await METHODS[name](argument);
  for (const [set, members] of sets) {
    const matrix = STAGES.map(() => STAGES.map(() => 0));
    const counts = [];
    for (const file of members) {
      const found = await segmenter.label(file.outline, file);
      const pairs = [...file.truth].map(([line, stage]) => [stage, found.get(line)]);
      const scored = file.whole ? [[pairs[0][0], mainStage(pairs.map(([, stage]) => stage)) ?? "comment"]] : pairs;
      for (const [truth, answer] of scored) matrix[STAGES.indexOf(truth)][STAGES.indexOf(answer)]++;
      counts.push([file.truth, found].map((stages) => merged(file.outline, stages).length));
    }
    report(`${name} on ${set}`, matrix, kind === "files" && split === "test" && counts);
  }
  await segmenter.close?.();
}

function report(title, matrix, counts) {
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const mean = (numbers) => sum(numbers) / numbers.length;
  const f1 = matrix.flatMap((row, stage) =>
    sum(row) > 0 ? [(2 * row[stage]) / (sum(row) + sum(matrix.map((other) => other[stage])))] : [],
  );
  const [right, n] = [sum(matrix.map((row, stage) => row[stage])), sum(matrix.flat())];
  console.log(`${title}: n ${n}, accuracy ${((100 * right) / n).toFixed(1)}, macro-F1 ${(100 * mean(f1)).toFixed(1)}`);
  if (counts) {
    const [error, labelled] = [mean(counts.map(([a, b]) => Math.abs(a - b))), mean(counts.map(([a]) => a))];
    console.log(`  segments in a file: ${labelled.toFixed(1)} labelled, mean absolute error ${error.toFixed(1)}`);
  }
  for (const [stage, row] of matrix.entries()) console.log(`  | ${STAGES[stage]} | ${row.join(" | ")} |`);
}
