import { nodesOfFile } from "../../languages/files.js";
import type { Unit } from "../../languages/language.js";
import { calleeName } from "../../languages/syntax.js";
import { keysIn } from "../../program/flow/joins.js";
import { conditionsIn, shaper } from "../../program/shapes.js";
import type { Argument, Node } from "../../program/tree.js";
import { allOfKind, argumentsIn, isLiteralOf, itemsOf, stringOf } from "../../program/walk.js";
import { without } from "../../sets.js";
import { shorten } from "../../text.js";
import type { Edit } from "../diff/edit.js";
import type { Hazard } from "../facts/fact.js";
import { QUOTE_LENGTH, textOf, titleOf } from "../facts/quote.js";
import type { Match } from "../match.js";
import type { Finding, Scene } from "../scene.js";

// What a statistician looks for, where one statement shows it.

function missingComparisons(unit: Unit, tree: Node | undefined): (Hazard & { node: Node })[] {
  const { isLazy } = unit.file.language.program;
  const filters = allOfKind(tree, "call").flatMap((call) =>
    call.style === "brackets" && isLazy ? [] : conditionsIn(argumentsIn(call, "rows").map(({ value }) => value)),
  );
  return allOfKind(tree, "operation").flatMap((node) => {
    const isFilter = filters.includes(node);
    // Among rows, `None` is a missing value too.
    const isMissing = (operand: Node): boolean =>
      isLiteralOf(operand, "missing") || (isFilter && !isLazy && isLiteralOf(operand, "nothing"));
    if (!/^[=!]=$/.test(node.operator) || !node.operands.some(isMissing)) return [];
    const holds = isLazy ? "unknown" : node.operator === "==" ? "never" : "always";
    return { hazard: "comparesMissing", code: shorten(textOf(unit, node), QUOTE_LENGTH), isFilter, holds, node };
  });
}

/** For each variable whose reference level the code sets, that level. One that only lists levels is `implied`. */
function referencesIn(unit: Unit, tree: Node | undefined): Map<string, { level: string; isImplied: boolean }> {
  const found = new Map<string, { level: string; isImplied: boolean }>();
  const { shapeOf } = shaper();
  for (const call of allOfKind(tree, "call")) {
    const [given] = argumentsIn(call, "reference", "levels");
    const [first = given?.value] = itemsOf(given?.value) ?? [];
    const level = first?.kind === "argument" ? first.value : first;
    if (level?.kind === "literal")
      found.set(shapeOf(call.arguments[0]?.value), { level: textOf(unit, level), isImplied: given?.role === "levels" });
  }
  for (const text of allOfKind(tree, "literal").flatMap((node) => stringOf(node) ?? [])) {
    for (const [, name = "", level = ""] of text.matchAll(
      /C\(\s*(\w+)\s*,\s*Treatment\(\s*(?:reference\s*=\s*)?([^()]+)\)/g,
    ))
      found.set(name, { level: level.trim(), isImplied: false });
  }
  return found;
}

function fitsModel({ file }: Unit): boolean {
  const names = file.language.program.catalogue.namesThat("model");
  return nodesOfFile(file).some((node) => names.has(calleeName(node) ?? ""));
}

function slotHazards(edits: Edit[]): Hazard[] {
  return edits.flatMap((edit): Hazard[] => {
    if (edit.type !== "slot") return [];
    if (edit.role === "sides") return [{ hazard: "sides", callee: titleOf(edit.calls[1]) }];
    if (edit.role !== "keys") return slotHazards(edit.inner);
    const namesIn = (given: Argument[]): string[] | undefined => {
      const keys = given.map(keysIn);
      return keys.includes(undefined) ? undefined : keys.flat().flatMap((key) => key?.left ?? []);
    };
    const [olds, news] = [namesIn(edit.before), namesIn(edit.after)];
    const lost = olds && news && news.length > 0 && without(news, olds).length === 0 ? without(olds, news) : [];
    return lost.length > 0 ? [{ hazard: "lostKey", keys: lost }] : [];
  });
}

export function statisticalHazards(change: Match, edits: Edit[], scene: Scene): Finding[] {
  const { before, after, unit } = change;
  const trees = scene.compared.get(change);
  if (trees?.likeness !== "different") return [];
  const { shapeOf } = shaper();
  const fresh = after ? missingComparisons(after, trees.after) : [];
  const old =
    fresh.length > 0
      ? scene.changes.flatMap((other) =>
          other.before ? missingComparisons(other.before, scene.compared.get(other)?.before) : [],
        )
      : [];
  const known = new Set(old.map(({ node }) => shapeOf(node)));
  const comparisons = fresh.flatMap(({ node, ...hazard }) => (known.has(shapeOf(node)) ? [] : hazard));

  const [olds, news] = [referencesIn(before ?? unit, trees.before), referencesIn(after ?? unit, trees.after)];
  const isOldFile = scene.pairs.some(
    (pair) => pair.before && pair.after && (pair.after === unit.file || pair.before === unit.file),
  );
  const references = [...new Set([...olds.keys(), ...news.keys()])].flatMap((key): Hazard[] => {
    const [was, is] = [olds.get(key), news.get(key)];
    // Levels are mostly listed to order a plot, and a new function changes no model yet.
    const isNews =
      was && is
        ? was.level.replaceAll("'", '"') !== is.level.replaceAll("'", '"')
        : !(was ?? is)?.isImplied &&
          isOldFile &&
          (unit.form === "statements" || (before && after)) &&
          olds.size !== news.size;
    return isNews && (!(was ?? is)?.isImplied || fitsModel(unit)) && (was && is ? true : fitsModel(unit))
      ? [{ hazard: "reference", before: was?.level ?? null, after: is?.level ?? null }]
      : [];
  });
  return [...comparisons, ...slotHazards(edits), ...references].map(
    (hazard): Finding => [change, { type: "hazard", ...(hazard as Hazard) }],
  );
}
