import { UNKNOWN } from "../paths.js";
import type { Block, Branch, Class, Compound, Loop, Node } from "../tree.js";
import { allOf, allOfKind, runsAtOnce, stringOf, variablesSetBy } from "../walk.js";
import { assign, executeAssignment } from "./assignments.js";
import { evaluateCall } from "./calls.js";
import { type Cell, cellOf, feed } from "./cells.js";
import { atSite, type Context, MOST_STEPS } from "./context.js";
import { show } from "./effects.js";
import { evaluate, madeOf, partOf } from "./expressions.js";
import { alternatives, frameIn, slotsOf } from "./frames.js";
import { executeImports } from "./modules.js";
import { either, through, type Value } from "./values.js";
import { whole } from "./variables.js";

/** A loop's body is followed twice, so that one round sees the last. Deeper ones are followed once. */
const LOOPS_FOLLOWED_TWICE = 2;

export function executeBlock({ statements }: Pick<Block, "statements">, context: Context): Value {
  let last: Value = { cell: context.own };
  for (const statement of statements) {
    const within = atSite(statement, context);
    last = statement.kind === "call" ? evaluateCall(statement, within, true) : evaluate(statement, within);
    const isShown = !context.frame.parent && /^(call|variable|operation|member)$/.test(statement.kind);
    if (isShown && !(statement.kind === "call" && statement.entry?.does)) show(last, within);
  }
  return last;
}

export function execute(node: Node, context: Context): Value {
  const { frame } = context;
  switch (node.kind) {
    case "block":
      return executeBlock(node, context);
    case "assignment":
      return executeAssignment(node, context);
    case "branch":
      return executeBranch(node, context);
    case "loop":
      return executeLoop(node, context);
    case "compound":
      return executeCompound(node, context);
    case "class":
      return classOf(node, "", context);
    case "imports":
      executeImports(node, context);
      return { cell: context.own };
    case "exit": {
      const value = through(
        node.value ? evaluate(node.value, { ...context, needs: undefined }) : { cell: context.own },
        context.own,
      );
      if (node.how === "return" || node.how === "yield")
        frame.returns.push(node.how === "yield" ? madeOf([value], context) : value);
      // A check that only stops the program decides no result.
      if (node.how !== "raise" && !node.isImplicit) frame.left = cellOf(frame.left, context.own);
      return value;
    }
    default:
      return { cell: context.own };
  }
}

function oneOf(context: Context, ways: (() => void)[]): void {
  alternatives(context.frame, ways, (a, b) => either(a, b, (value) => whole(value, context)));
}

/** What a condition may have checked for: the strings in it, and any column if it looks at their names. */
function testedBy(condition: Node): string[] {
  return allOf(condition).flatMap((node) => {
    const name = node.kind === "call" || node.kind === "member" ? node.name : "";
    if (/^(names|colnames|columns|hasName|hasattr|has_name|keys)$/.test(name)) return [UNKNOWN];
    if (node.kind === "member") return [node.name];
    return node.kind === "operation" && /\bin$/.test(node.operator) && !stringOf(node.operands[0])
      ? [UNKNOWN]
      : (stringOf(node) ?? []);
  });
}

function executeBranch(node: Branch, context: Context): Value {
  const condition = evaluate(node.condition, { ...context, needs: undefined });
  if (node.isMain) return context.isImported ? condition : executeBlock(node.body, context);
  const guard = cellOf(whole(condition, context), context.own);
  // Only a person's hand runs what stands under `if (FALSE)`.
  const isCaught = context.isCaught || (node.condition.kind === "literal" && node.condition.type !== "true");
  const within = {
    ...context,
    guard,
    isCaught,
    tested: [...context.tested, ...context.carried, ...testedBy(node.condition)],
  };
  const values: Value[] = [];
  oneOf(
    context,
    [node.body, node.otherwise].map((body) => () => body && values.push(executeBlock(body, within))),
  );
  return through(
    values.reduce((a, b) => either(a, b, (value) => whole(value, context))),
    guard,
  );
}

function executeLoop(node: Loop, context: Context): Value {
  const { frame } = context;
  const carried = allOfKind(node.body, "assignment", runsAtOnce).flatMap(({ target }) =>
    variablesSetBy(target).map(({ name }) => name),
  );
  const {
    left,
    returns: { length: returned },
  } = frame;
  const rounds: Map<string, Cell>[] = [];
  function round(): void {
    const head = node.head ? evaluate(node.head, context) : { cell: context.own };
    const guard = madeOf([head], context).cell;
    const within = { ...context, guard, carried: [...context.carried, ...carried], loops: context.loops + 1 };
    if (node.variable) assign(node.variable, partOf(head, { cell: guard }), node.variable, within);
    executeBlock(node.body, within);
    rounds.push(new Map([...(frame.layers.at(-1) ?? [])].map(([name, { value }]) => [name, value.cell])));
  }
  const twice = (): void => {
    round();
    if (context.loops < LOOPS_FOLLOWED_TWICE && context.pass.steps < MOST_STEPS) round();
  };
  oneOf(context, [twice, () => undefined]);
  for (const [name, cell] of rounds[1] ?? []) {
    const earlier = rounds[0]?.get(name);
    if (earlier && earlier !== cell) feed(cell, earlier);
  }
  if (frame.returns.length === returned) frame.left = left;
  if (node.otherwise) oneOf(context, [() => node.otherwise && executeBlock(node.otherwise, context), () => undefined]);
  return { cell: context.own };
}

function executeCompound(node: Compound, context: Context): Value {
  const isRule = node.label === "rule";
  const within = {
    ...context,
    isCaught: context.isCaught || node.runs === "tried",
    isDeferred: context.isDeferred || isRule,
  };
  const heads = madeOf(
    // What catches the errors of the body does not catch its own.
    node.heads.map((head) => evaluate(head, { ...within, isCaught: context.isCaught })),
    context,
  );
  if (node.runs === "always") executeBlock(node.body, within);
  else oneOf(context, [() => executeBlock(node.body, { ...within, guard: heads.cell }), () => undefined]);
  for (const clause of node.clauses) executeCompound(clause, atSite(clause, context));
  return heads;
}

export function classOf(node: Class, name: string, context: Context): Value {
  const heads = [...node.decorators, ...node.bases].map((head) => evaluate(head, context));
  const frame = { ...frameIn(context.frame, name), isClass: true };
  executeBlock(node.body, { ...context, frame });
  return madeOf([...heads, ...[...slotsOf(frame).values()].map(({ value }) => value)], context);
}
