import { consequenceOf } from "../../changes/facts/consequence.js";
import { bodiesOf, headOf, quote } from "../../changes/facts/quote.js";
import { type Deed, outlineOf, statementDeed } from "../../changes/outline.js";
import type { Unit } from "../../languages/language.js";
import type { Lambda, Node } from "../../program/tree.js";
import { allOfKind, runsAtOnce } from "../../program/walk.js";
import { code, list } from "../../text.js";
import { deedOf } from "../../wording/clauses.js";
import { deedsClause } from "../../wording/deeds.js";
import { codes } from "../../wording/lists.js";
import type { Intent } from "../question.js";
import type { Ground } from "./ground.js";

// What a unit's tree shows of it as it stands.

/** `answers` is the intent for which it is offered. Without one, it only backs a claim. */
export type Statement = Pick<Ground, "text" | "ways"> & { answers?: Intent };

const MOST = { steps: 6, checks: 3, parameters: 8 };

const stated = (clause: string, answers?: Intent): Statement => ({ text: `It ${clause}.`, ways: [], answers });

function statementsOf(tree: Node): Node[] {
  const all = tree.kind === "function" ? tree.body.statements : tree.kind === "block" ? tree.statements : [tree];
  return all.filter(({ kind }) => kind !== "imports");
}

/** A branch that only returns or raises. */
function checkIn(unit: Unit, statement: Node): string | undefined {
  if (statement.kind !== "branch" || statement.otherwise || statement.body.statements.length !== 1) return undefined;
  const consequence = consequenceOf(unit, statement.body);
  return consequence && consequence.how !== "run"
    ? `${deedOf(consequence)} when ${code(quote(unit, statement.condition))}`
    : undefined;
}

function stepIn(unit: Unit, statement: Node): string {
  const hasBody = bodiesOf(statement).length > 0;
  const deed = hasBody ? undefined : statementDeed(unit, statement);
  if (deed && deed.does !== "shows") return deedsClause([deed]);
  return checkIn(unit, statement) ?? `runs ${code(hasBody ? `${headOf(unit, statement)} …` : quote(unit, statement))}`;
}

function stepsOf(unit: Unit, statements: Node[]): Statement[] {
  const steps = statements.map((statement) => stepIn(unit, statement));
  const skipped = steps.length - MOST.steps;
  const shown =
    skipped > 1 ? [...steps.slice(0, MOST.steps - 1), `runs ${skipped} more statements`, steps.at(-1)] : steps;
  return steps.length > 0 ? [stated(shown.join("; then it "), "how")] : [];
}

/** A check holds only where those before it let the call through. */
function checksOf(unit: Unit, statements: Node[]): Statement[] {
  const leaving = statements.filter((statement) => allOfKind(statement, "exit", runsAtOnce).length > 0);
  const checks = leaving.map((statement) => checkIn(unit, statement));
  const end = checks.indexOf(undefined);
  const [first, ...others] = checks.slice(0, Math.min(end < 0 ? checks.length : end, MOST.checks));
  if (!first) return [];
  const ways = [first.replace(/^raises `[^`]+`/, "raises an error")];
  return [{ ...stated(first), ways }, stated([first, ...others].join("; otherwise it "), "property")];
}

function usageOf(unit: Unit, { parameters }: Lambda): Statement[] {
  const own = parameters.filter(({ name }, at) => !(unit.owner && at === 0 && /^(self|cls)$/.test(name)));
  const names = own.map(({ name }) => name);
  const takes = own.length > 0 ? `takes ${codes(names, MOST.parameters)}` : "takes no arguments";
  const defaults = own.flatMap(({ name, default: value }) =>
    value ? `${code(name)} defaults to ${code(quote(unit, value))}` : [],
  );
  return [
    stated([takes, list(defaults.slice(0, MOST.parameters))].filter(Boolean).join("; "), "usage"),
    { ...stated(takes), ways: [takes.replace("takes", "takes parameters")] },
    ...defaults.map((clause) => ({ text: `${clause}.`, ways: [] })),
  ];
}

/** What says more of a function than its last line does. */
export function isWork({ does }: Deed): boolean {
  return /^(reads|writes|fits|tests|plots|filters|joins|groups|sets column)$/.test(does);
}

export function statementsOn(unit: Unit, tree: Node): Statement[] {
  const { deeds } = outlineOf(unit, tree);
  const statements = statementsOf(tree);
  const whole = deedsClause(deeds);
  const results = deeds.filter(({ does }) => does === "returns" || does === "yields");
  // One of several results is not what it returns.
  const parts = [...deeds.filter((deed) => !results.includes(deed)).map((deed) => [deed]), results];
  return [
    ...(whole ? [stated(whole, "what")] : []),
    ...parts.flatMap((part) =>
      part.length > 0 ? stated(deedsClause(part), part === results ? "property" : undefined) : [],
    ),
    ...(tree.kind === "class" ? [] : stepsOf(unit, statements)),
    ...(tree.kind === "function" ? [...checksOf(unit, statements), ...usageOf(unit, tree)] : []),
  ];
}
