import type { Unit } from "../languages/language.js";
import { nodesOf, type Syntax } from "../languages/syntax.js";
import type { Role } from "../program/catalogue/traits.js";
import { type Flow, flowOfCode } from "../program/flow/index.js";
import { treeOf } from "../program/program.js";
import { NO_PROJECT } from "../program/project.js";
import type { Call, Node } from "../program/tree.js";
import { allOfKind, argumentsIn, holds, rootOf } from "../program/walk.js";

// Which tables a piece of code takes from outside itself, and which columns they must have.

type Code = Pick<Unit, "file" | "syntax">;

export interface NeededColumn {
  name: string;
  /** Where the code names it. */
  node: Syntax;
  /** The variable that holds the table, if the code says. */
  table?: string;
  role?: "group" | "join";
}

const KEYS: Partial<Record<Role, NeededColumn["role"]>> = { groups: "group", keys: "join" };
/** Vectors and arrays have these too. */
const AMBIGUOUS = /^(itself|same|values|first|read|make)$/;

function flowIn(code: Code): Flow & { tree: Node } {
  const tree = treeOf(code, NO_PROJECT);
  return { ...flowOfCode([tree], code.file, NO_PROJECT, { inspects: () => true }), tree };
}

function takesTable(call: Call): boolean {
  const { entry, style, isDoubtful } = call;
  const isTwoWay = call.name.startsWith("loc") || (call.arguments.length > 2 && entry?.table !== undefined);
  if (style === "brackets") return isTwoWay || (!isDoubtful && argumentsIn(call, "rows").length > 0);
  const namesColumns = argumentsIn(call, "rows", "order", "groups", "columns", "new", "masked", "inside").length > 0;
  const isVerb = entry?.table !== undefined && !AMBIGUOUS.test(entry.table);
  return namesColumns || (isVerb && (entry.does !== undefined || entry.table !== "rows"));
}

/** The variables that the code uses as tables. */
export function tablesIn(code: Code): string[] {
  return tablesOf(flowIn(code));
}

function tablesOf({ tree, columns }: ReturnType<typeof flowIn>): string[] {
  const calls = allOfKind(tree, "call").filter(takesTable);
  const taken = calls.flatMap((call) => argumentsIn(call, "data", "table").map(({ value }) => rootOf(value)?.name));
  const picked = columns.map(({ isBare, input }) => (isBare ? undefined : input));
  return [...new Set([...taken, ...picked].flatMap((name) => (name && !name.startsWith(".") ? name : [])))];
}

/** `variables` are the names that are known not to be columns. */
export function columnsNeededBy(code: Code, variables: ReadonlySet<string>): NeededColumn[] {
  const flow = flowIn(code);
  const tables = tablesOf(flow);
  const nodes = nodesOf(code.syntax);
  const { isLazy } = code.file.language.program;
  const ofResults = allOfKind(flow.tree, "member").filter(
    ({ object }) => object.kind === "call" && /^(model|test)$/.test(object.entry?.does ?? ""),
  );
  // A bare name is a variable in R where one has it, and in Python an attribute of anything but a table.
  const needed = flow.columns.filter(
    ({ name, node, isKnown, loss, isBare, input = "" }) =>
      !isKnown &&
      !loss &&
      !ofResults.some((part) => part === node) &&
      (!isBare || (isLazy ? !variables.has(name) && name !== "pi" : tables.includes(input))),
  );
  return needed.map(({ name, node, input, role }) => ({
    name,
    node: nodes.findLast((one) => holds(one, node)) ?? code.syntax,
    table: input,
    role: role && KEYS[role],
  }));
}
