import type { Role } from "../../program/catalogue/traits.js";
import { calleeOf } from "../../program/shapes.js";
import type { Argument, Call, Node } from "../../program/tree.js";
import { subjectOf } from "../../program/walk.js";
import { groupBy } from "../../sets.js";
import { type Aligned, withReplacements } from "../align.js";
import { type Differ, type Edit, type Pair, replaced } from "./edit.js";

// Two versions of a call, compared by what each argument decides.

/** Functions differ in what they call these, and some spread them over several arguments. */
const KEYED_BY_ROLE: Partial<Record<Role, Role>> = {
  rows: "rows",
  byRows: "rows",
  how: "how",
  table: "table",
  keys: "keys",
  leftKeys: "keys",
  rightKeys: "keys",
  formula: "formula",
  sample: "sample",
  groups: "groups",
  byValues: "groups",
  seed: "seed",
  path: "path",
  data: "data",
};

export function isSameCallee({ shapeOf }: Differ, a: Call, b: Call): boolean {
  return (calleeOf(a) ?? shapeOf(a.callee)) === (calleeOf(b) ?? shapeOf(b.callee));
}

export function compareCalls(differ: Differ, [old, current]: Pair<Call>, outer: Pair[], isStep: boolean): Edit[] {
  const { shapeOf, aligned, compare } = differ;
  const confirmedBy = (other: Call, call: Call): Call =>
    (other.entry && other.name === call.name && call.confirmed?.()) || call;
  const [a, b] = [confirmedBy(current, old), confirmedBy(old, current)];
  const calls: Pair<Call> = [a, b];
  const within: Pair[] = [calls, ...outer];
  const keyOf = ({ role, formal, keyword }: Argument): string => {
    const keyed = role && KEYED_BY_ROLE[role];
    return keyed ? `<${keyed}>` : formal?.takes === "one" ? formal.name : keyword;
  };
  const [olds, news] = calls.map((call) =>
    groupBy(
      call.arguments.filter(
        (one) => !(isStep && one === subjectOf(call)) && (one.value || (!one.role && isSameCallee(differ, a, b))),
      ),
      keyOf,
    ),
  ) as Pair<Map<string, Argument[]>>;
  // `**options` or `across()` may give all that the named arguments of the other version do.
  const isOpen = ({ spreads, role, keyword, value }: Argument): boolean =>
    spreads || (role === "new" && !keyword && value?.kind === "call" && value.name !== "alias");
  const standsIn = (call: Call, own: Map<string, Argument[]>, other: Call): boolean =>
    call.arguments.filter(isOpen).length > other.arguments.filter(isOpen).length &&
    other.arguments.some((one) => one.keyword && !own.has(keyOf(one)));
  if (standsIn(a, olds, b) || standsIn(b, news, a)) return replaced(old, current, outer, isStep);
  const effective = (given: Argument[]): string =>
    given
      .flatMap((one) =>
        one.isDefault
          ? []
          : (one.verbatim ?? "") +
            shapeOf(one.value) +
            (/Keys|how|byValues/.test(one.role ?? "") ? one.formal?.name : ""),
      )
      .join();
  const slots = [...new Set([...olds.keys(), ...news.keys()])].flatMap((key): Edit[] => {
    const [gone = [], come = []] = [olds.get(key), news.get(key)];
    const [first] = [...come, ...gone];
    if (
      !first ||
      effective(gone) === effective(come) ||
      (gone.length * come.length === 1 && shapeOf(gone[0]) === shapeOf(come[0]))
    )
      return [];
    const formals = calls.map((call) =>
      call.signature?.formals.find((formal) => keyOf({ ...first, role: formal.role, formal }) === key),
    ) as Pair<Argument["formal"]>;
    const pairs: Aligned<Node>[] =
      gone.length * come.length === 1 ? [[gone[0], come[0]]] : withReplacements(aligned(gone, come));
    const inner = pairs.flatMap(([x, y]) => compare(x, y, within));
    const name = first.formal?.takes === "one" ? first.formal.name : first.keyword;
    return [
      {
        type: "slot",
        calls,
        name,
        role: (first.role && KEYED_BY_ROLE[first.role]) ?? first.role,
        formals,
        before: gone,
        after: come,
        inner,
        within,
      },
    ];
  });
  if (!isSameCallee(differ, a, b))
    return a.callee && b.callee && !a.entry && !b.entry
      ? [...compare(a.callee, b.callee, within), ...slots]
      : [{ type: "callee", calls, within }, ...slots];
  if (slots.length > 0) return slots;
  const keyedIn = (call: Call, other: Map<string, Argument[]>): Argument[] =>
    call.arguments.filter((one) => one.keyword && one.formal?.takes !== "one" && other.has(keyOf(one)));
  const [was, is] = [keyedIn(a, news), keyedIn(b, olds)];
  // `by` and `keyby` decide the same thing, in different ways.
  const [lost, gained] = [was, is].map((own, side) =>
    own.find(({ keyword }) => (side ? was : is).every((one) => one.keyword !== keyword)),
  );
  if (lost || gained) return replaced(lost, gained, within);
  return was.some(({ keyword }, at) => keyword !== is[at]?.keyword) ? [{ type: "order", calls, within }] : [];
}
