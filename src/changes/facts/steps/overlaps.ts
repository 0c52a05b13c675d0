import type { Unit } from "../../../languages/language.js";
import { shaper } from "../../../program/shapes.js";
import type { Node } from "../../../program/tree.js";
import { allOf, allOfKind, argumentsIn, holds, rootOf, runsAtOnce } from "../../../program/walk.js";
import { groupBy } from "../../../sets.js";
import { shorten } from "../../../text.js";
import type { Pair } from "../../diff/edit.js";
import { crossedBy, MOST_CROSSINGS } from "../crossing.js";
import { withoutDirection } from "../direction.js";
import type { Fact } from "../fact.js";
import { QUOTE_LENGTH, quote, textOf, titleOf, valuesOf } from "../quote.js";
import {
  coverOf,
  isOutdone,
  mayBeOffset,
  partsOfUnit,
  rivalOf,
  runsWith,
  type Sides,
  type Statements,
} from "./covers.js";
import { isPresence } from "./parts.js";
import { areSame, type Step } from "./tables.js";
import { type Placed, partText, stepText, type Version } from "./version.js";

// What one call or statement gained or lost is held against all that the other version does to the same table.

/** The facts that say of some code that it came or went. */
const HELD = /^(conditions|presence|passes|members)$/;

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

function statementsOf({ own, other, unit }: Sides): Statements {
  const { shapeOf } = shaper();
  const keyOf = (one: Node): string => `${one.kind} ${shapeOf(one)}`;
  const inUnit = own.statements.filter((one) => holds(unit.syntax, one));
  const byQuote = groupBy(inUnit, (one) => quote(unit, one));
  const atAnyDepth = ({ statements }: Version): Node[] =>
    statements.flatMap((one) => [one, ...allOfKind(one, "block", runsAtOnce).flatMap((block) => block.statements)]);
  const byShape = new Map([own, other].map((version) => [version, groupBy(atAnyDepth(version), keyOf)]));
  const twinsIn = (version: Version, statement: Node): Node[] => byShape.get(version)?.get(keyOf(statement)) ?? [];
  let asked = 0;
  return {
    crossingOf(statement, isAdded) {
      const [twin, rival] = twinsIn(other, statement);
      if (rival || ++asked > MOST_CROSSINGS) return undefined;
      const [before, after] = isAdded ? [other, own] : [own, other];
      const moved: Pair<Node | undefined> = isAdded ? [twin, statement] : [statement, twin];
      return crossedBy(moved, [before.statements, after.statements], keyOf, (one) => quote(after, one));
    },
    quoted: (code) => byQuote.get(code)?.[0],
    twinsIn,
  };
}

function heldStatement(fact: Extract<Fact, { type: "presence" }>, sides: Sides): Fact {
  sides.statements ??= statementsOf(sides);
  const { quoted, twinsIn, crossingOf } = sides.statements;
  const statement = quoted(fact.code.join());
  if (!statement) return fact;
  if (hasAsMany(sides, (version) => twinsIn(version, statement))) {
    const past = crossingOf(statement, fact.isAdded);
    return { type: "statementMoved", code: fact.code.join(), ...(past && { past }) };
  }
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
  const directed = (fact: Fact): Fact => {
    const rows = "rows" in fact ? fact.rows : undefined;
    if (!rows?.keeps || rows.by === "part") return fact;
    const [old, current] = [sidesOf(false), sidesOf(true)];
    const isVoid = rows.by === "bound" && old && current && isOutdone(rows.subject, [old, current]);
    const [code = "", sides] = "subject" in rows ? [rows.subject, current] : [rows.code[0], sidesOf(rows.isAdded)];
    return isVoid || (sides && mayBeOffset(code, sides)) ? withoutDirection(fact) : fact;
  };
  const held = facts.map(directed).flatMap((fact): Fact[] => {
    const isStep = fact.type === "join" || (fact.type === "presence" && fact.role === "step");
    if (isStep) return [heldStep(fact, sidesOf(fact.isAdded))];
    const rows = "rows" in fact ? fact.rows : undefined;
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
