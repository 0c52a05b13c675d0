import type { Unit } from "../../languages/language.js";
import { calleeName, nodesOf } from "../../languages/syntax.js";
import { shaper } from "../../program/shapes.js";
import type { Block, Branch, Node } from "../../program/tree.js";
import { allOf, allOfKind, itemsOf, runsAtOnce, stringOf } from "../../program/walk.js";
import { shorten } from "../../text.js";
import type { Pair, Replacement } from "../diff/edit.js";
import { differingParts, operandsOf, shiftOf } from "./direction.js";
import { effectsOf, errorOf } from "./effects.js";
import type { Consequence, Fact, Guard, Transition } from "./fact.js";
import { bodiesOf, goingOn, headOf, outline, quote, textOf, type Versions } from "./quote.js";

// What follows from a condition, and what an edited value goes into.

export function consequenceOf(unit: Unit, { statements }: Block): Consequence | undefined {
  const [first, last] = [statements[0], statements.at(-1)];
  if (last?.kind === "exit" && (last.how === "return" || last.how === "raise"))
    return {
      how: last.how,
      code: last.value ? shorten(quote(unit, last.value), 60) : null,
      error: last.how === "raise" ? errorOf(last) : undefined,
    };
  return first && { how: "run", code: goingOn(shorten(quote(unit, first), 60), statements.length > 1) };
}

/** The branches around an edit, without which "when" would say too much. */
export function guardOf(
  { before, after }: Versions,
  { within, after: isThere }: Replacement,
  own?: Node,
): Pick<Transition, "under"> {
  const [side, unit] = isThere || own ? ([1, after] as const) : ([0, before] as const);
  const nodes = within.map((pair) => pair[side]);
  const under = nodes.reduceRight<Guard | undefined>((outer, node, at) => {
    if (node === own || node.kind !== "branch" || node.isMain || nodes[at - 1]?.kind !== "block") return outer;
    const code = shorten(textOf(unit, node.condition), 60);
    return { code, holds: nodes[at - 1] === node.body, ...(outer && { outer }) };
  }, undefined);
  return under ? { under } : {};
}

/** An error that is raised inside these nodes, the nearest first, may never leave them. */
export function isCaught(around: Node[]): boolean {
  return around.some((node, at) =>
    node.kind === "compound"
      ? node.runs === "tried" && node.body === around[at - 1] && node.clauses.some(({ label }) => /except/.test(label))
      : node.kind === "argument" && node.evaluation === "tested" && around[at - 1]?.kind !== "function",
  );
}

/** A check on a bound went, and the new version has a check that takes in the same values. */
export function isStillRefused(versions: Versions, { before: old, within }: Replacement): boolean {
  const refuses = ({ body, condition }: Branch): boolean => {
    const last = body.statements.at(-1);
    const isWider = (test: Node): boolean =>
      old?.kind === "branch" && shiftOf(versions, [old.condition, test])?.keeps === "more";
    return last?.kind === "exit" && last.how === "raise" && operandsOf(condition, /^(\|\|?|or)$/).some(isWider);
  };
  const block = within[0]?.[1];
  return block?.kind === "block" && block.statements.some((one) => one.kind === "branch" && refuses(one));
}

/** For a changed condition of a branch that still does the same. */
export function conditionalOf(
  versions: Versions,
  edit: Replacement,
  pair: Pair,
): Pick<Transition, "leadsTo" | "under"> {
  const { shapeOf } = shaper();
  const [old, branch] = edit.within.find(([, node]) => node.kind === "branch" && node.condition === pair[1]) ?? [];
  if (old?.kind !== "branch" || branch?.kind !== "branch" || shapeOf(old.body) !== shapeOf(branch.body)) return {};
  // In `a if test else b`, the body is a value.
  const consequence = bodiesOf(branch).length > 0 ? consequenceOf(versions.after, branch.body) : undefined;
  const around = edit.within.map(([, node]) => node);
  // What an inner function returns, or a `try` catches, is not what the unit does.
  const isInner = consequence?.how === "return" && around.slice(0, -1).some(({ kind }) => kind === "function");
  if (!consequence || isInner || (consequence.how === "raise" && isCaught(around))) return {};
  const runs = [
    { as: "allowed", operators: /^(\|\|?|or)$/ },
    { as: "required", operators: /^(&&?|and)$/ },
  ] as const;
  const [parts] = runs.flatMap(({ as, operators }) => {
    const [lost, gained] = differingParts(pair.map((node) => operandsOf(node, operators)) as Pair<Node[]>);
    const code = [
      ...lost.map((one) => quote(versions.before, one)),
      ...gained.map((one) => quote(versions.after, one)),
    ];
    return lost.length > 0 === gained.length > 0 ? [] : { as, isAdded: gained.length > 0, code };
  });
  const effects = consequence.how === "run" ? effectsOf(versions.after, branch.body, 1) : undefined;
  return { leadsTo: { ...consequence, parts, effects }, ...guardOf(versions, edit, branch) };
}

/** `if a … else if b … else`, as its conditions and its last body. */
function chainOf(branch: Branch): { conditions: Node[]; last: Block | undefined } {
  const [only, ...more] = branch.otherwise?.statements ?? [];
  const inner = only?.kind === "exit" && only.isImplicit ? only.value : only;
  const rest = inner?.kind === "branch" && more.length === 0 ? chainOf(inner) : undefined;
  return { conditions: [branch.condition, ...(rest?.conditions ?? [])], last: rest ? rest.last : branch.otherwise };
}

/** A new branch whose last `else` raises an error. */
export function refusalIn(unit: Unit, statement: Node): Fact[] {
  const { conditions = [], last } = statement.kind === "branch" ? chainOf(statement) : {};
  const exit = last?.statements.at(-1);
  if (exit?.kind !== "exit" || exit.how !== "raise") return [];
  const tests = conditions.map((test) =>
    test.kind === "operation" && test.operator === "==" && test.operands[1]?.kind === "literal"
      ? test.operands.map((operand) => quote(unit, operand))
      : [],
  );
  const subject = tests.every(([name]) => name === tests[0]?.[0]) ? tests[0]?.[0] : undefined;
  const code = subject ? tests.map(([, value = ""]) => value) : conditions.map((test) => quote(unit, test));
  return [{ type: "refusal", error: errorOf(exit), subject, code }];
}

/** `x` became `round(x, 2)`, or the other way round. */
export function passageOf(versions: Versions, pair: Pair): Transition["through"] {
  const { shapeOf } = shaper();
  const found = ([0, 1] as const).flatMap((side) => {
    const [outer, inner] = [pair[side], pair[1 - side] as Node];
    const unit = side ? versions.after : versions.before;
    const isCall = outer.kind === "call" && outer.style !== "brackets" && inner.kind !== "literal";
    const [held, again] = (isCall ? allOf(outer) : []).filter((node) => shapeOf(node) === shapeOf(inner));
    const isPassed = isCall && outer.arguments.some(({ value }) => value === held);
    if (!held || again || !isPassed || held.start < outer.start) return [];
    // The call may only have moved.
    const [here, there] = [unit, side ? versions.before : versions.after].map(
      ({ syntax }) => nodesOf(syntax).filter((node) => calleeName(node) === outer.name).length,
    ) as Pair<number>;
    if (there >= here) return [];
    return { isAdded: side === 1, value: shorten(textOf(unit, held), 60), code: outline(unit, outer, [held]) };
  });
  return found[0];
}

/** What is said by the call or the error whose text alone differs. */
export function messageOf({ within }: Replacement, pair: Node[]): Transition["message"] {
  const isText = (node: Node): boolean =>
    stringOf(node) !== undefined ||
    node.kind === "template" ||
    (node.kind === "call" && node.entry?.joins !== undefined && !node.entry.does);
  const inText = within.findLastIndex(([, node]) => node.kind === "template");
  if (inText < 0 && !pair.every(isText)) return undefined;
  let keyword = "";
  for (const [, node] of within.slice(Math.max(inText, 0))) {
    // A message may be a vector of lines.
    if (itemsOf(node)) continue;
    if (node.kind === "exit") return node.how === "raise" ? "error" : undefined;
    if (node.kind === "argument") keyword = node.keyword;
    else if (node.kind === "call") {
      const isRaised = within.some(
        ([, outer]) => outer.kind === "exit" && outer.how === "raise" && outer.value === node,
      );
      if (!/^(message|msg|text|)$/.test(keyword)) return undefined;
      if (node.entry?.says) return node.entry.says;
      if (node.entry?.joins === undefined && !node.entry?.args?.includes(":pattern") && !isRaised) return undefined;
    } else if (node.kind !== "template" && !(node.kind === "operation" && /^[+%]$/.test(node.operator)))
      return undefined;
  }
  return undefined;
}

/** A statement around existing code, by its head, or for a call with that code left out. */
export function wrapperOf(unit: Unit, statement: Node, kept: Node[]): string {
  if (bodiesOf(statement).length > 0) return headOf(unit, statement);
  const holders = allOfKind(statement, "argument", runsAtOnce).flatMap(({ value }) =>
    value?.kind === "block" && value.statements.some((one) => kept.includes(one)) ? value : [],
  );
  return outline(unit, statement, holders.length > 0 ? holders : kept, 160);
}

/** How code `within` these nodes is wrapped already as this statement would wrap it: by its `twin`, or `under` its tests. */
export function aroundOf(statement: Node, within: Node[]): "twin" | "under" | undefined {
  const { shapeOf } = shaper();
  const frameOf = (node: Node): string =>
    "body" in node ? shapeOf({ ...node, body: { ...node.body, statements: [] } }) : "";
  const holders = within.filter((node, at) => "body" in node && node.body === within[at - 1]);
  if (holders.some((node) => node.kind === statement.kind && frameOf(node) === frameOf(statement))) return "twin";
  const testsOf = (node: Node): string[] =>
    node.kind === "branch" ? operandsOf(node.condition, /^(&&|and)$/).map(shapeOf) : [];
  const held = holders.flatMap(testsOf);
  const isUnder =
    statement.kind === "branch" && !statement.otherwise && testsOf(statement).every((test) => held.includes(test));
  return isUnder ? "under" : undefined;
}
