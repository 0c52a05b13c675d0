import { dedented, expressionAt, type Line, namesIn } from "./examples.js";
import { flatten, isAmbient, type Step } from "./flow.js";
import type { ParsedFile } from "./language.js";
import { nodesOf, type Syntax } from "./syntax.js";

/** The steps of one statement, with those of its bodies. */
export function stepsOf(statement: Syntax, file: ParsedFile): Step[] {
  const chunk = { language: file.language, form: "script", startLine: 1, endLine: 1, runs: true } as const;
  return flatten(file.language.flow.stepsIn(file, { ...chunk, statements: [statement] }));
}

/** The names that code takes from outside itself. It errs towards too many. */
export function freeNamesIn(root: Syntax): string[] {
  const own = new Set(nodesOf(root).flatMap((node) => (node.type === "parameter" ? [node.value] : [])));
  return namesIn(root).filter((name) => !own.has(name));
}

export function lineOf(node: Syntax, file: ParsedFile): Line {
  const steps = stepsOf(node, file);
  const [first] = steps;
  const isPlain = steps.length === 1 && first?.updates.length === 0;
  const named = (names: string[]): string[] => names.filter((name) => name && !isAmbient(name));
  const assignsName = node.type === "assign" && /^(=|<-)$/.test(node.value) && node.children[0]?.type === "name";
  return {
    text: dedented(file, node),
    reads: freeNamesIn((assignsName && node.children.at(-1)) || node),
    binds: named(isPlain ? first.binds : []),
    updates: named(isPlain ? [] : steps.flatMap((step) => [...step.binds, ...step.updates])),
    origin: { node, file },
  };
}

/** A line that gives a name the value of this expression. */
export function binding(name: string, value: Syntax, file: ParsedFile): Line {
  const text = file.language.examples.values.assignment(name, expressionAt(file, value));
  return { text, reads: freeNamesIn(value), binds: [name], updates: [] };
}

/** The items of a sequence that is written out, here or where an earlier line names it. */
export function itemsAt(
  sequence: Syntax,
  file: ParsedFile,
  earlier: Line[],
): { items: Syntax[]; file: ParsedFile } | undefined {
  const origin =
    sequence.type === "name" ? earlier.findLast((line) => line.binds.includes(sequence.value))?.origin : undefined;
  const value = origin?.node.type === "assign" ? origin.node.children.at(-1) : undefined;
  const items = file.language.examples.values.itemsOf(value ?? sequence);
  return items && { items, file: (value && origin?.file) || file };
}
