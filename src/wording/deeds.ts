import type { Deed } from "../changes/outline.js";
import { distinct, groupBy } from "../sets.js";
import { code, list } from "../text.js";
import { effectText } from "./effects.js";
import { codes, either } from "./lists.js";

const MOST = { clauses: 4, length: 260 };
/** If not all can be said, the first of these are. */
const WEIGHTS: Deed["does"][] = [
  ...([
    "acts",
    "defines",
    "fits",
    "writes",
    "builds",
    "returns",
    "yields",
    "plots",
    "tests",
    "sets column",
    "sets",
  ] as const),
  ...(["reads", "filters", "joins", "groups", "calls", "shows", "raises"] as const),
];
const VERBS = { filters: "keeps the rows where", groups: "groups by", joins: "joins with", tests: "runs" };

/** All the deeds of one kind. With `isBrief`, values are left out. */
function clauseOf(same: Deed[], isBrief: boolean): string {
  const [deed] = same as [Deed];
  const all = <T extends Deed>(_: T): T[] => same as T[];
  switch (deed.does) {
    case "defines":
      return `defines ${codes(deed.names, 5)}${deed.bases?.length ? `, from ${codes(deed.bases, 3)}` : ""}`;
    case "acts":
      return all(deed)
        .map(({ effect }) => effectText(effect, isBrief ? 1 : 2))
        .join("; then it ");
    case "builds": {
      const [subjects, from] = [
        all(deed).map(({ subject }) => subject),
        [...new Set(all(deed).flatMap((one) => one.from))],
      ];
      if (subjects.length === 1 && from.includes(deed.subject)) return `updates ${code(deed.subject)}`;
      const sources = from.filter(
        (name) => !subjects.includes(name) && all(deed).every((one) => one.from.includes(name)),
      );
      const calls = (deed.by ?? []).slice(-3).map((name) => `${name}()`);
      return `builds ${codes(subjects, 3)}${sources.length > 0 ? ` from ${codes(sources, 3)}` : ""}${calls.length > 0 ? `, with ${codes(calls, 3)}` : ""}${deed.isReturned ? ", and returns it" : ""}`;
    }
    case "plots":
      if (same.length > 1) return `draws ${same.length} plots`;
      return deed.code.length > 0
        ? `plots ${codes(deed.code, 2)}${deed.from ? ` of ${code(deed.from)}` : ""}`
        : deed.from
          ? `plots ${code(deed.from)}`
          : "draws a plot";
    case "sets":
    case "sets column": {
      const own = distinct(all(deed), ({ subject }) => subject);
      const noun = deed.does === "sets" ? "" : own.length > 1 ? "the columns " : "the column ";
      if (isBrief || same.length > 2)
        return `sets ${noun}${codes(
          own.map(({ subject }) => subject),
          4,
        )}`;
      return `sets ${noun}${list(all(deed).map((one) => `${code(one.subject)} to ${code(one.code)}`))}`;
    }
    default: {
      const quoted = [...new Set(all(deed).map((one) => one.code))];
      const most = isBrief ? 1 : 3;
      const verb = deed.does in VERBS ? VERBS[deed.does as keyof typeof VERBS] : deed.does;
      return `${verb} ${/^(returns|yields)$/.test(deed.does) ? either(quoted, most) : codes(quoted, most)}`;
    }
  }
}

/** What some code does, as a clause whose subject is that code. Empty if nothing is known. */
export function deedsClause(deeds: Deed[]): string {
  const kinds = [...groupBy(deeds, ({ does }) => does)];
  const weightiest = WEIGHTS.filter((kind) => kinds.some(([does]) => does === kind));
  const within = (most: number, isBrief: boolean): string => {
    const clauses = kinds.flatMap(([does, same]) => (weightiest.indexOf(does) < most ? clauseOf(same, isBrief) : []));
    const hasAnd = clauses.slice(0, -1).some((clause) => clause.includes(" and "));
    return clauses.length > 1
      ? `${clauses.slice(0, -1).join(", ")}${hasAnd || clauses.length > 2 ? "," : ""} and ${clauses.at(-1)}`
      : (clauses[0] ?? "");
  };
  const tries = [within(MOST.clauses, false), within(MOST.clauses, true), within(2, true)];
  return tries.find(({ length }) => length <= MOST.length) ?? within(1, true);
}
