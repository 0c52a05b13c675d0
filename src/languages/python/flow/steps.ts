import { flatten, isAmbient, type Routine, type Step, stepAt } from "../../flow.js";
import type { ParsedChunk, ParsedFile } from "../../language.js";
import { calleeName, childrenOfType, parametersOf, type Syntax, syntax } from "../../syntax.js";
import { importsOf } from "../imports.js";
import { FIGURE } from "./actions.js";
import { namesIn, noteExpression, noteTarget } from "./expressions.js";

const CLAUSE = /^(elif|else|except|except_group|finally)_clause$/;
/** The magics that put names in scope. A notebook's reader has made comments of them. */
const DEFINING_MAGIC = /^\s*# %%?(run|store|pylab|load|R|sql|capture|bigquery|aimport|cython)\b(?: +-\w+)* *(\S*)/;

export function stepsIn(file: ParsedFile, chunk: ParsedChunk): Step[] {
  const steps = stepsOf(chunk.statements, file);
  if (chunk.form === "script") return steps;
  const { lines, lineStarts } = file.source;
  const magics = lines.slice(chunk.startLine - 1, chunk.endLine).flatMap((line, index) => {
    const [, magic, target = ""] = line.match(DEFINING_MAGIC) ?? [];
    const start = lineStarts[chunk.startLine - 1 + index] ?? 0;
    const path = syntax("string", { start, end: start + line.length }, target.replace(/^["']|["']$/g, ""));
    return magic ? [stepAt(path, magic === "run" ? { include: { path } } : { opaque: true })] : [];
  });
  const all = [...magics, ...steps].sort((a, b) => a.node.start - b.node.start);
  // Each cell draws on a figure of its own.
  const drawing = flatten(all).find((step) => [...step.binds, ...step.updates].includes(FIGURE));
  if (drawing) {
    drawing.binds.push(FIGURE);
    drawing.updates = drawing.updates.filter((name) => name !== FIGURE);
  }
  return all;
}

function stepsOf(statements: Syntax[], file: ParsedFile): Step[] {
  return statements.flatMap((statement) => {
    if (statement.type === "import") return statement.children.map(importStep);
    if (statement.type === "definition") return [definition(statement, file)];
    return [childrenOfType(statement, "block").length > 0 ? compound(statement, file) : simple(statement, file)];
  });
}

function importStep(node: Syntax): Step {
  const [{ module = "", member, local = "" } = {}] = importsOf(node);
  if (member === "*") return stepAt(node, { include: { module } });
  return stepAt(node, { binds: [local], imports: member ? [{ module, name: member, written: local, node }] : [] });
}

function compound(statement: Syntax, file: ParsedFile): Step {
  const parts = statement.children.filter((child) => child.type === "block" || CLAUSE.test(child.type));
  const head = statement.children.filter((child) => !parts.includes(child) && child.type !== "token");
  const span = { start: statement.start, end: head.at(-1)?.end ?? statement.start };
  const bodies = parts.map((part) => stepsOf(part.type === "block" ? part.children : [part], file));
  const step = stepAt(syntax(statement.type, span, "", head), { control: controlOf(statement, head), bodies });
  for (const [index, part] of head.entries()) {
    if (index === 0 && statement.type === "for_statement") noteTarget(step, part, file);
    else noteExpression(step, part, file, statement.type !== "case_clause");
  }
  // The clauses of these follow on from the first body, where those of an `if` stand in for it.
  if (/^(try|for|while)_statement$/.test(statement.type)) {
    const guarded = bodies.map((body, index) =>
      index === 0 ? body : body.map((clause): Step => ({ ...clause, control: "branch" })),
    );
    step.bodies = [guarded.flat()];
  }
  return step;
}

function controlOf(statement: Syntax, head: Syntax[]): Step["control"] {
  if (/^(for|while)_statement$/.test(statement.type)) return "loop";
  if (statement.type === "try_statement" || statement.type === "case_clause") return "branch";
  if (statement.type !== "if_statement") return "always";
  if (childrenOfType(statement, "else_clause").length > 0) return "choice";
  const isMain = head[0]?.children[0]?.value === "__name__" && childrenOfType(statement, "elif_clause").length === 0;
  return isMain ? "always" : "branch";
}

function simple(statement: Syntax, file: ParsedFile): Step {
  const step = stepAt(statement, { returns: statement.type === "return" });
  if (/^(global|nonlocal)_statement$/.test(statement.type)) return { ...step, escapes: namesIn(statement) };
  if (statement.type === "type_alias_statement") return { ...step, binds: namesIn(statement.children[1]).slice(0, 1) };
  if (statement.type === "delete_statement") {
    noteTarget(step, statement, file);
    for (const name of step.binds.splice(0)) step.reads.push({ name, node: statement, sure: true });
    return step;
  }
  let value: Syntax | undefined = statement;
  while (value?.type === "assign") {
    const [target, ...rest]: Syntax[] = value.children;
    if (target) noteTarget(step, target, file);
    if (target?.type === "name" && value.value !== "=") noteExpression(step, target, file);
    else if (target?.type === "name") step.value = rest.at(-1);
    value = rest.at(-1);
  }
  if (value) noteExpression(step, value, file);
  // `fit = model.fit()` gives the result a name of its own.
  if (calleeName(value) === "fit" && step.binds.length > 0) step.updates = step.updates.filter(isAmbient);
  return step;
}

function definition(statement: Syntax, file: ParsedFile): Step {
  const [inner = statement] = statement.children;
  const [body = inner] = childrenOfType(inner, "block");
  const head = inner.children.filter((child) => child.type === "decorator" || child.type === "argument");
  const span = { start: statement.start, end: head.at(-1)?.end ?? statement.start };
  const step = stepAt(syntax("definition", span, statement.value, head), { binds: [statement.value] });
  for (const part of head) noteExpression(step, part, file);
  if (statement.value === "__getattr__") step.opaque = true;
  if (inner.type === "function") return { ...step, routines: [routineOf(inner, body, file)] };
  // A class's attributes are a scope of their own, which its methods do not see.
  const members = stepsOf(body.children, file);
  const routines = flatten(members).flatMap((member) => member.routines.splice(0));
  for (const member of flatten(members)) Object.assign(member, { returns: true, opaque: false });
  return { ...step, routines: [{ parameters: [], body: members }, ...routines] };
}

function routineOf(fn: Syntax, block: Syntax, file: ParsedFile): Routine {
  const parameters = parametersOf(fn).flatMap(({ name, node, default: value }) => {
    const step = stepAt(node, { binds: [name.replaceAll("*", "")], value });
    if (value) noteExpression(step, value, file, false);
    return /\w/.test(name) ? [step] : [];
  });
  const body = stepsOf(block.children, file);
  const steps = flatten(body);
  const declared = new Set(steps.flatMap((step) => step.escapes));
  const locals = new Set([...parameters, ...steps].flatMap((step) => step.binds));
  const given = new Set(parameters.flatMap((step) => step.binds));
  for (const step of steps) {
    const changed = step.updates.filter((name) => !isAmbient(name));
    step.escapes = [
      ...step.binds.filter((name) => declared.has(name)),
      ...changed.filter((name) => declared.has(name) || !locals.has(name)),
    ];
    // An argument that is changed in place is as good as returned.
    if (changed.some((name) => given.has(name))) step.returns = true;
  }
  return { parameters, body };
}
