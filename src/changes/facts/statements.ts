import type { Unit } from "../../languages/language.js";
import { childrenOfType, nodesOf, type Syntax } from "../../languages/syntax.js";
import { groupBy } from "../../sets.js";
import { code, list } from "../../text.js";
import { type Edit, isInInnerFunction } from "../edits.js";
import type { Fact } from "./fact.js";
import { headOf, outline, quote, type Versions } from "./quote.js";

export function isStatementEdit(edit: Edit): boolean {
  return edit.within[0]?.[0].type === "block" && !(edit.before && edit.after);
}

/** Facts for whole statements that came or went. */
export function statementFacts({ before, after }: Versions, edits: Edit[], told: Set<Syntax>): Fact[] {
  const gone = edits.flatMap((edit) => edit.before ?? []);
  const come = edits.flatMap((edit) => edit.after ?? []);
  const [inGone, inCome] = [shapesIn(gone), shapesIn(come)];
  const facts: Fact[] = [];
  const plain: Edit[] = [];
  for (const edit of edits) {
    const { before: old, after: current } = edit;
    const [entered, left] = [current && placeIn(after, current, gone), old && placeIn(before, old, come)];
    if (current && gone.some((node) => node.shape === current.shape)) {
      facts.push({ kind: "statement", text: `Moves ${quote(after, current)}` });
    } else if ((current && inGone.has(current.shape)) || (old && inCome.has(old.shape))) {
      // Told with the statement that it entered or left.
    } else if (entered) {
      facts.push({ kind: "condition", text: `Existing code now runs ${entered}` });
      facts.push(...otherBranches(after, current, gone, "Adds"));
    } else if (left) {
      facts.push({ kind: "condition", text: `Existing code no longer runs ${left}` });
      facts.push(...otherBranches(before, old, come, "Removes"));
    } else plain.push(edit);
  }
  for (const neighbours of groupBy(plain, (edit) => edit.within[0]?.[0]).values()) {
    const [old, current] = [neighbours[0]?.before, neighbours[1]?.after];
    if (neighbours.length === 2 && old && current && takesPlaceOf(neighbours[0], old, current)) {
      const kind = [old, current].some((node) => exitOf(node)?.type === "raise") ? "error" : "statement";
      facts.push({ kind, text: `Replaces ${outline(before, old, told)} with ${outline(after, current, told)}` });
      continue;
    }
    // A check that went while new calls came may only have moved into one of them.
    const delegated = neighbours.some((edit) => edit.after?.type === "call");
    for (const edit of neighbours) {
      if (edit.after) facts.push(describe(after, edit.after, edit, told));
      else if (edit.before && delegated)
        facts.push({ kind: "statement", text: `Removes ${outline(before, edit.before, told)}` });
      else if (edit.before) facts.push(describe(before, edit.before, edit, told));
    }
  }
  return facts;
}

function holdsOneOf(others: Syntax[], node: Syntax): boolean {
  const inner = shapesIn([node]);
  return inner.size > 1 && others.some((other) => inner.has(other.shape));
}

/** The bodies of an `if` or a `try`, in order. */
function branchesOf(statement: Syntax): Syntax[] {
  if (!/^(if|try)_statement$/.test(statement.type)) return [];
  const parts = statement.children.flatMap((part) => (part.type.endsWith("_clause") ? part.children : [part]));
  return parts.filter(({ type }) => type === "block");
}

/** A statement that wraps existing code may bring code of its own beside it. */
function otherBranches(unit: Unit, statement: Syntax | undefined, others: Syntax[], verb: string): Fact[] {
  const branches = (statement ? branchesOf(statement) : []).filter((branch) => !holdsOneOf(others, branch));
  return branches.flatMap(({ children: [first] }) =>
    first ? [{ kind: "condition", text: `${verb} a branch with ${quote(unit, first)}` }] : [],
  );
}

/** Where in a statement one of the others stands, if it does. In an `else`, the head's condition is false. */
function placeIn(unit: Unit, statement: Syntax, others: Syntax[]): string | undefined {
  const [first] = branchesOf(statement);
  if (!holdsOneOf(others, statement)) return undefined;
  const isLater = first && !holdsOneOf(others, first);
  return `${isLater ? "in a later branch of" : "inside"} ${code(headOf(unit, statement))}`;
}

function takesPlaceOf(edit: Edit | undefined, old: Syntax, current: Syntax): boolean {
  const [a, b] = edit?.within[0] ?? [];
  return a?.children.indexOf(old) === b?.children.indexOf(current);
}

/** The statements in these nodes, at any depth. */
function shapesIn(nodes: Syntax[]): Set<string> {
  const inner = nodes.flatMap((node) => nodesOf(node)).flatMap((node) => (node.type === "block" ? node.children : []));
  return new Set([...nodes, ...inner].map((node) => node.shape));
}

/** The statement itself, or the only one that an `if` without other branches guards. */
function exitOf(statement: Syntax): Syntax | undefined {
  const [body] = childrenOfType(statement, "block");
  const isGuard = statement.type === "if_statement" && statement.children.at(-1) === body;
  return isGuard && body?.children.length === 1 ? body.children[0] : statement;
}

function describe(unit: Unit, statement: Syntax, edit: Edit, told: Set<Syntax>): Fact {
  const added = statement === edit.after;
  const condition = statement.children.find((child) => child.role === "condition");
  if (statement.type === "import" && unit.form === "function") {
    const names = statement.children
      .flatMap(unit.file.language.importsOf)
      .map(({ module, member }) => code(member ?? module));
    return { kind: "statement", text: `${added ? "Imports" : "No longer imports"} ${list(names)} inside the function` };
  }
  const exit = exitOf(statement);
  const when = condition && exit !== statement ? ` when ${quote(unit, condition)}` : "";
  const lead = added ? "Now" : "No longer";
  if (exit?.type === "raise") return { kind: "error", text: `${lead} raises ${errorOf(unit, exit)}${when}` };
  if (exit?.type === "return") {
    const [value] = exit.children;
    const where = isInInnerFunction(edit) ? ", in an inner function" : "";
    return { kind: "return", text: `${lead} returns${value ? ` ${quote(unit, value)}` : " early"}${when}${where}` };
  }
  return {
    kind: condition ? "condition" : "statement",
    text: `${added ? "Adds" : "Removes"} ${outline(unit, statement, told)}`,
  };
}

export function errorOf(unit: Unit, raise: Syntax): string {
  const [error] = raise.children;
  return error ? quote(unit, error) : "the caught error";
}
