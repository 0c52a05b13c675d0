import type { Unit } from "../languages/language.js";
import { lineAt } from "../languages/source.js";
import type { Project } from "../program/project.js";
import type { Node } from "../program/tree.js";
import { allOf, allOfKind, argumentsIn, rootOf, runsAtOnce, variablesSetBy } from "../program/walk.js";
import { bodiesOf } from "./facts/quote.js";
import type { ChangedLines } from "./lines.js";
import type { Match } from "./match.js";

/** These say nothing of what a statement is for. */
const DULL =
  /^(c|list|print|cat|paste0?|try|tryCatch|invisible|suppress\w+|local|with|[lsvm]?apply|map\w*|walk|do\.call|len|range|enumerate|zip|str|open|display)$/;

function nameIn(statement: Node): string | undefined {
  const nodes = allOf(statement, runsAtOnce);
  for (const node of nodes) {
    const name = node.kind === "assignment" && (rootOf(node.target) ?? variablesSetBy(node.target)[0])?.name;
    if (name) return name;
  }
  const calls = allOf(statement).flatMap((node) => (node.kind === "call" && node.style !== "brackets" ? node : []));
  const callees = new Set(calls.map(({ callee }) => callee));
  const variable = nodes.find((node) => node.kind === "variable" && !callees.has(node));
  const call =
    calls.find(({ entry, name }) => entry?.does && !DULL.test(name)) ??
    calls.find(({ name }) => name && !DULL.test(name));
  return call?.name ?? (variable?.kind === "variable" ? variable.name : undefined);
}

/** A block goes by what changed in it, where its own name is that of another statement or says nothing. */
export function titleOf({ unit, after, status }: Match, tree: Node | undefined, lines: ChangedLines): string {
  if (unit.form !== "statements" || unit.isNamed || unit.whole || tree?.kind !== "block") return unit.name;
  const changed = new Set(after ? lines.head : lines.base);
  const isEdited = ({ start, end }: Node): boolean => {
    const [first, last] = [lineAt(unit.file.source, start), lineAt(unit.file.source, end)];
    return [...changed].some((line) => first <= line && line <= last);
  };
  const innermost = (statement: Node): Node[] => {
    const inner = bodiesOf(statement).flatMap(({ statements }) => statements.filter(isEdited));
    return inner.length > 0 ? inner.flatMap(innermost) : [statement];
  };
  const edited = status === "modified" ? tree.statements.filter(isEdited).flatMap(innermost) : [];
  const names = edited.flatMap((statement) => nameIn(statement) ?? []);
  if (names.length > 0 && !names.some((name) => unit.name.split(/[.:]/).includes(name) || name === unit.name))
    return names[0] ?? unit.name;
  const [first] = tree.statements;
  const steps = allOfKind(first, "call").filter(({ name }) => name === unit.name);
  // A verb says less than the table that it works on.
  const table = first?.kind === "call" && steps.some(({ entry }) => entry?.table) && rootOf(first)?.name;
  return table || (DULL.test(unit.name) && tree.statements.map(nameIn).find(Boolean)) || unit.name;
}

/** It is a block of a script, or it works on tables, models or plots. Other code has no stage worth naming. */
export function isAnalysis({ form, file, chunk }: Unit, tree: Node | undefined, project: Project): boolean {
  if (chunk.form === "parameters") return false;
  if (form === "statements" && !file.language.program.isInPackage(file.path, project)) return true;
  return allOf(tree).some(
    (node) =>
      node.kind === "call" &&
      !node.isDoubtful &&
      (/^(filter|join|grouping|split|model|test|plot|figure)$/.test(node.entry?.does ?? "") ||
        /^(read|add|only|summarise|count)$/.test(node.entry?.table ?? "") ||
        argumentsIn(node, "rows").length > 0),
  );
}
