import { nodesOfFile, oncePerFile } from "../../languages/files.js";
import type { Unit } from "../../languages/language.js";
import type { Role } from "../../program/catalogue/traits.js";
import { conditionsIn, shaper } from "../../program/shapes.js";
import type { Argument, Call, Node } from "../../program/tree.js";
import { stringOf } from "../../program/walk.js";
import { groupBy } from "../../sets.js";
import { shorten } from "../../text.js";
import type { CallEdit, SlotEdit } from "../diff/edit.js";
import { jobOf } from "../diff/index.js";
import { differingParts, rowChangeOf } from "./direction.js";
import type { Aspect, Fact, Side, Transition } from "./fact.js";
import { termFacts } from "./formula.js";
import { isOnTheSide, isTakenAway } from "./idioms.js";
import { contrast, FILTER_LENGTH, QUOTE_LENGTH, textOf, titleOf, type Versions, valuesOf } from "./quote.js";

// What differs between two versions of a call, by what each argument decides.

const ASPECTS: Partial<Record<Role, Aspect>> = {
  table: "table",
  keys: "keys",
  family: "family",
  sample: "sample",
  weights: "weights",
  byWeights: "weights",
  sides: "sides",
  groups: "groups",
};
/** These are shown with their parameter and function, since `TRUE` or `0.2` says nothing alone. */
const OPTIONS: Partial<Record<Role, Aspect>> = {
  how: "how",
  pairing: "pairing",
  correction: "correction",
  variances: "variances",
  level: "level",
  missing: "missing",
  split: "split",
  strata: "split",
  seed: "seedOption",
};
const SWAPS: Partial<Record<string, Aspect>> = {
  model: "model",
  test: "test",
  missing: "missingStep",
  split: "splitStep",
};

export function calleeFacts({ calls: [a, b], type }: CallEdit): Fact[] | undefined {
  if (type === "order") return [{ type: "reordered", subject: titleOf(b), of: "arguments" }];
  if (a.joins && b.joins && a.joins !== b.joins) return [joinFact(a, b)];
  if (a.name === b.name) {
    // One of them may only spell out where the other came from.
    if (!a.entry?.library || !b.entry?.library) return [{ type: "respelt", how: "otherwise" }];
    // Where the arguments changed too, the whole call shows both.
    const given = ({ written }: Call): string =>
      written.children
        .slice(1)
        .map(({ shape }) => shape)
        .join();
    if (a.written.children[0]?.shape !== b.written.children[0]?.shape && given(a) !== given(b)) return undefined;
    const [before, after] = [a.entry, b.entry].map(({ library, name }) =>
      name === a.name ? library : `${library}.${name}`,
    );
    return [{ type: "origin", subject: b.name, isCalled: true, before: before ?? null, after: after ?? null }];
  }
  const job = jobOf(b);
  const [before, after] = [titleOf(a), titleOf(b)];
  const role = job && SWAPS[job];
  if (role) return [{ type: "transition", role, before: { code: before }, after: { code: after } }];
  // Another function for the same job need not change the result.
  const tool = job === "figure" ? "write" : job;
  return tool === "filter" ||
    tool === "join" ||
    tool === "grouping" ||
    tool === "seed" ||
    tool === "read" ||
    tool === "write"
    ? [{ type: "tool", role: tool, before, after }]
    : undefined;
}

function joinFact(a: Call, b: Call): Fact {
  return { type: "transition", role: "join", before: { code: a.joins ?? null }, after: { code: b.joins ?? null } };
}

export function sidesOfSlot(
  versions: Versions,
  edit: SlotEdit,
  most = QUOTE_LENGTH,
): Pick<Transition, "before" | "after"> {
  const texts = contrast([valuesOf(versions.before, edit.before), valuesOf(versions.after, edit.after)], most);
  const [before, after] = [edit.before, edit.after].map((given, at): Side => {
    const formal = edit.formals[at];
    if (given.length > 0) return { code: texts[at] ?? "" };
    return formal?.default !== undefined && edit.calls[at]?.signature?.binding.isAbsent(formal)
      ? { code: formal.default, isDefault: true }
      : { code: null };
  }) as [Side, Side];
  return { before, after };
}

const assignmentsOf = oncePerFile((file) =>
  groupBy(
    nodesOfFile(file).filter((node) => node.type === "assign" && node.children[0]?.type === "name"),
    (node) => node.children[0]?.value,
  ),
);

/** What a variable was last assigned above this point. A guess, so it may only hold a fact back. */
export function likelyText(unit: Unit, value: Node | undefined): string {
  const assignments = value?.kind === "variable" ? assignmentsOf(unit.file).get(textOf(unit, value)) : undefined;
  const held = assignments?.findLast(({ end }) => end <= (value?.start ?? 0))?.children.at(-1) ?? value;
  return held ? textOf(unit, held) : "";
}

/** For a filter too long to quote whole: only the conditions that differ. Empty if none stayed. */
function conditionFacts(versions: Versions, edit: SlotEdit): Fact[] {
  const [olds = [], news = []] = [edit.before, edit.after].map((given) =>
    conditionsIn(given.map(({ value }) => value)),
  );
  const [lost, gained] = differingParts([olds, news]);
  const [gone, come] = [
    lost.map((part) => textOf(versions.before, part)),
    gained.map((part) => textOf(versions.after, part)),
  ];
  if (gone.length + come.length === 0) return [{ type: "respelt", how: "otherwise" }];
  if (
    gone.length === olds.length ||
    [valuesOf(versions.before, edit.before), valuesOf(versions.after, edit.after)].every(
      ({ length }) => length <= QUOTE_LENGTH,
    )
  )
    return [];
  if (gone.length === 1 && come.length === 1) {
    const [before, after] = contrast([gone.join(), come.join()]);
    return [{ type: "transition", role: "oneCondition", before: { code: before }, after: { code: after } }];
  }
  const told = (isAdded: boolean, parts: string[]): Fact[] =>
    parts.length > 0 ? [{ type: "conditions", isAdded, code: parts.map((part) => shorten(part, QUOTE_LENGTH)) }] : [];
  return [...told(false, gone), ...told(true, come)];
}

export function formulaIn(unit: Unit, node: Node | undefined): string {
  const value = node?.kind === "call" && node.entry?.table === "itself" ? node.arguments[0]?.value : node;
  return (
    stringOf(value) ??
    (value?.kind === "operation" && value.operator === "~" && value.operands.length > 1 ? textOf(unit, value) : "")
  );
}

function roleFacts(versions: Versions, edit: SlotEdit): Fact[] | undefined {
  const { role, name, before, after, calls } = edit;
  const call = after.length > 0 ? calls[1] : calls[0];
  if (!role || calls.every(({ isDoubtful }) => isDoubtful)) return undefined;
  const isLeftOut = (side: 0 | 1): boolean => {
    const around = edit.within.map((pair) => pair[side]);
    return isTakenAway(calls[side], around) || isOnTheSide(around);
  };
  if (role === "rows" && (isLeftOut(0) || isLeftOut(1))) return undefined;
  if (role === "how" && calls.every(({ joins }) => joins))
    return calls[0].joins === calls[1].joins ? [] : [joinFact(...calls)];
  const held = (unit: Unit, given: Argument[]): string => given.map(({ value }) => likelyText(unit, value)).join();
  // A value that moved into a variable changes no analysis.
  if (role !== "keys" && held(versions.before, before) === held(versions.after, after)) return undefined;
  // The edit inside it says more.
  if (role === "sample" && [before, after].every(([given]) => given?.value?.kind === "call")) return undefined;
  const transition = (aspect: Aspect, more = {}): Fact[] => [
    {
      type: "transition",
      role: aspect,
      ...more,
      ...sidesOfSlot(versions, edit, role === "rows" ? FILTER_LENGTH : undefined),
    },
  ];
  const does = call.entry?.does;
  if (role === "formula") {
    const terms = termFacts(
      does === "model" ? null : titleOf(call),
      formulaIn(versions.before, before[0]?.value),
      formulaIn(versions.after, after[0]?.value),
    );
    return terms.length > 0 ? terms : does === "model" ? transition("formula") : undefined;
  }
  if ((role === "rows" || role === "groups") && before.length * after.length === 0) {
    const isAdded = after.length > 0;
    return [
      {
        type: "presence",
        role,
        isAdded,
        code: [shorten(valuesOf(isAdded ? versions.after : versions.before, [...before, ...after]), FILTER_LENGTH)],
      },
    ];
  }
  const conditions = role === "rows" ? conditionFacts(versions, edit) : [];
  if (role === "rows") {
    const [first, ...more] = conditions.length > 0 ? conditions : transition("rows");
    const rows = more.length === 0 && first?.type !== "respelt" ? rowChangeOf(versions, edit) : undefined;
    return first && [{ ...first, ...(rows && { rows }) }, ...more];
  }
  const isFile = role === "path" && (does === "read" || does === "write" || does === "figure");
  const aspect = isFile
    ? does === "read"
      ? "read"
      : "write"
    : role === "seed" && does === "seed"
      ? "seed"
      : ASPECTS[role];
  if (aspect) return transition(aspect);
  const option = role === "order" && does === "missing" ? "missing" : OPTIONS[role];
  return (
    option && transition(option, { ...(name && { subject: name }), callee: titleOf(edit.formals[1] ? calls[1] : call) })
  );
}

/** Undefined where the edits inside the arguments tell it better. */
export function slotFacts(versions: Versions, edit: SlotEdit): Fact[] | undefined {
  const byRole = roleFacts(versions, edit);
  if (byRole) return byRole;
  const { name, before, after, calls, formals } = edit;
  const given = [...before, ...after];
  const callee = titleOf(after.length > 0 || formals[1] ? calls[1] : calls[0]);
  const { shapeOf } = shaper();
  if (
    before.length * after.length === 1 &&
    before[0]?.verbatim &&
    shapeOf(before[0].value) === shapeOf(after[0]?.value)
  ) {
    return [
      {
        type: "label",
        callee,
        before: shorten(valuesOf(versions.before, before), QUOTE_LENGTH),
        after: shorten(valuesOf(versions.after, after), QUOTE_LENGTH),
      },
    ];
  }
  const isDeclared = formals.some((formal) => formal?.takes === "one");
  if (!isDeclared || name.startsWith(".") || calls[1].style === "brackets" || given.some(({ isSubject }) => isSubject))
    return undefined;
  const sides = sidesOfSlot(versions, edit);
  if (sides.before.code === null || sides.after.code === null) return undefined;
  const isConstant = given.every(({ value }) => value?.kind === "literal");
  // The first argument is plain to see without its name.
  const isFirst =
    calls[1].signature?.formals[0]?.name === name && given.every(({ keyword }) => !keyword) && !calls[1].entry?.does;
  if (
    given.length > 1 &&
    (isFirst || !given.every(({ value }) => value?.kind === "literal" || value?.kind === "variable"))
  )
    return undefined;
  const isUnnamed = /^[avxyz]$/.test(name) && given.every(({ keyword }) => !keyword);
  const marks = { ...(isConstant && { isConstant }), ...(isUnnamed && { isUnnamed }) };
  return [{ type: "transition", role: "argument", subject: name, callee, ...sides, ...marks }];
}
