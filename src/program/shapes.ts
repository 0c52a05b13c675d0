import type { Argument, Call, Node, Operation } from "./tree.js";
import { allOfKind, isPure, namesChangedBy, partsOf } from "./walk.js";

/**
 * Gives two pieces of code the same text when they mean the same: through a pipe or not, with a prefix or an alias or
 * not, with arguments named or not, with defaults spelt out or not, and with a comparison either way round.
 */
export interface Shaper {
  shapeOf(node: Node | undefined): string;
  /** A step of a chain, without the steps before it. */
  stepShapeOf(call: Call, subject: Argument | undefined): string;
}

export interface Exactness {
  /** Whether a package that the file attaches supplies this pipe. */
  supplies(pipe: string): boolean;
}

const FLIPPED: Record<string, string> = { ">": "<", ">=": "<=" };
const NEGATED: Record<string, string> = { in: "not in", is: "is not" };

/** The conditions that a row must all meet. */
export function conditionsIn(values: (Node | undefined)[]): Node[] {
  return values.flatMap((value) =>
    value?.kind === "operation" && value.operator === "&" ? conditionsIn(value.operands) : (value ?? []),
  );
}

function labelOf(node: Node): string {
  switch (node.kind) {
    case "literal":
      return `${node.type} ${node.value}`;
    case "variable":
      return node.name;
    case "export":
      return `${node.module}.${node.name}`.replace(/\.$/, "");
    case "member":
      return node.operator + node.name;
    case "collection":
    case "comprehension":
      return node.kind === "collection" ? node.type : node.type + node.clauses.map((clause) => "over" in clause).join();
    case "parameter":
      return node.name + (node.annotation?.shape ?? "");
    case "function":
      return `${node.isAsync} ${node.annotation?.shape ?? ""}`;
    case "class":
      return String(node.decorators.length);
    case "assignment":
      return `${node.how} ${node.isOuter} ${node.annotation?.shape ?? ""}`;
    case "loop":
      return String(node.variable !== undefined);
    case "compound":
    case "other":
      return node.label;
    case "exit":
      return node.how;
    case "imports":
      return node.names.map(({ module, whole, member, local }) => [whole ?? module, member, local]).join(";");
    default:
      return "";
  }
}

/** Whether two nodes of one kind differ only in their parts. */
export function isSameFrame(a: Node, b: Node): boolean {
  return a.kind === b.kind && labelOf(a) === labelOf(b);
}

/** What is called, whatever it is called through. */
export function calleeOf({ style, entry, name }: Call): string | undefined {
  if (style !== "function") return `${style} ${name}`;
  return entry?.library ? `${entry.library}::${entry.name}` : undefined;
}

/** Whether it gives the same before and after the other has run. */
function isUnmovedBy(node: Node, other: Node): boolean {
  const isRead = (changed: string): boolean => allOfKind(node, "variable").some(({ name }) => name === changed);
  return isPure(node) && !namesChangedBy(other).some(isRead);
}

/** With `exact`, code that is only the same if a name means what it seems to gets another shape. */
export function shaper(exact?: Exactness): Shaper {
  const shapes = new WeakMap<Node, string>();
  // Concatenation shares the parts' strings, where `join` would copy them once for each level.
  const wrap = (label: string, parts: string[]): string =>
    `${parts.reduce((text, part) => text + part, `(${label.length}:${label}`)})`;

  function shapeOf(node: Node | undefined): string {
    if (!node) return "()";
    const shape = shapes.get(node) ?? compute(node);
    shapes.set(node, shape);
    return shape;
  }

  function compute(node: Node): string {
    if (node.kind === "call") return stepShapeOf(node, undefined);
    if (node.kind === "operation") return operationShape(node);
    if (exact && node.kind === "variable" && node.exposedAs) return wrap(`exposed ${node.exposedAs}`, []);
    if (node.kind === "argument")
      return wrap(`${node.formal?.takes === "one" ? node.formal.name : node.keyword} ${node.verbatim ?? ""}`, [
        shapeOf(node.value),
      ]);
    return wrap(`${node.kind} ${labelOf(node)}`, partsOf(node).map(shapeOf));
  }

  function operationShape({ operator, operands }: Operation): string {
    const [first, second, ...more] = operands;
    if (operator === "not" && first?.kind === "operation" && NEGATED[first.operator]) {
      return operationShape({ ...first, operator: NEGATED[first.operator] ?? "" });
    }
    const parts = operands.map(shapeOf);
    const compares = first && second && more.length === 0 && /^([<>]=?|[=!]=)$/.test(operator);
    const commutes = compares && (isUnmovedBy(first, second) || isUnmovedBy(second, first));
    if (commutes && FLIPPED[operator]) return wrap(FLIPPED[operator], parts.reverse());
    if (commutes && /^[=!]=$/.test(operator)) return wrap(operator, parts.sort());
    return second ? parts.reduce((left, right) => wrap(operator, [left, right])) : wrap(operator, parts);
  }

  function pipeMark({ pipe, arguments: given }: Call): string {
    if (!pipe) return "";
    const subject = given.find(({ isSubject }) => isSubject);
    const usesDot = given.some(
      (one) => one !== subject && one.role !== "formula" && allOfKind(one, "variable").some(({ name }) => name === "."),
    );
    // Through magrittr, a function that reads its argument's code sees a dot.
    const isPlain = subject?.evaluation === "plain" && subject.verbatim === undefined;
    return usesDot || (exact && !(isPlain && exact.supplies(pipe.name))) ? pipe.name : "";
  }

  function stepShapeOf(call: Call, subject: Argument | undefined): string {
    const given = call.arguments.filter((argument) => argument !== subject && !argument.isDefault);
    const formals = call.signature?.formals ?? [];
    const isNamed = ({ formal }: Argument): boolean => formal?.takes === "one";
    const isCondition = ({ role, keyword }: Argument): boolean =>
      call.entry?.isConjunction === true && role === "rows" && !keyword;
    const placeOf = ({ formal }: Argument): number => (formal ? formals.indexOf(formal) : -1);
    const named = given.filter(isNamed);
    // Python evaluates arguments as they stand, which matters once two of them have effects.
    const isOrdered =
      named.length > 1 && named.filter((argument) => argument.evaluation === "plain" && !isPure(argument)).length > 1;
    if (!isOrdered) named.sort((a, b) => placeOf(a) - placeOf(b));
    const conditions = conditionsIn(given.filter(isCondition).map(({ value }) => value)).map(shapeOf);
    const others = given.filter((argument) => !isNamed(argument) && !isCondition(argument));
    const isBare = call.callee?.kind === "variable" && call.entry;
    const doubt = exact && isBare && call.certainty !== "sure" ? "?" : "";
    const callee = calleeOf(call);
    return wrap(`call ${callee ?? ""}${doubt}${pipeMark(call)}`, [
      ...(callee ? [] : [shapeOf(call.callee)]),
      ...[...named, ...others].map(shapeOf),
      ...conditions.sort(),
    ]);
  }

  return { shapeOf, stepShapeOf };
}
