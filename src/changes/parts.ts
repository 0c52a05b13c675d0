import { blockOf } from "../languages/blocks.js";
import { oncePerFile } from "../languages/files.js";
import type { Unit } from "../languages/language.js";
import { linesOf } from "../languages/source.js";
import { type Syntax, withChildren } from "../languages/syntax.js";
import { assignIds } from "../languages/units.js";
import { without } from "../sets.js";

function cutOut(node: Syntax, parts: Set<Syntax>): Syntax | undefined {
  if (parts.has(node)) return undefined;
  const children = node.children.flatMap((child) => cutOut(child, parts) ?? []);
  return node.type === "argument" && children.length < node.children.length ? undefined : withChildren(node, children);
}

/** The units that a review tells: a plan or a server is cut into its parts, and what is left of it keeps its id. */
export const reviewedUnits = oncePerFile((file): Unit[] => {
  const units = file.units.flatMap((whole): Unit[] => {
    const found = file.language.partsIn(whole);
    const rest = found.length > 0 && cutOut(whole.syntax, new Set(found.map(({ syntax }) => syntax)));
    if (!rest) return [whole];
    const parts = found.map(({ name, syntax }) => ({
      ...blockOf(file, whole.chunk, [syntax]),
      name,
      isNamed: true,
      whole,
    }));
    const taken = found.flatMap(({ syntax }) => linesOf(file.source, syntax));
    const lines = without(whole.lines, taken);
    return rest.children.length > 0
      ? [{ ...whole, syntax: rest, lines: lines.length > 0 ? lines : [whole.startLine], whole }, ...parts]
      : parts;
  });
  assignIds(units.filter(({ isNamed }) => isNamed));
  return units;
});
