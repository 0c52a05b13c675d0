import type { ParsedFile } from "../../../languages/language.js";
import { shaper } from "../../../program/shapes.js";
import type { Call, Lambda, Node } from "../../../program/tree.js";
import { allOf, allOfKind, partsOf, rootOf, runsAtOnce, subjectOf } from "../../../program/walk.js";
import { type Work, workReader } from "./parts.js";

// What one version of a function or a script does to each of its tables, step by step.

/** A value through all its updates, such as `d` in `d <- f(d); d <- g(d)`. */
export interface Table {
  /** A table of the other version that has one of these is the same. */
  names: Set<string>;
  /** What it was made from. */
  parent: Table | undefined;
}

/** A call, or a statement that sets a column or checks something. */
export interface Step {
  node: Node;
  file: ParsedFile;
  /** Without the steps before it. */
  shape: string;
  table: Table;
  /** The variable that its chain starts with. */
  source: string | undefined;
  /** The shape of the branches and loops around it. */
  guard: string;
  work: Work | undefined;
  /** It stands in a function that this code calls. */
  isInHelper: boolean;
}

export interface Code {
  file: ParsedFile;
  statements: Node[];
  /** The repository's function of this name, if it is at hand. */
  helperOf(name: string): { file: ParsedFile; tree: Lambda } | undefined;
}

const RESULT = "(result)";

export const areSame = (a: Table, b: Table): boolean => [...a.names].some((name) => b.names.has(name));

/** A table, and those that it was made from. */
export function originsOf(table: Table | undefined): Table[] {
  return table ? [table, ...originsOf(table.parent)] : [];
}

/** What a call works on: its subject, or else its first argument. */
const inputOf = (call: Call): Node | undefined => (subjectOf(call) ?? call.arguments[0])?.value;

/** In the order in which they run. A variable that `isPassing` is one that the other version does without. */
export function stepsIn({ file, statements, helperOf }: Code, isPassing: (name: string) => boolean): Step[] {
  const { shapeOf, stepShapeOf } = shaper();
  const steps: Step[] = [];
  const tables = new Map<string, Table>();
  const uses = new Map<string, number>();
  const taken = new Set<Table>();
  /** The variables that nothing has read since they were assigned, with the guard of that assignment. */
  const unread = new Map<string, string>();
  const checks: Table = { names: new Set(["(checks)"]), parent: undefined };

  function fresh(name: string, parent?: Table): Table {
    uses.set(name, (uses.get(name) ?? 0) + 1);
    const table = { names: new Set([`${name} ${uses.get(name)}`]), parent };
    tables.set(name, table);
    return table;
  }

  const tableOf = (name: string | undefined): Table | undefined =>
    name === undefined ? undefined : (tables.get(name) ?? fresh(name));

  /** The table that goes by `name` once it is given a value that starts from the variable `from`. */
  function assigned(name: string, from: string | undefined, guard: string): Table {
    const [parent, current] = [tableOf(from), tables.get(name)];
    const isUpdate = current && originsOf(parent).includes(current);
    // A value that is overwritten unread comes to nothing, and the new one takes its place.
    if (current && !isUpdate && unread.get(name) === guard) {
      current.names.clear();
      uses.set(name, (uses.get(name) ?? 1) - 1);
    }
    unread.set(name, guard);
    const table = isUpdate ? current : fresh(name, parent);
    if (isPassing(name)) table.names.add(`from ${from}`);
    // A variable that only carries a value on is the first table that is made of it.
    if (parent && from && (isPassing(from) || name === RESULT) && !taken.has(parent)) {
      taken.add(parent);
      for (const one of table.names) parent.names.add(one);
    }
    return table;
  }

  function note(node: Node, table: Table, source: string | undefined, guard: string, helper?: ParsedFile): void {
    const home = helper ?? file;
    const work = workReader(source, home.source.text)(node);
    if (!work && (helper || node.kind !== "call")) return;
    const shape = node.kind === "call" ? stepShapeOf(node, subjectOf(node)) : shapeOf(node);
    const own = work?.job === "checks" ? checks : table;
    steps.push({ node, file: home, shape, table: own, source, guard, work, isInHelper: helper !== undefined });
  }

  /** What a function of the repository does to its first argument. */
  function visitHelper(call: Call, table: Table, guard: string): void {
    const helper = !call.entry && call.style === "function" ? helperOf(call.name) : undefined;
    const name = helper?.tree.parameters[0]?.name;
    for (const statement of helper?.tree.body.statements ?? []) {
      const inner = allOfKind(statement, "block").length > 0 ? `${guard} inner` : guard;
      for (const node of allOf(statement))
        if (name && rootOf(node.kind === "assignment" ? node.target : node)?.name === name)
          note(node, table, name, inner, helper?.file);
    }
  }

  /** `table` is where the value goes. One that goes into other code is a table of its own. */
  function visitValue(node: Node | undefined, table: Table | undefined, guard: string): void {
    if (!node || node.kind === "function" || node.kind === "class") return;
    if (node.kind === "block") {
      visitAll(node.statements, `${guard} inner`);
    } else if (node.kind === "call") {
      const from = rootOf(node)?.name;
      const own = table ?? { names: new Set([`aside ${from}`]), parent: tableOf(from) };
      for (const { value } of node.arguments) visitValue(value, value === inputOf(node) ? own : undefined, guard);
      visitHelper(node, own, guard);
      note(node, own, from, guard);
    } else {
      for (const part of partsOf(node)) visitValue(part, node.kind === "member" ? table : undefined, guard);
    }
  }

  function visit(node: Node, guard: string): void {
    const read = node.kind === "assignment" && node.target.kind === "variable" ? node.value : node;
    for (const { name } of allOfKind(read, "variable")) unread.delete(name);
    if (node.kind === "assignment" && node.target.kind === "variable") {
      visitValue(node.value, assigned(node.target.name, rootOf(node.value)?.name, guard), guard);
    } else if (node.kind === "assignment") {
      const name = rootOf(node.target)?.name;
      visitValue(node.value, undefined, guard);
      note(node, tableOf(name) ?? checks, name, guard);
    } else if (node.kind === "exit" && node.how === "return" && guard === "" && node.value?.kind !== "branch") {
      visitValue(node.value, assigned(RESULT, rootOf(node.value)?.name, guard), guard);
    } else if (node.kind === "exit" && node.value?.kind === "branch") {
      visit(node.value, guard);
    } else if (node.kind === "branch") {
      const inner = node.isMain ? guard : `${guard} if ${shapeOf(node.condition)}`;
      visitValue(node.condition, undefined, guard);
      note(node, checks, undefined, guard);
      visitAll(node.body.statements, inner);
      visitAll(node.otherwise?.statements ?? [], `${inner} else`);
    } else if (node.kind === "loop") {
      visitAll(node.body.statements, `${guard} for ${shapeOf(node.head)}`);
    } else if (node.kind === "compound") {
      visitAll(node.body.statements, node.runs === "always" ? guard : `${guard} ${node.label}`);
      for (const clause of node.clauses) visit(clause, `${guard} ${node.label}`);
    } else {
      const isInPlace = allOfKind(node, "call", runsAtOnce).some(
        (call) => call.entry?.effect === "mutates" || call.arguments.some(({ keyword }) => keyword === "inplace"),
      );
      if (node.kind === "other") note(node, checks, undefined, guard);
      visitValue(node, isInPlace ? tableOf(rootOf(node)?.name) : undefined, guard);
    }
  }

  function visitAll(nodes: Node[], guard: string): void {
    for (const node of nodes) visit(node, guard);
  }

  visitAll(statements, "");
  return steps;
}
