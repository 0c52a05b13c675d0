import type { Span } from "../languages/parser.js";
import { commute, exposedIn } from "../program/motion.js";
import { type Rewriting, rewritten, rewrittenBody } from "../program/rewrites.js";
import { type Exactness, shaper } from "../program/shapes.js";
import type { Node, Variable } from "../program/tree.js";
import { allOf, allOfKind, argumentsIn, variablesSetBy, wordsGivenTo } from "../program/walk.js";
import { groupBy } from "../sets.js";
import { equalPlaces } from "./align.js";

/**
 * How a statement compares with the other version. One that is `reworded` is the same, unless a function reads its
 * code, a table has a column of some name, or a package that is not known masks a function.
 */
export type Likeness = "same" | "reworded" | "different";

/** One version of a function's body, or of a stretch of a script. Comparing it changes its tree. */
export interface Version extends Exactness {
  statements: Node[];
  /** Whether all the code that can mention this variable is among the statements, and the other version has none. */
  isOwn(name: string): boolean;
}

function setIn(statements: Node[]): Set<string> {
  const targets = statements
    .flatMap((statement) => allOf(statement))
    .flatMap((node) =>
      node.kind === "assignment" && !node.isOuter ? [node.target] : node.kind === "loop" ? [node.variable] : [],
    );
  return new Set(targets.flatMap(variablesSetBy).map(({ name }) => name));
}

/** The simple statements, and the heads of the others. */
function leavesOf(node: Node): Node[] {
  if (node.kind === "block") return node.statements.flatMap(leavesOf);
  if (node.kind === "branch")
    return [node.condition, ...[node.body, node.otherwise].flatMap((body) => (body ? leavesOf(body) : []))];
  if (node.kind === "compound") return [...node.heads, ...leavesOf(node.body), ...node.clauses.flatMap(leavesOf)];
  if (node.kind !== "loop") return [node];
  return [{ ...node, body: { ...node.body, statements: [] }, otherwise: undefined }, ...leavesOf(node.body)];
}

/** The variables that only took another name: each stands where the other stood, as often. */
export function renamesBetween(
  before: Node[],
  after: Node[],
  isOneSided: (name: string) => boolean,
): Map<string, string> {
  const [olds, news] = [before, after].map((statements) => {
    const names = new Set([...setIn(statements)].filter(isOneSided));
    const variablesIn = (node: Node): Variable[] => allOfKind(node, "variable").filter(({ name }) => names.has(name));
    const leaves = names.size > 0 ? statements.flatMap(leavesOf).filter((leaf) => variablesIn(leaf).length > 0) : [];
    const variables = leaves.map(variablesIn);
    const spelt = variables.map((own) => own.map(({ name }) => name));
    for (const variable of variables.flat()) variable.name = "";
    const shapes = leaves.map(shaper().shapeOf);
    for (const [at, own] of variables.entries())
      for (const [place, variable] of own.entries()) variable.name = spelt[at]?.[place] ?? "";
    return { spelt, shapes, counts: groupBy(spelt.flat(), String) };
  });
  if (!olds || !news) return new Map();
  const pairs = equalPlaces(olds.shapes, news.shapes).flatMap(([old, current]) =>
    (olds.spelt[old] ?? []).map((name, at) => [name, news.spelt[current]?.[at] ?? ""] as const),
  );
  const isRenamed = ([old, current]: readonly [string, string]): boolean => {
    const agreeing = pairs.filter(([a, b]) => a === old && b === current).length;
    const count = olds.counts.get(old)?.length ?? 0;
    return (
      agreeing === pairs.filter(([a, b]) => a === old || b === current).length &&
      count === news.counts.get(current)?.length &&
      agreeing * 2 >= count
    );
  };
  return new Map([...new Map(pairs)].filter(isRenamed));
}

function namedFunctionsIn(statements: Node[]): string[] {
  return statements
    .flatMap((statement) => allOfKind(statement, "assignment"))
    .flatMap(({ target, value }) => (target.kind === "variable" && value?.kind === "function" ? target.name : []));
}

/** A summary of a table is labelled with the name of each function that it is given. */
function handedOnIn(statement: Node, functions: string[]): Variable[] {
  return allOfKind(statement, "call")
    .flatMap((call) => (call.entry?.table === "summarise" ? argumentsIn(call, "mapping") : []))
    .flatMap((argument) => allOfKind(argument, "variable"))
    .filter(({ name }) => functions.includes(name));
}

/** Gives the statements in which a renamed variable may be more than a variable. */
export function rename(
  statements: Node[],
  renames: ReadonlyMap<string, string>,
  which = (_: Variable) => true,
): Node[] {
  if (renames.size === 0) return [];
  const functions = namedFunctionsIn(statements);
  return statements.filter((statement) => {
    const exposed = new Set([...exposedIn(statement), ...handedOnIn(statement, functions)]);
    const variables = allOfKind(statement, "variable").filter(
      (variable) => renames.has(variable.name) && which(variable),
    );
    for (const variable of variables) variable.name = renames.get(variable.name) ?? variable.name;
    return variables.some((variable) => exposed.has(variable));
  });
}

/** Whether the code may get at a variable without naming it as one: by `get()`, `locals()`, or a word in a string. */
export function mayReach(statements: Node[], names: string[]): boolean {
  return statements
    .flatMap((statement) => allOfKind(statement, "call"))
    .some(
      (call) =>
        /^(hides|looks)$/.test(call.entry?.effect ?? "") || wordsGivenTo(call).some((word) => names.includes(word)),
    );
}

/**
 * The variables that are more than names for their code. Among a table's columns, a call is made anew for each group. And
 * a list that is named twice is one list.
 */
function pinnedIn(statements: Node[], sharesObjects: boolean): Set<string> {
  const nodes = statements.flatMap((statement) => allOf(statement));
  const namesIn = (all: Node[]): string[] => all.flatMap((one) => (one.kind === "variable" ? one.name : []));
  const isMasked = (one: Node): boolean => one.kind === "argument" && one.evaluation === "masked" && !one.isSubject;
  const [uses, masked] = [
    groupBy(namesIn(nodes), String),
    new Set(namesIn(nodes.filter(isMasked).flatMap((one) => allOf(one)))),
  ];
  const pinned = nodes.flatMap((node) => {
    if (node.kind !== "assignment" || node.target.kind !== "variable") return [];
    const { target, value } = node;
    const isPinned = sharesObjects
      ? value?.kind === "collection" && value.type !== "tuple" && (uses.get(target.name)?.length ?? 0) > 2
      : masked.has(target.name) && allOfKind(value, "call").some(({ entry }) => entry?.gives !== "items");
    return isPinned ? target.name : [];
  });
  return new Set(pinned);
}

/** For each statement of either version, as it was given, how it compares. */
export function likenessOf(
  before: Version,
  after: Version,
  options: { sharesObjects: boolean; isBody: boolean; doubted: Node[] },
): Map<Span, Likeness>[] {
  const sides = [before, after].map((version) => {
    const temporaries = [...setIn(version.statements)].filter(version.isOwn);
    const pinned = pinnedIn(temporaries.length > 0 ? version.statements : [], options.sharesObjects);
    const rewriting: Rewriting = {
      isTemporary: (name) => version.isOwn(name) && !pinned.has(name),
      sharesObjects: options.sharesObjects,
      absorbed: new Map(),
      doubted: new Set(options.doubted),
    };
    const isReached =
      (temporaries.length > 0 || options.doubted.length > 0) && mayReach(version.statements, temporaries);
    const statements = (options.isBody ? rewrittenBody : rewritten)(version.statements, rewriting);
    return {
      version,
      rewriting,
      isReached,
      statements,
      shapes: statements.map(shaper().shapeOf),
      exact: shaper(version).shapeOf,
    };
  });
  const [olds, news] = sides;
  if (!olds || !news) return [];
  const partners = new Map(equalPlaces(olds.shapes, news.shapes));
  const taken = new Set(partners.values());
  for (const [old, statement] of olds.statements.entries()) {
    const current = partners.has(old)
      ? -1
      : news.shapes.findIndex((shape, at) => shape === olds.shapes[old] && !taken.has(at));
    if (current < 0) continue;
    // It may have moved past statements that have nothing to do with it.
    const crossed = [...partners].filter(([a, b]) => a < old !== b < current).map(([a]) => a);
    const between = olds.statements.filter(
      (_, at) =>
        crossed.includes(at) || (at !== old && !partners.has(at) && (at - old) * ((crossed.at(-1) ?? old) - at) >= 0),
    );
    if (crossed.length === 0 || !between.every((other) => commute(statement, other, olds.rewriting))) continue;
    partners.set(old, current);
    taken.add(current);
  }

  const paired = new Map<Node | undefined, Likeness>();
  for (const [old, current] of partners) {
    const [a, b] = [olds.statements[old] as Node, news.statements[current] as Node];
    const isRewritten = olds.rewriting.absorbed.has(a) || news.rewriting.absorbed.has(b);
    const isDoubted =
      olds.rewriting.doubted.has(a) ||
      news.rewriting.doubted.has(b) ||
      (isRewritten && (olds.isReached || news.isReached));
    const likeness = isDoubted || olds.exact(a) !== news.exact(b) ? "reworded" : "same";
    paired.set(a, likeness).set(b, likeness);
  }
  return sides.map(({ statements, rewriting }) => {
    const verdicts = new Map<Span, Likeness>();
    for (const statement of statements) {
      for (const source of [statement, ...(rewriting.absorbed.get(statement) ?? [])])
        verdicts.set(source, worst([verdicts.get(source), paired.get(statement) ?? "different"]));
    }
    const isAnyDoubted = options.isBody && rewriting.doubted.size > 0;
    return isAnyDoubted
      ? new Map([...verdicts].map(([source, likeness]) => [source, worst([likeness, "reworded"])]))
      : verdicts;
  });
}

export function worst(all: (Likeness | undefined)[]): Likeness {
  return all.includes("different") ? "different" : all.includes("reworded") ? "reworded" : "same";
}
