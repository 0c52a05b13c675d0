import type { Role, Topic } from "../../../languages/analysis.js";
import type { Unit } from "../../../languages/language.js";
import { calleeName, isLiteral, nodesOf, type Syntax } from "../../../languages/syntax.js";
import { code } from "../../../text.js";
import type { Fact } from "../fact.js";
import { contrast, QUOTE_LENGTH, quote, textOf, type Versions } from "../quote.js";
import { type Comparison, compareCalls, type Side } from "./compare.js";
import { conditionChanges, sameConditions } from "./conditions.js";
import { likelyValue } from "./elsewhere.js";
import { type BoundCall, keywordOf, valueIn } from "./find.js";
import { termChanges } from "./formula.js";
import { analysisFact, type Telling, valuesOf } from "./telling.js";
import { selectionText } from "./whole.js";

export interface CallPair {
  before: BoundCall;
  after: BoundCall;
  /** The tree comparison did not look inside them, so no other fact will tell an argument apart. */
  replaced: boolean;
}

const LABELS: Partial<Record<Role, string>> = {
  rows: "Row filter",
  table: "Joined table",
  keys: "Join keys",
  family: "Model family",
  sample: "Model data",
  weights: "Model weights",
  sides: "Test sides",
  groups: "Grouping",
};

/** These are shown with their parameter and function, since `TRUE` or `0.2` says nothing alone. */
const OPTION_LABELS: Partial<Record<Role, string>> = {
  how: "Join type",
  pairing: "Test pairing",
  correction: "Correction",
  variances: "Equal variances",
  level: "Level",
  missing: "Missing values",
  split: "Split",
  seed: "Seed",
};

const SWAP_LABELS: Record<Topic, string> = {
  filter: "Filters with",
  join: "Joins with",
  grouping: "Groups with",
  model: "Model",
  test: "Test",
  missing: "Missing values",
  split: "Split",
  seed: "Seeds with",
  read: "Reads with",
  write: "Writes with",
};

/** What differs between two versions of a call. Whatever it does not cover is left to the facts on expressions. */
export function tellChanged(versions: Versions, pair: CallPair): Telling {
  const { before, after } = pair;
  const typed = before.joins !== undefined && after.joins !== undefined;
  const comparisons = compareCalls(before, after);
  const parts = comparisons.map((comparison): Telling => {
    const covers = [...comparison.before.given, ...comparison.after.given];
    if (comparison.role === "how" && typed) return { facts: [], covers };
    if (comparison.same) return { facts: [], covers: comparison.declared || pair.replaced ? covers : [] };
    const facts = roleFacts(versions, pair, comparison) ?? plainFacts(versions, pair, comparison);
    return { facts, covers: facts.length > 0 ? covers : [] };
  });
  const all = [tellCallee(pair), ...parts, tellOrder(pair, comparisons)];
  const facts = all.flatMap((part) => part.facts);
  const written = ({ given }: BoundCall): string => given.map((node) => node.shape).join();
  const equivalent = comparisons.every(({ same, role }) => same || (role === "how" && typed));
  if (facts.length === 0 && equivalent && !pair.replaced && written(before) !== written(after)) {
    facts.push({ kind: "spelling", text: `Passes the same values to ${code(after.title)}, written another way` });
  }
  return { facts, covers: facts.length > 0 || !pair.replaced ? all.flatMap((part) => part.covers) : [] };
}

function tellCallee({ before, after, replaced }: CallPair): Telling {
  const covers = [before.callee, after.callee];
  if (before.joins && after.joins && before.joins !== after.joins) {
    return { facts: [analysisFact(`Join: ${before.joins} → ${after.joins}`)], covers };
  }
  if (before.title === after.title || !after.topic) return { facts: [], covers: replaced ? covers : [] };
  const label = SWAP_LABELS[after.topic];
  const [old, current] = [code(before.title), code(after.title)];
  // Another function for the same job need not change the result.
  const fact: Fact = label.endsWith(" with")
    ? { kind: "step", text: `${label} ${current} instead of ${old}` }
    : analysisFact(`${label}: ${old} → ${current}`);
  return { facts: [fact], covers };
}

/** Order can matter to an unknown function, as it does to `mutate()`. */
function tellOrder({ after }: CallPair, comparisons: Comparison[]): Telling {
  const kept = comparisons.filter(({ same, declared, name }) => same && !declared && name !== "...");
  const starts = kept.map((comparison) => comparison.after.given[0]?.start ?? 0);
  if (starts.every((start, index) => start >= (starts[index - 1] ?? 0))) return { facts: [], covers: [] };
  return {
    facts: [{ kind: "argument", text: `Reorders the named arguments of ${code(after.title)}` }],
    covers: kept.flatMap((comparison) => [...comparison.before.given, ...comparison.after.given]),
  };
}

function roleFacts(versions: Versions, pair: CallPair, comparison: Comparison): Fact[] | undefined {
  const { role, name, before, after } = comparison;
  const { topic, title } = after.given.length > 0 ? pair.after : pair.before;
  if (!role) return undefined;
  const held = (unit: Unit, { given }: Side): string => given.map((node) => likelyValue(node, unit.file)?.shape).join();
  // A value that moved into a variable, or a variable that was renamed, changes no analysis.
  if (role !== "keys" && held(versions.before, before) === held(versions.after, after)) return undefined;
  const isSelection = ({ given: [given] }: Side): boolean =>
    /^(call|index)$/.test((given && valueIn(given)?.type) ?? "");
  // The edit inside it says more.
  if (role === "sample" && !pair.replaced && isSelection(before) && isSelection(after)) return undefined;
  if (role === "rows" && sameConditions(comparison))
    return [{ kind: "spelling", text: "Row filter has the same conditions, written another way" }];
  if (role === "formula") return formulaFacts(versions, pair, comparison);
  if ((role === "rows" || role === "groups") && before.given.length * after.given.length === 0) {
    const added = after.given.length > 0;
    const given = [...before.given, ...after.given];
    return [analysisFact(selectionText(added ? versions.after : versions.before, role, given, added))];
  }
  const isLong = (unit: Unit, { given }: Side): boolean => valuesOf(unit, given).length > QUOTE_LENGTH;
  if (role === "rows" && (isLong(versions.before, before) || isLong(versions.after, after))) {
    const changes = conditionChanges(versions, comparison);
    if (changes.length > 0) return changes.map(analysisFact);
  }
  const ownLabel = role === "path" ? topic && `File ${topic === "read" ? "read" : "written"}` : LABELS[role];
  const label = role === topic && role === "seed" ? "Seed" : ownLabel;
  if (label) return [analysisFact(`${label}: ${transition(versions, comparison)}`)];
  const option = OPTION_LABELS[role];
  const place = name === "..." ? code(title) : `${code(name)} in ${code(title)}`;
  return option ? [analysisFact(`${option} (${place}): ${transition(versions, comparison)}`)] : undefined;
}

function formulaFacts(versions: Versions, { after: call }: CallPair, comparison: Comparison): Fact[] | undefined {
  const formulaIn = (unit: Unit, { given: [given] }: Side): string => {
    const written = given && valueIn(given);
    const wrapped = /formula$/.test(calleeName(written) ?? "") ? written?.children[1] : undefined;
    const value = wrapped ? valueIn(wrapped) : written;
    if (value?.type === "string") return value.value;
    return value?.value === "~" ? textOf(unit, value) : "";
  };
  const subject = call.topic === "model" ? "Model" : `Formula in ${code(call.title)}`;
  const [old, current] = [formulaIn(versions.before, comparison.before), formulaIn(versions.after, comparison.after)];
  const changes = termChanges(subject, old, current);
  if (changes.length > 0) return changes.map(analysisFact);
  return call.topic === "model" ? [analysisFact(`Model formula: ${transition(versions, comparison)}`)] : undefined;
}

function plainFacts(versions: Versions, pair: CallPair, comparison: Comparison): Fact[] {
  const { name, declared, before, after } = comparison;
  const { replaced } = pair;
  const call = after.given.length > 0 ? pair.after : pair.before;
  const sides = [before, after];
  const title = code(call.title);
  const [only, ...more] = [...before.given, ...after.given];
  if (!only || !(declared || replaced) || call.node.type !== "call") return [];
  if (more.length === 0 && !sides.some((side) => side.given.length === 0 && side.fallback)) {
    const [lead, unit] = after.given.length > 0 ? ["Now", versions.after] : ["No longer", versions.before];
    return keywordOf(only) ? [{ kind: "argument", text: `${lead} passes ${quote(unit, only)} to ${title}` }] : [];
  }
  const values = [only, ...more].flatMap((given) => valueIn(given) ?? []);
  const simple = (value: Syntax): boolean => isLiteral(value) || nodesOf(value).length === 1;

  if (name.startsWith(".") || (more.length > 0 && !replaced && !values.every(simple))) return [];
  const kind = values.every(isLiteral) ? "constant" : "argument";
  return [{ kind, text: `${code(name)} in ${title}: ${transition(versions, comparison)}` }];
}

function transition(versions: Versions, { before, after }: Comparison): string {
  const [old, current] = contrast(valuesOf(versions.before, before.given), valuesOf(versions.after, after.given));
  const shown = ({ given, fallback }: Side, text: string): string => {
    if (given.length > 0) return text;
    return fallback ? `${code(fallback)} (default)` : "not given";
  };
  return `${shown(before, old)} → ${shown(after, current)}`;
}
