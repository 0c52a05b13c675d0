import type { Unit } from "../../languages/language.js";
import { shaper } from "../../program/shapes.js";
import type { Node } from "../../program/tree.js";
import { allOfKind } from "../../program/walk.js";
import { without } from "../../sets.js";
import type { Edit, Pair } from "../diff/edit.js";
import type { Fact } from "./fact.js";
import { calledIn } from "./usage.js";

/** A function that the same request adds. */
export interface Helper {
  unit: Unit;
  tree: Node;
}

/** The new functions that a unit now calls, and its edits without the statements that only went into them. */
export function delegationOf(
  unit: Unit,
  trees: Pair,
  edits: Edit[],
  helpers: Helper[],
): { facts: Fact[]; rest: Edit[] } {
  const { language } = unit.file;
  const gained = helpers.length > 0 ? without(calledIn(trees[1]), calledIn(trees[0])) : [];
  const called = helpers.filter(
    ({ unit: helper }) =>
      helper.file.language === language &&
      gained.includes(language.calledAs(helper)) &&
      language.sees(unit.file, helper),
  );
  if (called.length === 0) return { facts: [], rest: edits };
  const { shapeOf } = shaper();
  const theirs = new Set(
    called.flatMap(({ tree }) => allOfKind(tree, "block")).flatMap(({ statements }) => statements.map(shapeOf)),
  );
  const rest = edits.filter(
    (edit) => !(edit.type === "node" && edit.before && !edit.after && theirs.has(shapeOf(edit.before))),
  );
  const names = [...new Set(called.map((helper) => helper.unit.name))];
  return { facts: [{ type: "delegates", names, moved: edits.length - rest.length }], rest };
}
