import { UNKNOWN } from "../paths.js";
import type { Comprehension, Member, Node, Operation } from "../tree.js";
import { allOfKind, partsOf } from "../walk.js";
import { assign } from "./assignments.js";
import { evaluateCall } from "./calls.js";
import { cellOf, cellOfAll, feed } from "./cells.js";
import { useColumn, useTerms } from "./columns.js";
import { atSite, type Context } from "./context.js";
import { frameIn } from "./frames.js";
import { closureOf } from "./functions.js";
import { readExport } from "./modules.js";
import { execute } from "./statements.js";
import { tableOf, type Value } from "./values.js";
import { readMasked, readVariable, whole } from "./variables.js";

const LONGEST_TEXT = 300;
const MOST_ITEMS = 50;
const SHORT_CIRCUITS = /^(&&|\|\||%\|\|%|and|or)$/;

/** A value of which nothing is known but what it depends on. */
export function madeOf(values: Value[], context: Context): Value {
  return { cell: cellOfAll([context.own, ...values.map((value) => whole(value, context))]) };
}

export function joinedText(values: Value[], separator: string): Pick<Value, "text" | "isVague"> {
  const text = values.map((value) => value.text ?? UNKNOWN).join(separator);
  return text.length > LONGEST_TEXT ? {} : { text, isVague: values.some(({ isVague }) => isVague ?? true) };
}

export function listOf(items: Value[], context: Context): Value {
  return { ...madeOf(items, context), items: items.length <= MOST_ITEMS ? items : undefined };
}

/** One of the things in a value, or an attribute of it. */
export function partOf({ canvas, stream }: Value, { cell }: Value): Value {
  return { cell, canvas, stream };
}

export function evaluate(node: Node, context: Context): Value {
  switch (node.kind) {
    case "literal":
      return {
        cell: context.own,
        identity: cellOf(),
        ...(/^(string|number)$/.test(node.type) && { text: node.value, isVague: false }),
      };
    case "variable":
      return context.isMasked ? readMasked(node, context) : readVariable(node, context);
    case "export":
      return readExport(node, context);
    case "member":
      return evaluateMember(node, context);
    case "call":
      return evaluateCall(node, context);
    case "operation":
      return evaluateOperation(node, context);
    case "function":
      return closureOf(node, "", context);
    case "comprehension":
      return evaluateComprehension(node, context);
    case "template":
    case "collection":
    case "pair":
    case "other":
    case "argument":
    case "parameter": {
      const inner = context.needs ? { ...context, needs: undefined } : context;
      const parts = partsOf(node).map((part) => evaluate(part, inner));
      if (node.kind === "template") return { ...madeOf(parts, context), ...joinedText(parts, "") };
      const isSlot = node.kind === "other" && node.label === "" && parts.length === 1;
      return (
        (isSlot && parts[0]) ||
        (node.kind === "collection" || node.kind === "pair" ? listOf(parts, context) : madeOf(parts, context))
      );
    }
    default:
      return execute(node, context);
  }
}

/** What stands before `$` or brackets is a variable, even among columns, and it cannot be a function. */
export function evaluateObject(node: Node, context: Context): Value {
  const isPlain =
    node.kind === "variable" &&
    !node.name.startsWith(".") &&
    !(context.mask && tableOf(context.mask).columns.has(node.name));
  return isPlain ? readVariable(node, context, "data") : evaluate(node, { ...context, needs: undefined });
}

/** A part of a value by its name: a key of a parameter file, a column, or an entry of a list. */
export function pick(of: Value, name: string, node: Node, context: Context, isLenient: boolean): Value {
  const { pass, file } = context;
  if (!of.setting || of.table) return useColumn(of, name, node, context, { isLenient });
  const code = cellOf(of.setting.code, context.own);
  const [cell, key] = [cellOf(code), [...of.setting.key, name]];
  pass.settings.push({ file, node, text: of.setting.text, key, cell });
  return { cell, setting: { text: of.setting.text, key, code } };
}

function evaluateMember(node: Member, context: Context): Value {
  const object = evaluateObject(node.object, context);
  const widget = object.input === "input" || (node.object.kind === "variable" && node.object.name === "input");
  if (widget) return { cell: cellOf(object.cell, context.own, inputCell(node.name, context)) };
  const { sharesObjects } = context.file.language.program;
  // Any attribute of another object may be computed from all the rest.
  const isColumn = object.table?.columns.has(node.name) || (sharesObjects ? object.table?.isStrict : !object.closure);
  if (node.mayBeColumn && (isColumn || object.setting)) return pick(object, node.name, node, context, !sharesObjects);
  if (node.mayBeColumn && sharesObjects)
    useColumn(object, node.name, node, { ...context, isSure: false }, { isBare: true });
  return partOf(object, madeOf([object], context));
}

export function inputCell(id: string, { pass }: Context): Value["cell"] {
  const cell = pass.inputs.get(id) ?? cellOf();
  pass.inputs.set(id, cell);
  return cell;
}

/** Code that waits for a table, as a formula does. */
export function termsOf(nodes: Node[], context: Context): Value {
  const callees = new Set(nodes.flatMap((node) => allOfKind(node, "call")).map(({ callee }) => callee));
  const objects = new Set(nodes.flatMap((node) => allOfKind(node, "member")).map(({ object }) => object));
  const values = nodes.map((node) =>
    evaluate(node, { ...context, isMasked: true, isSure: context.isSure && context.mask !== undefined }),
  );
  const isOwn = (node: Node): boolean =>
    node.kind !== "function" && !(node.kind === "argument" && /^(unknown|quoted)$/.test(node.evaluation));
  const names = nodes
    .flatMap((node) => allOfKind(node, "variable"))
    .filter((name) => !callees.has(name) && !objects.has(name));
  const sure = new Set(nodes.flatMap((node) => allOfKind(node, "variable", isOwn)));
  return {
    ...madeOf(values, context),
    terms: names.map((name) => ({ file: context.file, node: name, isSure: sure.has(name) })),
  };
}

function evaluateOperation(node: Operation, context: Context): Value {
  const { operator, operands, definition } = node;
  if (operator === "~" && context.file.language.program.isLazy) return termsOf(operands, context);
  const needs = context.needs === "rows" || context.needs === "operand" ? "rows" : undefined;
  const isUnknown = definition !== undefined || operator === ":=" || operator === "?";
  const values = operands.map((operand, at) => {
    const isSure = context.isSure && !(at > 0 && SHORT_CIRCUITS.test(operator)) && !isUnknown;
    return evaluate(operand, { ...context, needs: operator === "%in%" && at > 0 ? undefined : needs, isSure });
  });
  const [first] = values;
  const result = madeOf(definition ? [...values, readVariable(definition, context, "function")] : values, context);
  if (operator === "+" && first?.plotted) return plotOf(first.plotted, values, node, result, context);
  if (operator === "%" && first?.text) return { ...result, text: first.text.replace(/%[\d.]*[a-z]/g, UNKNOWN) };
  if (/^[+/]$/.test(operator) && values.some(({ text }) => text && !/^[-\d.]+$/.test(text))) {
    return { ...result, ...joinedText(values, operator === "/" ? "/" : "") };
  }
  return { ...result, columnName: first?.columnName };
}

/** The layers of a plot take their columns from its table, unless one of them brings its own. */
function plotOf(table: Value, layers: Value[], node: Operation, sum: Value, context: Context): Value {
  const bringsData = layers.some((layer) => layer.bringsData ?? true);
  const within = { ...context, isSure: context.isSure && !bringsData };
  const used = layers.map((layer) => (layer.terms ? useTerms(layer, table, node, within) : table.cell));
  const cell = cellOfAll([sum.cell, ...used]);
  const { pass, file, frame } = context;
  const last = node.operands.findLast((operand) => operand.kind === "call");
  // Adding to a plot that a variable holds makes another.
  if (node.operands[0]?.kind === "variable" && last)
    pass.results.push({
      file,
      node: last,
      kind: "figure",
      value: cell,
      cell,
      name: undefined,
      isInFunction: frame.parent !== undefined,
    });
  else if (pass.lastPlot) feed(cell, pass.lastPlot.cell);
  pass.canvas = { cell };
  return { cell, plotted: table, terms: [], bringsData };
}

function evaluateComprehension(node: Comprehension, outer: Context): Value {
  const frame = { ...frameIn(outer.frame), scope: outer.frame.scope, left: outer.frame.left };
  const context = { ...atSite(node, outer), frame };
  const values: Value[] = [];
  for (const clause of node.clauses) {
    const value = evaluate("over" in clause ? clause.over : clause.condition, context);
    values.push(value);
    if ("over" in clause) assign(clause.variable, partOf(value, madeOf([value], context)), clause.variable, context);
  }
  const isGuarded = node.clauses.some((clause) => "condition" in clause);
  const tested = isGuarded ? [...context.tested, UNKNOWN] : context.tested;
  const guard = madeOf(values, context).cell;
  return madeOf([{ cell: guard }, evaluate(node.element, { ...context, guard, tested })], context);
}
