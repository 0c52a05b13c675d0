import type { Unit } from "../languages/language.js";
import { groupBy } from "../sets.js";
import { type Outline, outlineOfAll } from "./outline.js";
import type { Scene } from "./scene.js";

/** A file, a cell or a chunk that came or went with all that is in it. */
export interface Whole {
  scope: "file" | "cell" | "chunk";
  isAdded: boolean;
  /** Of its changes. */
  ids: string[];
  outline: Outline;
}

export function wholesIn({ changes, compared, base, head }: Scene): Whole[] {
  const trees = new Map([...compared].map(([{ unit }, { before, after }]) => [unit, after ?? before]));
  return [true, false].flatMap((isAdded) => {
    const own = changes.filter(({ status }) => status === (isAdded ? "added" : "removed"));
    const isWithFile = ({ file }: Unit): boolean => !(isAdded ? base : head).has(file.path);
    return [...groupBy(own, ({ unit }) => (isWithFile(unit) ? unit.file.path : unit.chunk)).values()].flatMap(
      (same) => {
        const units = same.map(({ unit }) => unit);
        const [first] = units as [Unit];
        const scope = isWithFile(first) ? "file" : first.chunk.form;
        const all = first.file.units.filter(({ chunk }) => scope === "file" || chunk === first.chunk);
        if (
          (scope !== "file" && scope !== "cell" && scope !== "chunk") ||
          (scope !== "file" && all.length > units.length)
        )
          return [];
        const outline = outlineOfAll(
          units.filter(({ chunk }) => chunk.form !== "inline"),
          (unit) => trees.get(unit),
        );
        return { scope, isAdded, ids: same.map(({ id }) => id), outline };
      },
    );
  });
}
