import type { Unit } from "../languages/language.js";
import { groupBy } from "../sets.js";
import type { Match } from "./match.js";
import { headingOf, type Outline, outlineOfAll } from "./outline.js";
import { preambleOf } from "./remarks.js";
import type { Scene } from "./scene.js";

/** A file, a cell, a chunk or a run of blocks that came or went with all that is in it. */
export interface Whole {
  scope: "file" | "cell" | "chunk" | "section";
  /** The comment over its first block, or at the top of its file. */
  heading?: string;
  isAdded: boolean;
  /** Of its changes. */
  ids: string[];
  outline: Outline;
}

/** Blocks that follow each other in one file. */
function runsIn(changes: Match[]): Match[][] {
  const runs: Match[][] = [];
  for (const change of changes.toSorted((a, b) => a.unit.startLine - b.unit.startLine)) {
    const { units } = change.unit.file;
    const last = runs.at(-1)?.at(-1)?.unit;
    if (last && units[units.indexOf(last) + 1] === change.unit) runs.at(-1)?.push(change);
    else runs.push([change]);
  }
  return runs;
}

function scopeOf([first, ...others]: Unit[]): Whole["scope"] | undefined {
  const form = first?.chunk.form;
  const own = first?.file.units.filter(({ chunk }) => chunk === first.chunk) ?? [];
  const isAll = own.length === others.length + 1 && others.every((unit) => own.includes(unit));
  if (isAll && (form === "cell" || form === "chunk")) return form;
  return others.length > 0 ? "section" : undefined;
}

export function wholesIn({ changes, compared, base, head }: Scene): Whole[] {
  const trees = new Map([...compared].map(([{ unit }, { before, after }]) => [unit, after ?? before]));
  return [true, false].flatMap((isAdded) => {
    const own = changes.filter(({ status }) => status === (isAdded ? "added" : "removed"));
    return [...groupBy(own, ({ unit }) => unit.file.path)].flatMap(([path, inFile]) => {
      const isWithFile = !(isAdded ? base : head).has(path);
      // A function that comes or goes in a script is news by itself.
      const blocks = inFile.filter(
        ({ unit }) =>
          /^(cell|chunk)$/.test(unit.chunk.form) ||
          (unit.form === "statements" && unit.chunk.form === "script" && !unit.isNamed),
      );
      return (isWithFile ? [inFile] : runsIn(blocks)).flatMap((same) => {
        const units = same.map(({ unit }) => unit);
        const scope = isWithFile ? "file" : scopeOf(units);
        if (!scope) return [];
        const outline = outlineOfAll(
          units.filter(({ chunk }) => chunk.form !== "inline"),
          (unit) => trees.get(unit),
        );
        const [first] = isAdded ? units : [];
        const heading = first && (isWithFile ? preambleOf(first.file) : headingOf(first));
        return { scope, heading, isAdded, ids: same.map(({ id }) => id), outline };
      });
    });
  });
}
