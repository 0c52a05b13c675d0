import type { Job } from "../program/catalogue/traits.js";
import { type Flow, flowOfCode } from "../program/flow/index.js";
import { treeOf } from "../program/program.js";
import { NO_PROJECT } from "../program/project.js";
import type { Node } from "../program/tree.js";
import { allOfKind, valueIn } from "../program/walk.js";
import { dedented, expressionAt, type Line, namesIn } from "./examples.js";
import type { ParsedFile } from "./language.js";
import { nodesOf, type Syntax } from "./syntax.js";

const isDefinition = (node: Node): boolean =>
  node.kind === "assignment" && /^(function|class)$/.test(node.value?.kind ?? "");

function flowAt(syntax: Syntax, file: ParsedFile): Flow & { tree: Node } {
  const tree = treeOf({ file, syntax }, NO_PROJECT);
  return { ...flowOfCode([tree], file, NO_PROJECT), tree };
}

/** The calls in a statement that read, write, plot, fit or test as it runs. */
export function deedsOf(statement: Syntax, file: ParsedFile): { job: Job; call: Syntax }[] {
  const calls = allOfKind(treeOf({ file, syntax: statement }, NO_PROJECT), "call", (node) => !isDefinition(node));
  return calls.flatMap((call) => {
    const job = call.entry?.does;
    // `cat()` writes only if it is given a file.
    const isDeed =
      job &&
      /^(read|write|figure|plot|model|test)$/.test(job) &&
      (job !== "write" || call.entry?.effect !== "prints" || valueIn(call, "path"));
    return isDeed ? { job, call: call.written } : [];
  });
}

/** The paths of the files that a statement runs, as it spells them. */
export function pathsRunBy(statement: Syntax, file: ParsedFile): string[] {
  const mayRun = nodesOf(statement).some(({ type, value }) => type === "name" && /source/i.test(value));
  return mayRun ? flowAt(statement, file).runs.map(({ text }) => text) : [];
}

/** The names that code takes from outside itself. It errs towards too many. */
export function freeNamesIn(root: Syntax): string[] {
  const own = new Set(nodesOf(root).flatMap((node) => (node.type === "parameter" ? [node.value] : [])));
  return namesIn(root).filter((name) => !own.has(name));
}

export function lineOf(node: Syntax, file: ParsedFile): Line {
  const { tree, definitions, updates } = flowAt(node, file);
  const [set = [], changed = []] = [definitions, updates].map((all) => [
    ...new Set(all.flatMap(({ name, scope }) => (scope === "" ? name : []))),
  ]);
  const isPlain = (tree.kind === "assignment" || tree.kind === "imports") && changed.length === 0;
  const assignsName = node.type === "assign" && /^(=|<-)$/.test(node.value) && node.children[0]?.type === "name";
  return {
    text: dedented(file, node),
    reads: freeNamesIn((assignsName && node.children.at(-1)) || node),
    binds: isPlain ? set : [],
    updates: isPlain ? [] : [...new Set([...set, ...changed])],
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
