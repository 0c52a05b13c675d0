import { isOfSize, type Note, type ResultItem, type ResultValue, statisticOf } from "../results/result.js";
import { groupBy, without } from "../sets.js";
import { capitalised, code, count, list } from "../text.js";
import { numberPair, numberText, shareText, withShare } from "./numbers.js";

// A result that changed, as rows of a table. Each cell is text with code spans.

export interface ResultRow {
  label: string;
  before: string;
  after: string;
}

const MOST = { terms: 3, columns: 3, lines: 3 };
const TINY = 1e-5;
const MAIN = ["estimate", "value", "sd", "median", "statistic"];

export function notesOf<Type extends Note["type"]>({ notes }: ResultItem, type: Type): (Note & { type: Type })[] {
  return notes.filter((note): note is Note & { type: Type } => note.type === type);
}

export function titleOf({ name: own, pass, kind, cell, path, line, writer }: ResultItem): string {
  const name = pass ? `${own} [${pass}]` : own;
  if (writer) return `${code(name)}, from ${code(writer)}`;
  const [, anova] = /^ANOVA of (.*)/s.exec(name) ?? [];
  if (anova && kind === "test") return `ANOVA of ${code(anova)}`;
  if (kind === "figure" && /^plot \d+$/.test(name)) return `${capitalised(name)}${path ? ` of ${code(path)}` : ""}`;
  if (name === "output" && line === null) return path ? `What ${code(path)} prints` : "What is printed";
  return cell && kind !== "model" && kind !== "rows" && name.length > 25 ? `Cell ${cell} of ${code(path)}` : code(name);
}

const moves = ({ before, after }: ResultValue): boolean => before !== after;

/** A written table has its own headings for these. */
function usualNameOf(value: ResultValue): string {
  const name = statisticOf(value);
  if (/^(estimate|coef\w*\.?|beta)$/i.test(name)) return "estimate";
  if (/^(std[. _]*err(or)?\.?|se)$/i.test(name)) return "error";
  return /^(p([._ -]?val(ue)?)?|pr?\W*>.*)$/i.test(name) ? "p" : name;
}

/** Such as "0.31, p = 0.004". */
export function termPair(values: ResultValue[]): [string, string] {
  const named = new Map(values.map((value) => [usualNameOf(value), value]));
  const main = MAIN.map((name) => named.get(name)).find(Boolean);
  const [p, error] = [named.get("p"), named.get("error")];
  const mains = numberPair(main?.before, main?.after);
  const ps = numberPair(p?.before, p?.after, 2);
  const showsError = error && moves(error) && (!p || mains[0] === mains[1]);
  const errors = showsError ? numberPair(error.before, error.after) : ["", ""];
  const lead = main && /^(sd|median|statistic)$/.test(statisticOf(main)) ? `${statisticOf(main)} ` : "";
  const others = (main && moves(main)) || p || showsError ? [] : values.filter(moves).slice(0, 2);
  return (["before", "after"] as const).map((side, at) =>
    [
      mains[at] && `${lead}${mains[at]}${errors[at] && ` (SE ${errors[at]})`}`,
      ps[at] && `p = ${ps[at]}`,
      ...others.map(
        (value) => value[side] !== null && `${statisticOf(value)} ${numberPair(value.before, value.after)[at]}`,
      ),
    ]
      .filter(Boolean)
      .join(", "),
  ) as [string, string];
}

/** The terms that moved, the most telling first. */
export function movedTerms({ values }: ResultItem): [string, ResultValue[]][] {
  const own = values.filter((value) => value.name !== "n" && value.name !== "rows given" && !isOfSize(value));
  return [...groupBy(own, ({ term = "" }) => term)].filter(([, same]) => same.some(moves));
}

function isWithinError(values: ResultValue[]): boolean {
  const [estimate, error] = ["estimate", "error"].map((name) => values.find((value) => usualNameOf(value) === name));
  return Math.abs((estimate?.after ?? 0) - (estimate?.before ?? 0)) < (error?.before ?? 0);
}

function statisticsRows(item: ResultItem): ResultRow[] {
  const title = titleOf(item);
  const n = item.values.find(({ name }) => name === "n");
  const terms = movedTerms(item);
  if (item.status !== "changed") {
    const at = Number(item.status === "added");
    const [term, values = []] = terms[0] ?? [];
    const text = [
      n && `n = ${numberText(n.before ?? n.after)}`,
      `${term ? `${code(term)} ` : ""}${termPair(values)[at]}`,
    ]
      .filter(Boolean)
      .join("; ");
    const label = item.line && !item.cell && item.source === "run" ? `${title} (line ${item.line})` : title;
    return [{ label, before: at ? "" : text, after: at ? `new${text && `: ${text}`}` : "gone" }];
  }
  const isAside = ([term]: [string, unknown]): boolean => /^\(?(intercept|const)\)?$|^$/i.test(term);
  const only = (side: "before" | "after"): typeof terms =>
    terms.filter(
      ([term, values]) => term && values.every((value) => value[side === "after" ? "before" : "after"] === null),
    );
  const [gone, come] = [only("before"), only("after")];
  const kept = without(terms, [...gone, ...come]);
  const shown = kept.every(isAside) && gone.length + come.length === 0 ? kept : kept.filter((one) => !isAside(one));
  const named = (some: typeof terms): string =>
    list(
      some.map(([term]) => code(term)),
      MOST.terms,
    );
  const [[, newValues = []] = []] = come.length === 1 && gone.length === 0 ? come : [];
  const others = {
    label: `Terms of ${title}`,
    before: named(gone),
    after: come.length > 0 ? [`now ${named(come)}`, termPair(newValues)[1]].filter(Boolean).join(": ") : "gone",
  };
  // Beside a term that turns, one that stays within its error is no news.
  const turned = new Set([...notesOf(item, "sign"), ...notesOf(item, "significance")].map(({ term }) => term));
  const rows = shown
    .filter(([term, values]) => turned.size === 0 || turned.has(term) || !isWithinError(values))
    .slice(0, MOST.terms)
    .flatMap(([term, values]): ResultRow[] => {
      // The leaves of a metrics file, and the scores in a table, each have a name of their own.
      const main = item.kind === "table" ? "estimate" : "value";
      if (/^(metric|table)$/.test(item.kind) && !values.some((value) => usualNameOf(value) === main))
        return namedRows(item, values);
      const [before, after] = termPair(values);
      return [{ label: term ? `${title}: ${code(term)}` : title, before, after: after || "gone" }];
    });
  return [
    ...(n && moves(n)
      ? [{ label: `Rows in ${title}`, before: numberText(n.before), after: withShare(n.before, n.after) }]
      : []),
    ...rows,
    ...(gone.length + come.length > 0 ? [others] : []),
  ];
}

function namedRows(item: ResultItem, values: ResultValue[]): ResultRow[] {
  return values.slice(0, MOST.terms).map((value) => {
    const [before, after] = numberPair(value.before, value.after);
    return { label: `${titleOf(item)}: ${code(value.name)}`, before, after: after || "gone" };
  });
}

/** Such as "`USD` changes in 845 rows, typically by 12%, and in sign in 162". */
export function movedText({ column, cells, signs, share, isBound }: Note & { type: "moved" }): string {
  const isTiny = share !== undefined && share < TINY;
  const by =
    isBound || isTiny ? `by under ${shareText(Math.max(share ?? 0, TINY))}` : `typically by ${shareText(share ?? 0)}`;
  const size = share === undefined || (isBound && share >= 1) ? "" : `, ${by}`;
  return `${code(column)} changes in ${count(cells, "row")}${size}${signs > 0 ? `, and in sign in ${numberText(signs)}` : ""}`;
}

export function tableChanges(item: ResultItem): string[] {
  const names = (some: string[]): string => list(some.map(code), MOST.columns);
  const moved = notesOf(item, "moved");
  const size = item.values.find(({ name }) => name === "rows")?.after;
  return [
    ...notesOf(item, "rows").map((note) =>
      size && note.changed > 0 && note.added + note.removed === 0
        ? `${numberText(note.changed)} of ${count(size, "row")} changed`
        : (["added", "removed", "changed"] as const)
            .filter((how) => note[how] > 0)
            .map((how, at) => `${at === 0 ? count(note[how], "row") : numberText(note[how])} ${how}`)
            .join(", "),
    ),
    ...notesOf(item, "columns").flatMap(({ added, removed, renamed }) => [
      added.length > 0 ? `Gains ${names(added)}` : "",
      removed.length > 0 ? `Loses ${names(removed)}` : "",
      ...renamed.slice(0, MOST.columns).map(([old, name]) => `${code(old)} is renamed ${code(name)}`),
    ]),
    ...moved.slice(0, 1).map(movedText),
    moved.length > 1
      ? `${names(moved.slice(1).map(({ column }) => column))} ${moved.length > 2 ? "change" : "changes"} too`
      : "",
  ].filter(Boolean);
}

function tableRows(item: ResultItem): ResultRow[] {
  const rows = item.values.find(({ name }) => name === "rows");
  const cells = item.values.filter((value) => !isOfSize(value));
  const size = (n: number | null | undefined): string => (typeof n === "number" ? count(n, "row") : "");
  const isTold = cells.length > 0 && rows?.before === rows?.after && notesOf(item, "columns").length === 0;
  const lead =
    item.status === "added"
      ? `new${rows ? `: ${size(rows.after)}` : ""}`
      : item.status === "removed"
        ? "gone"
        : rows && moves(rows)
          ? size(rows.after)
          : "";
  const parts = [lead, ...tableChanges(item)].filter(Boolean);
  // An old size stands only beside what it became.
  const whole = { label: titleOf(item), before: lead && size(rows?.before), after: parts.join(". ") };
  return [
    ...(isTold || parts.length === 0 ? [] : [whole]),
    ...(item.status === "changed" ? statisticsRows(item).slice(0, MOST.terms) : []),
    ...lineRows(item),
  ];
}

function lineRows(item: ResultItem): ResultRow[] {
  const label =
    item.kind === "printed" && item.line !== null && !item.cell
      ? `Printed at ${code(`${item.path}:${item.line}`)}`
      : titleOf(item);
  const rounded = notesOf(item, "coarse").length > 0 ? " (rounded)" : "";
  return notesOf(item, "line")
    .slice(0, MOST.lines)
    .map(({ before, after }) => ({
      label,
      before: before ? code(before) : "",
      after: after ? code(after) + rounded : "gone",
    }));
}

function rowsRows(item: ResultItem): ResultRow[] {
  const [rows, given] = ["rows", "rows in"].map((wanted) => item.values.find(({ name }) => name === wanted));
  if (!rows) return [];
  const label = `Rows ${/^[\p{L}\d_.$]+$/u.test(item.name) ? "in" : "after"} ${titleOf(item)}`;
  const kept = (side: "before" | "after"): string =>
    numberText(rows[side]) + (given?.[side] ? ` of ${numberText(given[side])}` : "");
  if (item.status === "changed")
    return [{ label, before: numberText(rows.before), after: withShare(rows.before, rows.after) }];
  return [
    {
      label,
      before: kept("before"),
      after: item.status === "added" ? `a new step keeps ${kept("after")}` : "the step is gone",
    },
  ];
}

export function rowsOf(item: ResultItem): ResultRow[] {
  const { kind, status } = item;
  const rows =
    kind === "rows"
      ? rowsRows(item)
      : kind === "table"
        ? tableRows(item)
        : kind === "printed"
          ? lineRows(item)
          : kind === "figure"
            ? []
            : statisticsRows(item);
  const [unread] = notesOf(item, "unread");
  const how = { added: "new", removed: "gone" }[status as string] ?? "changed";
  const label = kind === "rows" ? `Rows in ${titleOf(item)}` : titleOf(item);
  return rows.length > 0
    ? rows
    : [{ label, before: "", after: unread ? `${how}, and not compared: ${unread.reason}` : how }];
}
