import type { Unit } from "../../../languages/language.js";
import { shaper } from "../../../program/shapes.js";
import type { Node } from "../../../program/tree.js";
import { allOf, allOfKind, argumentsIn, holds, rootOf } from "../../../program/walk.js";
import { groupBy } from "../../../sets.js";
import { shorten } from "../../../text.js";
import type { Pair } from "../../diff/edit.js";
import type { Fact } from "../fact.js";
import { QUOTE_LENGTH, quote, textOf, titleOf, valuesOf } from "../quote.js";
import { implies, isPresence, namesIn } from "./parts.js";
import { areSame, originsOf, type Step } from "./tables.js";
import { keepsUnknown, type Placed, partsIn, partText, stepText, type Version } from "./version.js";

// What one call or statement gained or lost is held against all that the other version does to the same table.

/** The facts that say of some code that it came or went. */
const HELD = /^(conditions|presence|passes|members)$/;

/** The version that has what a fact tells of, and the other one. */
interface Sides {
  own: Version;
  other: Version;
  unit: Unit;
  /** Each is worked out when a fact first asks. */
  statements?: Statements;
  parts?: Placed[];
}

/** Facts come in the order of the code, so a long run of them is about one table. */
const lastAsked = new WeakMap<Version, { step: Step; parts: Placed[] }>();

/** The parts of a version that have a say in the same table, before it was made or since. */
function partsOn(version: Version, { step }: Placed): Placed[] {
  const last = lastAsked.get(version);
  if (last?.step.table === step.table && last.step.work?.job === step.work?.job) return last.parts;
  const origins = version.steps.flatMap(({ table }) => (areSame(table, step.table) ? originsOf(table) : []));
  const tables = new Set(origins);
  const isOn = ({ table }: Step): boolean =>
    tables.has(table) || (tables.size === 0 && originsOf(step.table).some((origin) => areSame(origin, table)));
  const parts = version.steps.filter((one) => one.work?.job === step.work?.job && isOn(one)).flatMap(partsIn);
  lastAsked.set(version, { step, parts });
  return parts;
}

/** The first runs whenever the second does. */
const runsWith = (one: Placed, other: Placed): boolean => other.step.guard.startsWith(one.step.guard);

/** The part of the other version that does all that this one does. */
function coverOf(placed: Placed, { own, other }: Sides): Placed | undefined {
  const { part, step } = placed;
  if (step.work?.job === "rows") {
    const covers = partsOn(other, placed).filter((one) => implies(one.part, part, !keepsUnknown(one.step)));
    return covers.find((one) => runsWith(one, placed)) ?? covers[0];
  }
  const isSame = (one: Placed): boolean => one.part.key === part.key;
  const [here, there] = [own, other].map((version) => partsOn(version, placed)) as Pair<Placed[]>;
  if (there.filter(isSame).length >= here.filter(isSame).length) return there.find(isSame);
  const isOpen = (one: Placed): boolean => one.part.column === "";
  return there.filter(isOpen).length > here.filter(isOpen).length ? there.find(isOpen) : undefined;
}

/** A condition on the same table that only the other version has, and that may say the same in other words. */
function rivalOf(placed: Placed, { own, other }: Sides): Placed | undefined {
  const known = new Set(partsOn(own, placed).map(({ part }) => part.key));
  const names = namesIn(placed.part, placed.step.source);
  return partsOn(other, placed).find(
    ({ part, step }) =>
      !known.has(part.key) &&
      !implies(placed.part, part, true) &&
      (part.node.kind === "variable" || namesIn(part, step.source).some((name) => names.includes(name))),
  );
}

function partsOfUnit(sides: Sides): Placed[] {
  const { own, unit } = sides;
  sides.parts ??= own.steps.filter(({ node, isInHelper }) => !isInHelper && holds(unit.syntax, node)).flatMap(partsIn);
  return sides.parts;
}

/** Conditions that came or went in one filter, and that another one covers. */
function withoutCovered(fact: Fact, conditions: string[], isAdded: boolean, sides: Sides): Fact[] {
  const filters = partsOfUnit(sides).filter(({ step }) => step.work?.job === "rows");
  const isMissing = "rows" in fact && fact.rows?.by === "missing";
  const overlaps = conditions.map((text): Fact[] => {
    const isMeant = ({ part }: Placed): boolean =>
      (isMissing && isPresence(part) ? allOf(part.node) : [part.node]).some(
        (one) => shorten(textOf(sides.own, one), QUOTE_LENGTH) === text,
      );
    const meant = filters.filter(isMeant);
    const covers = meant.flatMap((placed) => coverOf(placed, sides) ?? rivalOf(placed, sides) ?? []);
    const [[placed], [cover]] = [meant, covers];
    return placed && cover && covers.length === meant.length
      ? [
          {
            type: "overlap",
            isAdded,
            code: partText(placed),
            other: partText(cover),
            ...(!runsWith(cover, placed) && { isGuarded: true }),
            ...(!coverOf(placed, sides) && { isUnsure: true }),
          },
        ]
      : [];
  });
  const rest = conditions.filter((_, at) => overlaps[at]?.length === 0);
  if (rest.length === conditions.length) return [fact];
  const rows = "rows" in fact && fact.rows && "code" in fact.rows && { rows: { ...fact.rows, code: rest } };
  return [
    ...(rest.length > 0 ? [{ ...fact, ...("code" in fact && { code: rest }), ...rows } as Fact] : []),
    ...overlaps.flat(),
  ];
}

/** A bound that moved lets no other rows pass where the table has a tighter one. */
function isOutdone(subject: string, sides: Pair<Sides>): boolean {
  const bounds = sides.map((side) =>
    partsOfUnit(side).filter(({ part }) => part.bound && textOf(side.own, part.node).includes(subject)),
  );
  return bounds.every(
    (own, at) => own.length > 0 && own.every((placed) => coverOf(placed, sides[at] as Sides) !== undefined),
  );
}

/** The same keys are spread over more calls, or fewer. */
function isRegrouped(sides: Pair<Sides | undefined>): boolean {
  const [olds = [], news = []] = sides.map((side) =>
    (side ? partsOfUnit(side) : []).filter(({ step }) => step.work?.job === "groups"),
  );
  const keysOf = (all: Placed[]): string => all.map(({ part }) => part.key).join();
  const callsOf = (all: Placed[]): number => new Set(all.map(({ step }) => step)).size;
  return keysOf(olds) === keysOf(news) && callsOf(olds) !== callsOf(news);
}

/** Whether the other version has as many of what `find` finds. */
function hasAsMany({ own, other }: Sides, find: (version: Version) => Node[]): boolean {
  const count = find(own).length;
  return count > 0 && find(other).length >= count;
}

/** A step that came or went here has only moved, if the other version does it to the same table as often. */
function heldStep(fact: Extract<Fact, { type: "join" | "presence" }>, sides: Sides | undefined): Fact {
  if (!sides) return fact;
  const isMeant = (step: Step): boolean =>
    step.node.kind === "call" &&
    (fact.type === "join"
      ? step.node.entry?.does === "join" && valuesOf(step, argumentsIn(step.node, "table")) === fact.table
      : stepText(step) === fact.code.join());
  const meant = sides.own.steps.filter(
    (step) => !step.isInHelper && holds(sides.unit.syntax, step.node) && isMeant(step),
  );
  const hasMoved = ({ shape, table }: Step): boolean =>
    hasAsMany(sides, ({ steps }) =>
      steps.flatMap((one) => (one.shape === shape && areSame(one.table, table) ? one.node : [])),
    );
  if (meant.length === 0 || !meant.every(hasMoved)) return fact;
  return fact.type === "join"
    ? { type: "statementMoved", code: fact.table ?? "", isJoin: true }
    : { type: "stepMoved", code: fact.code.join(), before: null, after: null };
}

/** Both versions' statements, as each fact of one unit looks for them. */
interface Statements {
  quoted(code: string): Node | undefined;
  twinsIn(version: Version, statement: Node): Node[];
}

function statementsOf({ own, other, unit }: Sides): Statements {
  const { shapeOf } = shaper();
  const keyOf = (one: Node): string => `${one.kind} ${shapeOf(one)}`;
  const inUnit = own.statements.filter((one) => holds(unit.syntax, one));
  const byQuote = groupBy(inUnit, (one) => quote(unit, one));
  const byShape = new Map([own, other].map((version) => [version, groupBy(version.statements, keyOf)]));
  return {
    quoted: (code) => byQuote.get(code)?.[0],
    twinsIn: (version, statement) => byShape.get(version)?.get(keyOf(statement)) ?? [],
  };
}

function heldStatement(fact: Extract<Fact, { type: "presence" }>, sides: Sides): Fact {
  sides.statements ??= statementsOf(sides);
  const { quoted, twinsIn } = sides.statements;
  const statement = quoted(fact.code.join());
  if (!statement) return fact;
  if (hasAsMany(sides, (version) => twinsIn(version, statement)))
    return { type: "statementMoved", code: fact.code.join() };
  const parts = partsOfUnit(sides).filter(({ step }) => holds(statement, step.node));
  // Without its effect, it is only quoted as code that came or went.
  const isDone = !fact.isAdded || statement.kind === "assignment";
  return isDone && parts.some((placed) => coverOf(placed, sides)) ? { ...fact, effect: undefined } : fact;
}

/** `units` are the two versions of the unit whose facts these are. */
export function heldAgainstSteps(facts: Fact[], units: Pair<Unit | undefined>, versions: () => Pair<Version>): Fact[] {
  const known: (Sides | undefined)[] = [];
  const sidesOf = (isAdded: boolean): Sides | undefined => {
    const at = Number(isAdded);
    const [unit, [before, after]] = [units[at], versions()];
    known[at] ??= unit && (isAdded ? { unit, own: after, other: before } : { unit, own: before, other: after });
    return known[at];
  };
  const held = facts.flatMap((fact): Fact[] => {
    const isStep = fact.type === "join" || (fact.type === "presence" && fact.role === "step");
    if (isStep) return [heldStep(fact, sidesOf(fact.isAdded))];
    const rows = "rows" in fact ? fact.rows : undefined;
    if (rows?.by === "bound") {
      const [old, current] = [sidesOf(false), sidesOf(true)];
      const isVoid = rows.keeps && old && current && isOutdone(rows.subject, [old, current]);
      return [isVoid ? ({ ...fact, rows: { ...rows, keeps: undefined } } as Fact) : fact];
    }
    if (fact.type === "transition" && fact.role === "groups")
      return [isRegrouped([sidesOf(false), sidesOf(true)]) ? { ...fact, role: "expression" } : fact];
    const claim = rows ? (rows.by === "conditions" || rows.by === "missing") && rows : HELD.test(fact.type) && fact;
    const sides = claim && "isAdded" in claim && sidesOf(claim.isAdded);
    if (!claim || !sides || !("code" in claim) || !Array.isArray(claim.code)) return [fact];
    const { code, isAdded } = claim;
    const elsewhereIf = (isThere: boolean): Fact[] => [isThere ? { ...fact, isElsewhere: true } : fact];
    const isCovered = (job: string): boolean => {
      const meant = partsOfUnit(sides).filter(
        (placed) => placed.step.work?.job === job && code.some((text) => text.includes(partText(placed))),
      );
      return meant.length > 0 && meant.every((placed) => coverOf(placed, sides));
    };
    if (rows || fact.type === "conditions" || (fact.type === "presence" && fact.role === "rows"))
      return withoutCovered(fact, code, isAdded, sides);
    if (fact.type === "presence")
      return fact.role === "statement"
        ? [heldStatement(fact, sides)]
        : elsewhereIf(fact.role === "groups" && isCovered("groups"));
    if (fact.type === "passes" && fact.as) return elsewhereIf(fact.as === "made" && isCovered("sets"));
    const quotes = (version: Version, nodes: Node[], text: string): Node[] =>
      nodes.filter((node) => node.end - node.start >= text.length && textOf(version, node) === text);
    if (fact.type === "passes") {
      const argumentsOf = ({ statements }: Version): Node[] =>
        statements
          .flatMap((statement) => allOfKind(statement, "call"))
          .flatMap((call) => (titleOf(call) === fact.callee ? call.arguments : []));
      const isMoved = (text: string): boolean => hasAsMany(sides, (one) => quotes(one, argumentsOf(one), text));
      return elsewhereIf(code.every(isMoved));
    }
    if (fact.type !== "members" || fact.callee || fact.as !== "items") return [fact];
    const itemsOf = ({ statements }: Version): Node[] =>
      statements
        .flatMap((statement) => [statement, ...allOfKind(statement, "block").flatMap((block) => block.statements)])
        .filter((one) => rootOf(one.kind === "assignment" ? one.target : one)?.name === fact.subject)
        .flatMap((one) => allOfKind(one, "literal"));
    return elsewhereIf(code.every((text) => hasAsMany(sides, (one) => quotes(one, itemsOf(one), text))));
  });
  // A condition that took another's place is told once, with the one that went.
  const isMirror = (fact: Fact): boolean =>
    fact.type === "overlap" &&
    fact.isAdded &&
    held.some((one) => one.type === "overlap" && one.isUnsure && one.code === fact.other && one.other === fact.code);
  return held.filter((fact) => !isMirror(fact));
}
