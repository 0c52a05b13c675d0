import type { Node } from "../../../program/tree.js";
import { holds, spanOf, stringOf, subjectOf } from "../../../program/walk.js";
import { groupBy } from "../../../sets.js";
import type { Placed } from "./version.js";

// A tree without the parts that are told already, so that comparing it shows only what else changed.

const placeOf = ({ kind, start, end }: Node): string => `${kind} ${start} ${end}`;

const isNode = (value: unknown): value is Node => typeof value === "object" && value !== null && "kind" in value;

/** A copy. The parts may be those of another lowering of the same code, so they are found by their places. */
export function pruned(tree: Node, told: Placed[], isPassing: (name: string) => boolean): Node {
  const bySteps = groupBy(told, ({ step }) => placeOf(step.node));
  const gone = new Set<Node>();
  const source = told.map(({ step }) => step.source).find((name) => name && !isPassing(name));

  /** Takes the told parts out of a run of conditions, a list or a query. */
  function thinned(node: Node, own: Placed[]): Node | undefined {
    if (own.some(({ part }) => holds(part.node, node))) return undefined;
    const inner = own.filter(({ part }) => holds(node, part.node));
    const each = <T extends Node>(nodes: T[]): T[] => nodes.flatMap((one) => (thinned(one, inner) as T) ?? []);
    if (inner.length === 0) return node;
    if (node.kind === "argument") {
      const value = node.value && thinned(node.value, inner);
      return value && { ...node, value };
    }
    if (node.kind === "collection") return { ...node, items: each(node.items) };
    if (node.kind === "call") return { ...node, arguments: each(node.arguments) };
    const isQuery = stringOf(node) !== undefined;
    if (node.kind !== "operation" && !isQuery) return node;
    const operands = each(
      node.kind === "operation" ? node.operands : (inner[0]?.step.work?.parts.map((part) => part.node) ?? []),
    );
    const operator = node.kind === "operation" ? node.operator : "&";
    return operands.length > 1 ? { kind: "operation", ...spanOf(node), operator, operands } : operands[0];
  }

  function withoutParts(node: Node, own: Placed[]): Node {
    const isEmptied = own.length === own[0]?.step.work?.parts.length;
    const subject = subjectOf(node);
    if (isEmptied) {
      // What is left keeps the step's place, so that a quote of it is still the code as written.
      const rest = { ...(subject?.value ?? node), ...spanOf(node) };
      // A variable that only carries the table from one step to the next stands for the table that they start from.
      if (rest.kind === "variable" && isPassing(rest.name)) rest.name = source ?? rest.name;
      if (rest.kind === "variable" || !subject) gone.add(rest);
      return rest;
    }
    if (node.kind === "call")
      return {
        ...node,
        arguments: node.arguments.flatMap((one) => (one === subject ? one : ((thinned(one, own) as typeof one) ?? []))),
      };
    if (node.kind === "branch") return { ...node, condition: thinned(node.condition, own) ?? node.condition };
    return node.kind === "other" ? { ...node, parts: node.parts.flatMap((one) => thinned(one, own) ?? []) } : node;
  }

  const isCarried = (name: string): boolean => told.some(({ step }) => step.source === name);
  const isIdle = (node: Node): boolean =>
    gone.has(node) ||
    (node.kind === "assignment" &&
      node.value?.kind === "variable" &&
      gone.has(node.value) &&
      node.target.kind === "variable" &&
      (node.target.name === node.value.name || (isPassing(node.target.name) && isCarried(node.target.name))));

  function copyOf(node: Node): Node {
    if (!told.some(({ step }) => holds(node, step.node))) return node;
    const fields = Object.entries(node).map(([field, value]) => [
      field,
      Array.isArray(value) && value.every(isNode) ? value.map(copyOf) : isNode(value) ? copyOf(value) : value,
    ]);
    const copy = Object.fromEntries(fields) as Node;
    if (copy.kind === "block") copy.statements = copy.statements.filter((statement) => !isIdle(statement));
    const own = bySteps.get(placeOf(node));
    return own ? withoutParts(copy, own) : copy;
  }

  return copyOf(tree);
}
