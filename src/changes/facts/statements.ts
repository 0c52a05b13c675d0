import type { Unit } from "../../languages/language.js";
import { shaper } from "../../program/shapes.js";
import type { Block, Imports, Node } from "../../program/tree.js";
import { allOf, allOfKind, variablesSetBy } from "../../program/walk.js";
import { groupBy, without } from "../../sets.js";
import { shorten } from "../../text.js";
import type { Replacement } from "../diff/edit.js";
import { aroundOf, guardOf, isCaught, isStillRefused, refusalIn, wrapperOf } from "./consequence.js";
import { isInInnerFunction } from "./context.js";
import { caughtBy, effectOf, effectsOf, errorOf } from "./effects.js";
import type { Fact } from "./fact.js";
import { mayStandIn, movementTeller } from "./movement.js";
import { bodiesOf, goingOn, headOf, outline, quote, textOf, type Versions } from "./quote.js";

export function isStatementEdit({ within, before, after }: Replacement): boolean {
  return within[0]?.[0].kind === "block" && !(before && after);
}

/** The code of a statement, with `…` for the arguments that other facts have `told`. */
export function outlineOf(unit: Unit, statement: Node, told: Set<Node>): string {
  return outline(
    unit,
    statement,
    allOfKind(statement, "argument").filter((argument) => told.has(argument)),
  );
}

/** Facts for whole statements that came or went. */
export function statementFacts(versions: Versions, edits: Replacement[], told: Set<Node>): Fact[] {
  const { before, after } = versions;
  const { shapeOf: exactly } = shaper();
  const shapeOf = (node: Node): string => exactly(node.kind === "exit" && node.isImplicit ? node.value : node);
  /** The statements in these nodes, at any depth. */
  const shapesIn = (nodes: Node[]): Set<string> =>
    new Set(
      [...nodes, ...nodes.flatMap((node) => allOfKind(node, "block")).flatMap(({ statements }) => statements)].map(
        shapeOf,
      ),
    );
  const holdsOneOf = (others: Node[], node: Node): boolean => {
    const inner = shapesIn([node]);
    return inner.size > 1 && others.some((other) => inner.has(shapeOf(other)));
  };
  /** A statement that wraps existing code may bring code of its own beside it. */
  function wrapping(unit: Unit, statement: Node, others: Node[], isAdded: boolean): Fact[] {
    const branches = statement.kind === "loop" ? [] : bodiesOf(statement);
    const beside = branches.filter((branch) => !holdsOneOf(others, branch));
    const shapes = new Set(others.map(shapeOf));
    const kept = allOfKind(statement, "block").flatMap(({ statements }) =>
      statements.filter((one) => shapes.has(shapeOf(one))),
    );
    const own = branches
      .flatMap((branch) => (beside.includes(branch) ? [] : branch.statements))
      .filter((one) => !kept.includes(one) && !holdsOneOf(others, one))
      .map((one): Fact => ({ type: "presence", role: "statement", isAdded, code: [outlineOf(unit, one, told)] }));
    const origin = edits.find((edit) => {
      const other = isAdded ? edit.before : edit.after;
      return other && kept.some((one) => shapeOf(one) === shapeOf(other));
    });
    const around =
      origin &&
      aroundOf(
        statement,
        origin.within.map((pair) => pair[isAdded ? 0 : 1]),
      );
    const mayStillHold =
      statement.kind === "branch"
        ? !statement.otherwise && mayStandIn(others, statement)
        : !isAdded && caughtBy(unit, statement).length > 0 && isCaught(origin?.within.map(([, node]) => node) ?? []);
    if (kept[0] && (around || mayStillHold)) {
      const [code, head] = [goingOn(quote(unit, kept[0]), kept.length > 1), headOf(unit, statement)];
      if (around === "twin") return [{ type: "statementMoved", code, into: head, isAnother: true }, ...own];
      return [{ type: "statementMoved", code, ...(isAdded ? { into: head } : { outOf: head }) }, ...own];
    }
    // In an `else`, the head's condition is false.
    const isLater = beside[0] !== undefined && beside[0] === branches[0];
    const direct = statement.kind === "branch" ? branches[Number(isLater)]?.statements : undefined;
    const isDirect =
      statement.kind === "branch" &&
      kept.every((one) => direct?.includes(one)) &&
      branches.length - beside.length === 1;
    const isWhole = isDirect && direct?.length === kept.length;
    const isAsBefore = isWhole && isLater && kept.length === others.length;
    const otherwise = isDirect && beside[0] && { effects: effectsOf(unit, beside[0], 1), isAsBefore: isWhole };
    const catches = caughtBy(unit, statement);
    return [
      {
        type: "wrapped",
        isAdded,
        code: wrapperOf(unit, statement, kept),
        isLater,
        kept: goingOn(shorten(quote(unit, kept[0] ?? statement), 50), kept.length > 1),
        ...(isDirect && { condition: quote(unit, statement.condition) }),
        ...(catches.length > 0 && { catches }),
        ...(isAsBefore && statement.body.statements.length > 1 && assignedIn(statement.body)),
        ...(otherwise && { otherwise }),
      },
      ...(isAdded && !edits.some((edit) => edit.after === statement && isInBranch(edit))
        ? refusalIn(unit, statement)
        : []),
      ...own,
      ...beside.flatMap(({ statements: [first] }): Fact[] =>
        first ? [{ type: "presence", role: "sideBranch", isAdded, code: [quote(unit, first)] }] : [],
      ),
    ];
  }

  const gone = edits.flatMap((edit) => edit.before ?? []);
  const come = edits.flatMap((edit) => edit.after ?? []);
  const [inGone, inCome] = [shapesIn(gone), shapesIn(come)];
  const movement = movementTeller(versions);
  const facts: Fact[] = [];
  const plain: Replacement[] = [];
  for (const edit of edits) {
    const { before: old, after: current } = edit;
    if (current && gone.some((node) => shapeOf(node) === shapeOf(current)))
      facts.push(
        movement(
          edit,
          edits.find((one) => one.before && shapeOf(one.before) === shapeOf(current)),
        ),
      );
    else if ((current && inGone.has(shapeOf(current))) || (old && inCome.has(shapeOf(old)))) {
      // Told with the statement that it entered or left.
    } else if (current && holdsOneOf(gone, current)) facts.push(...wrapping(after, current, gone, true));
    else if (old && holdsOneOf(come, old)) facts.push(...wrapping(before, old, come, false));
    else plain.push(edit);
  }

  for (const neighbours of groupBy(plain, (edit) => edit.within[0]?.[0]).values()) {
    const [old, current] = [neighbours[0]?.before, neighbours[1]?.after];
    const [a, b] = neighbours[0]?.within[0] ?? [];
    if (
      neighbours.length === 2 &&
      old &&
      current &&
      a?.kind === "block" &&
      b?.kind === "block" &&
      a.statements.indexOf(old) === b.statements.indexOf(current)
    ) {
      facts.push({
        type: "replaced",
        before: outlineOf(before, old, told),
        after: outlineOf(after, current, told),
        raises: [old, current].some((node) => exitOf(node)?.how === "raise"),
        ...(bodiesOf(old).length > 0 && { head: headOf(before, old) }),
        ...(neighbours[1] &&
          !isInInnerFunction(neighbours[1]) && {
            effect: effectOf(after, current),
            ...guardOf(versions, neighbours[1]),
          }),
      });
      continue;
    }
    // A check that went while new calls came may only have moved into one of them.
    const isDelegated = neighbours.some((edit) => edit.after?.kind === "call");
    for (const edit of neighbours) {
      if (edit.after)
        facts.push(
          ...(isInBranch(edit) ? [] : refusalIn(after, edit.after)),
          describe(versions, edit.after, edit, told),
        );
      else if (edit.before && isDelegated)
        facts.push({
          type: "presence",
          role: "statement",
          isAdded: false,
          code: [outlineOf(before, edit.before, told)],
        });
      else if (edit.before) facts.push(describe(versions, edit.before, edit, told));
    }
  }
  return facts;
}

/** The values that an outer branch takes care of never come to this code. */
function isInBranch({ within }: Replacement): boolean {
  return within.some(([, node]) => node.kind === "branch");
}

/** The statement itself, or the only one that an `if` without other branches guards. */
function exitOf(statement: Node): Extract<Node, { kind: "exit" }> | undefined {
  const [only, ...more] = statement.kind === "branch" && !statement.otherwise ? statement.body.statements : [statement];
  return only?.kind === "exit" && more.length === 0 && !only.isImplicit ? only : undefined;
}

/** For a body that only assigns. */
function assignedIn({ statements }: Block): { beside?: { sets: string[]; from: string[] } } {
  const assignments = statements.flatMap((one) =>
    one.kind === "assignment" && one.target.kind === "variable" ? one : [],
  );
  const sets = assignments.flatMap(({ target }) => variablesSetBy(target).map(({ name }) => name));
  const nodes = assignments.flatMap(({ value }) => allOf(value));
  const bound = nodes.flatMap((node) =>
    node.kind === "comprehension"
      ? node.clauses.flatMap((clause) => ("over" in clause ? variablesSetBy(clause.variable) : []))
      : node.kind === "call"
        ? allOfKind(node.callee, "variable")
        : [],
  );
  const read = nodes.flatMap((node) => (node.kind === "variable" ? node.name : []));
  const from = without([...new Set(read)], [...sets, ...bound.map(({ name }) => name)]);
  return assignments.length === statements.length && from.length > 0
    ? { beside: { sets: [...new Set(sets)], from } }
    : {};
}

function describe(versions: Versions, statement: Node, edit: Replacement, told: Set<Node>): Fact {
  const isAdded = statement === edit.after;
  const unit = isAdded ? versions.after : versions.before;
  if (statement.kind === "imports" && unit.form === "function") {
    return {
      type: "imports",
      isAdded,
      names: statement.names.map(({ module, member }) => member ?? module),
      isInside: true,
    };
  }
  const exit = exitOf(statement);
  const around = edit.within.map((pair) => pair[isAdded ? 1 : 0]);
  const isMoot = exit?.how === "raise" && (isCaught(around) || (!isAdded && isStillRefused(versions, edit)));
  if ((exit?.how === "raise" && !isMoot) || exit?.how === "return") {
    const condition = statement.kind === "branch" ? quote(unit, statement.condition) : undefined;
    const isInner = isInInnerFunction(edit);
    const other = isAdded ? versions.before : versions.after;
    const isEarly =
      !isAdded &&
      exit.how === "return" &&
      exit.value !== undefined &&
      textOf(other, other.syntax).includes(textOf(unit, exit.value));
    return {
      type: "exit",
      how: exit.how,
      isAdded,
      code: exit.value ? quote(unit, exit.value) : null,
      ...(exit.how === "raise" && errorOf(exit) && { error: errorOf(exit) }),
      ...guardOf(versions, edit),
      ...(condition && { condition }),
      ...(isInner && { isInner }),
      ...(condition && isEarly && { isEarly }),
    };
  }
  const isGuarded =
    statement.kind === "branch" ||
    (statement.kind === "loop" && !statement.variable) ||
    (statement.kind === "other" && statement.label.startsWith("assert"));
  const other = isAdded ? versions.before : versions.after;
  // "Now" and "no longer" would be false of what the other version does at another place.
  const { text } = other.file.source;
  const otherCode = other.form === "statements" ? text : text.slice(other.syntax.start, other.syntax.end);
  const isOnlyHere = !isMoot && !otherCode.includes(unit.file.source.text.slice(statement.start, statement.end));
  return {
    type: "presence",
    role: isGuarded ? "guarded" : "statement",
    isAdded,
    code: [outlineOf(unit, statement, told)],
    ...(isOnlyHere && !isInInnerFunction(edit) && { effect: effectOf(unit, statement), ...guardOf(versions, edit) }),
  };
}

/** The names that joined or left one import. */
export function importFacts(before: Imports, after: Imports): Fact[] {
  const spelt = ({ module, whole, member, local }: Imports["names"][number]): string => {
    const name = member ?? whole ?? module;
    return JSON.stringify([member ? module : "", name === local || whole || !local ? name : `${name} as ${local}`]);
  };
  const [olds, news] = [before.names.map(spelt), after.names.map(spelt)];
  const told = (keys: string[], isAdded: boolean): Fact[] =>
    keys
      .map((key) => JSON.parse(key) as string[])
      .map(([module, name = ""]) => ({ type: "imports", isAdded, names: [name], ...(module && { module }) }));
  return [...told(without(olds, news), false), ...told(without(news, olds), true)];
}

export function errorsIn(unit: Unit, tree: Node): (string | null)[] {
  return [
    ...new Set(
      allOf(tree).flatMap((node) =>
        node.kind === "exit" && node.how === "raise" ? [node.value ? quote(unit, node.value) : null] : [],
      ),
    ),
  ];
}
