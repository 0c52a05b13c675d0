import type { Unit } from "../../languages/language.js";
import { calleeName, childrenOfType, nodesOf, type Syntax } from "../../languages/syntax.js";
import { code, count, shorten } from "../../text.js";
import type { Edit } from "../edits.js";
import type { Fact } from "./fact.js";
import { QUOTE_LENGTH, quote, textOf, type Versions } from "./quote.js";

/** With more statements than this added and removed, their count says more than a list of them. */
const MOST_LISTED = 6;

export function isStatementEdit(edit: Edit): boolean {
  return edit.within[0]?.[0].type === "block" && !(edit.before && edit.after);
}

/** Facts for whole statements that came or went. */
export function statementFacts({ before, after }: Versions, edits: Edit[]): Fact[] {
  const gone = edits.flatMap((edit) => edit.before ?? []);
  const come = edits.flatMap((edit) => edit.after ?? []);
  const [inGone, inCome] = [shapesIn(gone), shapesIn(come)];
  const keeps = (node: Syntax, others: Syntax[]): boolean => {
    const inner = shapesIn(node.children);
    return others.some((other) => inner.has(other.shape));
  };
  const facts = edits.flatMap(({ before: old, after: current }): Fact[] => {
    if (current && gone.some((node) => node.shape === current.shape)) {
      return [{ kind: "statement", text: `Moves ${quote(after, current)}` }];
    }
    if (current && !inGone.has(current.shape)) {
      const wraps = keeps(current, gone);
      return [
        wraps
          ? { kind: "condition", text: `Existing code now runs inside ${quote(after, current)}` }
          : describe(after, current, true),
      ];
    }
    if (old && !inCome.has(old.shape)) {
      const wrapped = keeps(old, come);
      return [
        wrapped
          ? { kind: "condition", text: `Code no longer runs inside ${quote(before, old)}` }
          : describe(before, old, false),
      ];
    }
    return [];
  });
  if (facts.filter((fact) => fact.kind === "statement").length <= MOST_LISTED) return facts;
  const totals = [
    come.length && `${count(come.length, "statement")} added`,
    gone.length && `${count(gone.length, "statement")} removed`,
  ];
  return [
    { kind: "statement", text: totals.filter(Boolean).join(", ") },
    ...facts.map((fact): Fact => (fact.kind === "statement" ? { ...fact, minor: true } : fact)),
  ];
}

/** The statements in these nodes, at any depth. */
function shapesIn(nodes: Syntax[]): Set<string> {
  const inner = nodes.flatMap((node) => nodesOf(node)).flatMap((node) => (node.type === "block" ? node.children : []));
  return new Set([...nodes, ...inner].map((node) => node.shape));
}

function describe(unit: Unit, statement: Syntax, added: boolean): Fact {
  const condition = statement.children.find((child) => child.role === "condition");
  const [body, ...others] = childrenOfType(statement, "block");
  const isGuard = statement.type === "if_statement" && others.length === 0 && statement.children.at(-1) === body;
  const exit = isGuard && body?.children.length === 1 ? body.children[0] : statement;
  const when = condition && exit !== statement ? ` when ${quote(unit, condition)}` : "";
  const lead = added ? "Now" : "No longer";
  if (exit?.type === "raise") return { kind: "error", text: `${lead} raises ${errorOf(unit, exit)}${when}` };
  if (exit?.type === "return") {
    const [value] = exit.children;
    return { kind: "return", text: `${lead} returns${value ? ` ${quote(unit, value)}` : ""}${when}` };
  }
  return {
    kind: condition ? "condition" : "statement",
    text: `${added ? "Adds" : "Removes"} ${quote(unit, statement)}`,
  };
}

export function errorOf(unit: Unit, raise: Syntax): string {
  const [error] = raise.children;
  if (!error) return "the caught error";
  const text = textOf(unit, error);
  return code(text.length > QUOTE_LENGTH && calleeName(error) ? `${shorten(text, 60)})` : shorten(text, QUOTE_LENGTH));
}
