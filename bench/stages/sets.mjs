// The files that stages are scored on. Each has an outline, and `truth`, the stage of each line that counts.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { documentOf } from "../../dist/src/languages/document.js";
import { outlineOf } from "../../dist/src/stages/outline.js";
import { STAGES } from "../../dist/src/stages/stage.js";
import { labelledFiles } from "../../training/labelled.mjs";

const SAMPLE_LINES = 6;

/** Of JupyLabel's 2,504. */
const TRAINING_ROWS = 1500;

const JUPYLABEL = {
  setup_notebook: "library",
  ingest_data: "load",
  process_data: "wrangling",
  validate_data: "wrangling",
  train_model: "analysis",
  evaluate_model: "analysis",
  visualize_data: "visualization",
  transfer_results: "saving",
};
/** Its `setup` is much wider than `library`, and `exploratory` and `communication` have no counterpart. */
const TIDYCODE = {
  setup: "library",
  import: "load",
  "data cleaning": "wrangling",
  modeling: "analysis",
  evaluation: "analysis",
  visualization: "visualization",
  export: "saving",
};

export async function* ownFiles(clones, split) {
  for (const name of ["r", "python"]) {
    const labels = fileURLToPath(new URL(`../../training/labels/${name}.json`, import.meta.url));
    for await (const file of labelledFiles(labels, clones, split)) yield { ...file, set: name };
  }
}

/**
 * For the slow methods: `count` excerpts for each stage in each language. Each is from a file of its own, the first by blob id
 * that has the stage, and lies around that stage's middle line.
 */
export async function* sample(clones, split, count = 1) {
  const unused = [];
  for await (const file of ownFiles(clones, split)) unused.push(file);
  unused.sort((a, b) => a.blob.localeCompare(b.blob));
  for (let round = 0; round < count; round++) {
    for (const [set, stage] of ["r", "python"].flatMap((set) => STAGES.map((stage) => [set, stage]))) {
      const index = unused.findIndex((file) => file.set === set && [...file.truth.values()].includes(stage));
      if (index < 0) continue;
      const [file] = unused.splice(index, 1);
      const lines = [...file.truth];
      const places = lines.flatMap(([, labelled], place) => (labelled === stage ? [place] : []));
      const start = Math.max(Math.min(places[places.length >> 1] - SAMPLE_LINES / 2, lines.length - SAMPLE_LINES), 0);
      yield { ...file, set: "sample", truth: new Map(lines.slice(start, start + SAMPLE_LINES)) };
    }
  }
}

/**
 * Snippets that people labelled whole. Those with several stages, or with none of ours, are left out. Half of each set is
 * for tests. JupyLabel lists its cells notebook by notebook, so only its first rows are for training: the others are `apart`.
 */
export async function* publicFiles(folder) {
  const rows = (name) =>
    readFileSync(join(folder, name), "utf8")
      .trim()
      .split("\n")
      .map((row) => JSON.parse(row));
  const snippets = [
    ...rows("jupylabel-train.jsonl").map(({ code, labels }, row) => [
      "jupylabel",
      code,
      labels.map((tag) => JUPYLABEL[tag]),
      row >= TRAINING_ROWS,
    ]),
    ...rows("tidycode-consensus.jsonl").map(({ code, label }) => ["tidycode", code, [TIDYCODE[label]], true]),
  ];
  for (const [set, code, stages, apart] of snippets) {
    const [stage] = stages;
    if (!stage || stages.some((other) => other !== stage)) continue;
    const notebook = JSON.stringify({ cells: [{ cell_type: "code", source: code }] });
    const outline = await outlineOf(set === "tidycode" ? documentOf("a.R", code) : documentOf("a.ipynb", notebook));
    const lines = outline.pieces.flatMap((piece) => (piece.kind === "comment" ? [] : piece.lines));
    // By text, since both sets repeat themselves.
    const split = createHash("sha256").update(code.trim()).digest()[0] < 128 ? "test" : apart ? "validation" : "train";
    if (lines.length > 0)
      yield { set, split, apart, whole: true, outline, truth: new Map(lines.map((line) => [line, stage])) };
  }
}
