import type { Unit } from "../languages/language.js";
import { nodesOf } from "../languages/syntax.js";
import { groupBy } from "../sets.js";

export type Edge = [caller: Unit, callee: Unit];

/** A name that more functions than this share is looked for only in the caller's own file. */
const MOST_NAMESAKES = 10;

/** The calls that names suggest. They miss dispatch and callbacks, which only a trace sees. */
export function edgesByName(functions: Unit[]): Edge[] {
  const nameOf = (unit: Unit): string => unit.file.language.calledAs(unit);
  const everywhere = groupBy(functions, nameOf);
  return [...groupBy(functions, ({ file }) => file)].flatMap(([file, own]) => {
    const here = groupBy(own, nameOf);
    const meantBy = (name: string): Unit[] => {
      const namesakes = everywhere.get(name) ?? [];
      const near = here.get(name) ?? (namesakes.length > MOST_NAMESAKES ? [] : namesakes);
      return near.filter((unit) => unit.file.language === file.language && file.language.sees(file, unit));
    };
    return own.flatMap((caller) => {
      const names = new Set(nodesOf(caller.syntax).flatMap(({ type, value }) => (type === "name" ? [value] : [])));
      return [...names]
        .map(meantBy)
        .flatMap((units) => (units.length > 1 ? units.filter(({ owner }) => owner === caller.owner) : units))
        .flatMap((callee): Edge[] => (callee === caller ? [] : [[caller, callee]]));
    });
  });
}

/** For each function, those at the other end of its edges, in the edges' order. */
export function linked(edges: Edge[], to: "callers" | "callees"): Map<Unit, Unit[]> {
  const [from, other] = to === "callers" ? ([1, 0] as const) : ([0, 1] as const);
  const groups = [...groupBy(edges, (edge) => edge[from])];
  return new Map(groups.map(([unit, own]) => [unit, [...new Set(own.map((edge) => edge[other]))]]));
}

/** In the given order, except that a function follows all that it calls. A cycle is cut where it is entered. */
export function calleesFirst(functions: Unit[], edges: Edge[]): Unit[] {
  const callees = linked(edges, "callees");
  const unseen = new Set(functions);
  const order: Unit[] = [];
  for (const start of unseen) {
    unseen.delete(start);
    // Not by recursion, since a chain of calls can be as long as the repository.
    const path = [start];
    for (let unit = path.at(-1); unit; unit = path.at(-1)) {
      const next = callees.get(unit)?.find((callee) => unseen.delete(callee));
      if (next) path.push(next);
      else order.push(...path.splice(-1));
    }
  }
  return order;
}
