import { placeOf } from "../changes/scene.js";
import type { ParsedFile } from "../languages/language.js";
import { type StoredOutput, storedOutputs } from "../languages/notebooks/outputs.js";
import { oneLine } from "../languages/source.js";
import { namesOf } from "../program/program.js";
import { NO_PROJECT } from "../program/project.js";
import { allOfKind, argumentsIn, variablesSetBy } from "../program/walk.js";
import { jaccard } from "../sets.js";
import { shorten } from "../text.js";
import { compareFigures } from "./compare/figures.js";
import { compareLines } from "./compare/lines.js";
import { paired } from "./compare/pairs.js";
import type { Rules } from "./compare/rules.js";
import { compareTables } from "./compare/tables.js";
import { pickedIn } from "./picks.js";
import { type Difference, isOfSize, type ResultItem } from "./result.js";
import { cellOf, type Table, tableOf } from "./tables/table.js";
import { vocabularyOf } from "./vocabulary.js";

// The outputs that a notebook was saved with, cell by cell.

interface Cell {
  file: ParsedFile;
  chunk: ParsedFile["chunks"][number];
  code: string;
  words: Set<string>;
  outputs: StoredOutput[];
  /** It may show single rows. No run says how many rows a subset has, so any is taken to be small. */
  isFew: boolean;
}

function cellsOf(files: ParsedFile[], content: Buffer): Cell[] {
  const outputs = storedOutputs(new TextDecoder().decode(content));
  return files.flatMap((file) => {
    const picked = new Set<string>();
    return file.chunks.map((chunk): Cell => {
      let isFew = false;
      for (const statement of chunk.statements.map((one) => namesOf(file, NO_PROJECT).lower(one))) {
        const picks =
          pickedIn(statement).length > 0 || allOfKind(statement, "variable").some(({ name }) => picked.has(name));
        if (statement.kind !== "assignment")
          isFew ||=
            picks || allOfKind(statement, "call").some((call) => argumentsIn(call, "rows", "byRows").length > 0);
        else if (picks) for (const { name } of variablesSetBy(statement.target)) picked.add(name);
      }
      const { names, strings } = vocabularyOf(chunk.statements);
      const code = chunk.statements.map(({ shape }) => shape).join();
      return {
        file,
        chunk,
        code,
        words: new Set([...names, ...strings]),
        outputs: outputs.get(chunk.cell ?? 0) ?? [],
        isFew,
      };
    });
  });
}

const tableIn = ({ names, rows }: Extract<StoredOutput, { type: "table" }>): Table =>
  tableOf(
    names,
    rows.map((row) => row.map((cell) => cellOf(cell))),
  );

async function differencesOf(before: Cell, after: Cell, rules: Rules): Promise<Difference[]> {
  const isFew = before.isFew || after.isFew;
  const of = <Type extends StoredOutput["type"]>(type: Type): (StoredOutput & { type: Type })[][] =>
    [before, after].map(({ outputs }) =>
      outputs.filter((one): one is StoredOutput & { type: Type } => one.type === type),
    );
  const found: Difference[] = [];
  const [oldTables = [], newTables = []] = of("table");
  for (const [at, table] of newTables.slice(0, oldTables.length).entries()) {
    const difference = await compareTables(tableIn(oldTables[at] ?? table), tableIn(table), rules, isFew);
    const statistics = difference.values.filter((value) => !isOfSize(value));
    // What is shown of a long table is its first and last rows, and its size is not the table's.
    const isScore = table.rows.length === 1 && statistics.length > 0;
    const isPreview = statistics.length === 0 && rules.show !== "values";
    const notes = isPreview ? [{ type: "withheld" } as const] : isScore ? [] : difference.notes;
    found.push({ status: difference.status, kind: isScore ? "metric" : "table", values: statistics, notes });
  }
  const [oldFigures = [], newFigures = []] = of("figure");
  for (const [at, { name, content }] of newFigures.slice(0, oldFigures.length).entries())
    found.push({ ...(await compareFigures(name, oldFigures[at]?.content, content, rules)), kind: "figure" });
  const [old, current] = of("text").map((outputs, at) => ({
    text: outputs.map(({ text }) => text).join("\n"),
    labels: [...vocabularyOf((at ? after : before).chunk.statements).labels],
    isFew,
  }));
  if (old?.text && current?.text)
    found.push({ ...compareLines(old, current, rules, before.code !== after.code), kind: "printed" });
  return found;
}

function nameOf({ file, chunk }: Cell): string {
  const last = chunk.statements.at(-1);
  return last ? shorten(oneLine(file.source, last), 50) : `cell ${chunk.cell}`;
}

/** A cell that has outputs on one side only was not run there, and says nothing. */
export async function storedResults(
  files: [ParsedFile[], ParsedFile[]],
  contents: [Buffer, Buffer],
  rules: Rules,
): Promise<ResultItem[]> {
  const [olds, news] = [cellsOf(files[0], contents[0]), cellsOf(files[1], contents[1])];
  const pairs = paired<Cell>(
    olds.filter(({ outputs }) => outputs.length > 0),
    news.filter(({ outputs }) => outputs.length > 0),
    [
      { key: ({ code }) => code },
      { key: ({ chunk }) => chunk.statements.at(-1)?.shape, isUnique: true },
      { isSame: (a, b) => jaccard(a.words, b.words) >= 0.75 },
      {
        isSame: (a, b) =>
          jaccard(a.words, b.words) >= 0.5 ||
          (olds.length === news.length && a.chunk.cell === b.chunk.cell && jaccard(a.words, b.words) > 0.2),
      },
    ],
  );
  const items: ResultItem[] = [];
  for (const { before, after } of pairs) {
    if (!before || !after || JSON.stringify(before.outputs) === JSON.stringify(after.outputs)) continue;
    const { path, line, cell } = placeOf({
      file: after.file,
      node: after.chunk.statements.at(-1) ?? { start: 0, end: 0 },
    });
    for (const { kind = "printed", ...difference } of await differencesOf(before, after, rules))
      if (difference.status !== "same")
        items.push({ kind, name: nameOf(after), path, line, cell, source: "committed", causes: [], ...difference });
  }
  return items;
}
