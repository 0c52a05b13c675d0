import { type Routine, type Step, stepAt } from "../../flow.js";
import type { ParsedFile } from "../../language.js";
import { assignedName, calleeName, childrenOfType, parametersOf, type Syntax, syntax } from "../../syntax.js";
import { DEVICE, LAST_PLOT, SINK } from "./actions.js";
import { noteExpression } from "./expressions.js";
import { isLayer, linksOf } from "./pipes.js";

export function stepsOf(statements: Syntax[], file: ParsedFile): Step[] {
  return statements.flatMap((statement) => {
    const printsAssignment = statement.type === "parenthesized_expression";
    if (statement.type === "block" || printsAssignment) return stepsOf(statement.children, file);
    return [statement.type.endsWith("_statement") ? compound(statement, file) : simple(statement, file)];
  });
}

function compound(statement: Syntax, file: ParsedFile): Step {
  const blocks = childrenOfType(statement, "block");
  const head = statement.children.filter((child) => child.type !== "block");
  const span = { start: statement.start, end: head.at(-1)?.end ?? statement.start };
  const step = stepAt(syntax(statement.type, span, "", head), {
    control: statement.type !== "if_statement" ? "loop" : blocks.length > 1 ? "choice" : "branch",
    bodies: blocks.map((block) => stepsOf(block.children, file)),
  });
  if (statement.type === "for_statement") step.binds.push(head[0]?.value ?? "");
  for (const part of head.slice(step.binds.length)) noteExpression(step, part, file);
  return step;
}

function simple(statement: Syntax, file: ParsedFile): Step {
  const step = stepAt(statement, { returns: statement.type === "return" || statement.role === "result" });
  let value = statement;
  while (value.type === "assign" && value.children[0] && value.children[1]) {
    const [target, assigned] = value.children;
    const name = assignedName(value) ?? "";
    (target.type === "name" ? step.binds : step.updates).push(name);
    if (value.value === "<<-") step.escapes.push(name);
    if (target.type === "name") step.value = assigned;
    else noteExpression(step, target, file);
    value = assigned;
  }
  if (value.type === "function") {
    const span = { start: statement.start, end: value.start };
    const node = syntax("definition", span, assignedName(statement));
    return { ...step, node, value: undefined, routines: [routineOf(value, file)] };
  }
  noteExpression(step, value, file);
  const links = linksOf(value);
  if (links.some(isLayer)) step.binds.push(LAST_PLOT);
  if (value === statement && !step.actions.some(({ path }) => path)) {
    for (const name of [DEVICE, SINK]) step.reads.push({ name, node: statement, sure: false });
    const shown = calleeName(value) === "print" ? value.children[1]?.children[0] : value;
    if (shown?.type === "name") step.updates.push(LAST_PLOT);
  }
  return step;
}

function routineOf(fn: Syntax, file: ParsedFile): Routine {
  const parameters = parametersOf(fn).map(({ name, node, default: value }) => {
    const step = stepAt(node, { binds: [name], value });
    if (value) noteExpression(step, value, file);
    // A default is evaluated only when it is needed, and can read what the body has set by then.
    return { ...step, reads: step.reads.map((read) => ({ ...read, sure: false, deferred: true })) };
  });
  const body = stepsOf(childrenOfType(fn, "block"), file);
  const last = body.at(-1);
  if (last) last.returns = true;
  return { parameters, body };
}
