import { canMove, eagerParts, exposedIn, namesSetBy, pathTo } from "./motion.js";
import type { Assignment, Block, Node, Variable } from "./tree.js";
import { allOf, allOfKind, partsOf, runsAtOnce, variablesSetBy } from "./walk.js";

// Rewrites that keep what code means, and bring two versions of it to one form. They change the tree that they are given.

export interface Rewriting {
  /** The names that may go, since the other version has none such and no other code reads them. */
  isTemporary(name: string): boolean;
  sharesObjects: boolean;
  /** The statements that each one has taken in. */
  absorbed: Map<Node, Node[]>;
  /** Statements that mean the same as before only if no function reads their code, and no column has such a name. */
  doubted: Set<Node>;
}

/** Past this many statements after an early exit, they are not nested in it. */
const LONGEST_REST = 100;

/** Each step that is joined to a chain walks all of it again. */
const LONGEST_CHAIN = 24;

function replace(old: Node, current: Node): void {
  Object.assign(old, current);
}

/** Takes an assignment that is the first thing a statement does out of it, as in `if (is.null(u <- f()))`. */
function hoist(statements: Node[], { absorbed }: Rewriting): Node[] {
  return statements.flatMap((statement) => {
    const inner = statement.kind === "branch" ? allOfKind(statement.condition, "assignment", runsAtOnce)[0] : undefined;
    const path = inner?.target.kind === "variable" ? pathTo(inner, statement, eagerParts) : undefined;
    const isFirst = path?.slice(0, -1).every((node, at) => {
      const before = eagerParts(node).filter(({ kind }) => kind !== "variable" || node.kind !== "call");
      return (
        before[0] === path[at + 1] &&
        (node.kind !== "argument" || node.evaluation === "plain") &&
        (node.kind !== "call" || node.entry)
      );
    });
    if (!inner || !isFirst) return statement;
    const copy = { ...inner };
    replace(inner, inner.target);
    absorbed.set(copy, [statement]);
    return [copy, statement];
  });
}

/** Puts a temporary's value where it is read, and joins `d <- f(d)` to the `d <- g(d)` right after it. */
function inline(statements: Node[], scope: Node[], rewriting: Rewriting): Node[] {
  const { absorbed, doubted } = rewriting;
  const later: Node[] = [];
  for (const statement of statements.toReversed()) {
    const { target, value, how, isOuter } = statement.kind === "assignment" ? statement : ({} as Partial<Assignment>);
    const name = target?.kind === "variable" && how === "set" && !isOuter ? target.name : "";
    const [next] = later;
    const named = (root: Node | undefined): Variable[] =>
      allOfKind(root, "variable").filter((variable) => variable.name === name);
    const isTemporary = name !== "" && rewriting.isTemporary(name);
    const isStep =
      !isTemporary &&
      (absorbed.get(next as Node)?.length ?? 0) < LONGEST_CHAIN &&
      next?.kind === "assignment" &&
      next.how === "set" &&
      !next.isOuter &&
      next.target.kind === "variable" &&
      next.target.name === name;
    const uses = isStep ? named(next.value) : isTemporary ? later.flatMap(named) : [];
    const isAlone = isStep
      ? uses.length === 1
      : uses.length > 0 && scope.flatMap(named).length === uses.length + 1 && !later.flatMap(namesSetBy).includes(name);
    const moves = value && isAlone && canMove(value, uses, isStep ? later.slice(0, 1) : later, rewriting);
    if (!value || !moves) {
      later.unshift(statement);
      continue;
    }
    for (const user of isStep ? later.slice(0, 1) : later.filter((other) => named(other).length > 0)) {
      const exposed = exposedIn(user);
      // The repository's own function may read the variable itself.
      const mayBeSeen = isStep && allOfKind(user, "call").some(({ entry, style }) => !entry && style === "function");
      const isShared = rewriting.sharesObjects && uses.length > 1 && value.kind !== "literal";
      if (moves === "may" || mayBeSeen || isShared || doubted.has(statement) || uses.some((use) => exposed.has(use)))
        doubted.add(user);
      absorbed.set(user, [...(absorbed.get(user) ?? []), statement, ...(absorbed.get(statement) ?? [])]);
    }
    for (const use of uses) replace(use, { ...value, start: use.start, end: use.end });
  }
  return later;
}

function leaves({ statements }: Block): boolean {
  const last = statements.at(-1);
  return last?.kind === "exit"
    ? last.how !== "yield"
    : last?.kind === "branch" && last.otherwise !== undefined && leaves(last.body) && leaves(last.otherwise);
}

/** What follows an early exit is its `else`, and `if (!a) b else c` is `if (a) c else b`. */
function nested(statements: Node[]): Node[] {
  const rest: Node[] = [];
  for (const statement of statements.toReversed()) {
    if (statement.kind === "branch" && rest.length > 0 && rest.length < LONGEST_REST && leaves(statement.body)) {
      statement.otherwise = {
        ...statement.body,
        statements: nested([...(statement.otherwise?.statements ?? []), ...rest.splice(0)]),
      };
    }
    if (statement.kind === "branch" && statement.otherwise) {
      const { condition, body, otherwise } = statement;
      const [only, other] =
        condition.kind === "operation" && /^(!|not)$/.test(condition.operator) ? condition.operands : [];
      if (only && !other) Object.assign(statement, { condition: only, body: otherwise, otherwise: body });
    }
    rest.unshift(statement);
  }
  return rest;
}

/** The parameters of a function that is only handed on, and a comprehension's variables, go by their places. */
function nameByPlace(root: Node, depth = 0): void {
  const handed =
    root.kind === "call" && root.entry
      ? root.arguments.flatMap(({ value }) => (value?.kind === "function" ? value : []))
      : [];
  const keywords = root.kind === "call" ? root.arguments.map(({ keyword }) => keyword) : [];
  const rename = (within: Node[], names: string[]): void => {
    const places = new Map(names.map((name, at) => [name, `${depth} ${at}`]));
    for (const node of within.flatMap((part) => [...exposedIn(part)]))
      if (node.kind === "variable" && places.has(node.name)) node.exposedAs = node.name;
    for (const node of within.flatMap((part) => allOf(part))) {
      if (node.kind === "variable" || node.kind === "parameter") node.name = places.get(node.name) ?? node.name;
    }
  };
  for (const lambda of handed) {
    const names = lambda.parameters.map(({ name }) => name);
    // Some functions pass arguments by name.
    const isByName = root.kind === "call" && /^(pmap|pwalk|mapply|Map|do\.call)/.test(root.name);
    if (
      !isByName &&
      names.every(
        (name) => /^\.?\w[\w.]*$/.test(name) && !keywords.some((keyword) => keyword && name.startsWith(keyword)),
      )
    )
      rename([lambda], names);
  }
  if (root.kind === "comprehension") {
    rename(
      partsOf(root).slice(1),
      root.clauses.flatMap((clause) =>
        "over" in clause ? variablesSetBy(clause.variable).map(({ name }) => name) : [],
      ),
    );
  }
  for (const part of partsOf(root))
    nameByPlace(part, depth + Number(handed.length > 0 || root.kind === "comprehension"));
}

/** The statements of a scope in their usual form. */
export function rewritten(statements: Node[], rewriting: Rewriting): Node[] {
  const tidy = (list: Node[]): Node[] =>
    inline(
      hoist(
        list.filter(({ kind }) => kind !== "imports"),
        rewriting,
      ),
      statements,
      rewriting,
    );
  for (const statement of statements) {
    const inner: Rewriting = { ...rewriting, doubted: new Set() };
    for (const block of allOfKind(statement, "block").reverse()) {
      block.statements = nested(
        inline(
          hoist(
            block.statements.filter(({ kind }) => kind !== "imports"),
            inner,
          ),
          statements,
          inner,
        ),
      );
    }
    if (inner.doubted.size > 0) rewriting.doubted.add(statement);
  }
  const top = tidy(statements);
  for (const statement of top) nameByPlace(statement);
  return top;
}

/** As `rewritten`, for the statements of a function, whose early exits need not stay apart. */
export function rewrittenBody(statements: Node[], rewriting: Rewriting): Node[] {
  return nested(rewritten(statements, rewriting));
}
