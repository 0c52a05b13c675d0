import { isChange, type ResultItem, type Results } from "../results/result.js";
import type { Change, Report } from "../review/report.js";
import { causeNamerFor } from "../review/results.js";
import { distinct, groupBy } from "../sets.js";
import { code, count, list } from "../text.js";
import { notesOf, type ResultRow, rowsOf, titleOf } from "../wording/results.js";
import { becauseOf, resultNotes } from "../wording/verdict.js";
import { inCell, prose } from "./escape.js";
import { bullets, folded, link, paragraphs } from "./markup.js";
import type { Pen } from "./terminal.js";

// Results, for Markdown and for the terminal.

export type Row = ResultRow & { because: string };

const OPEN_ROWS = { run: 7, committed: 4 };
const MOST_ROWS = 100;
const TERMINAL_ROWS = 25;
/** Of more results from one place, the first stands for all. */
const FEW_IN_LOOP = 3;
const placeOf = ({ kind, name, path, line, status }: ResultItem): string =>
  JSON.stringify([kind, name, path, line, status]);
export const COMMITTED = "Committed results, which may be stale";

/** The rows of the results that changed. A file that the run wrote is told by the run. */
export function sectionsOf({
  results,
  changes,
}: Pick<Report, "results" | "changes">): Record<ResultItem["source"], Row[]> {
  const nameOf = causeNamerFor(changes);
  const changed = results?.items.filter(isChange) ?? [];
  const rerun = new Set(changed.flatMap(({ source, path, name }) => (source === "run" && name === path ? path : [])));
  function rowsFrom(items: ResultItem[]): Row[] {
    const isMute = (item: ResultItem): boolean =>
      (item.kind === "printed" || item.kind === "table") && notesOf(item, "withheld").length > 0;
    const isPlot = (item: ResultItem): boolean => item.kind === "figure" && item.name !== item.path;
    const together = (some: ResultItem[], noun: string): Row[] =>
      some.length < 2
        ? some.flatMap(own)
        : [
            {
              label: count(some.length, noun),
              before: "",
              after: some.every(({ status }) => status === "added") ? "new" : "changed",
              because: list([...new Set(some.map((item) => becauseOf(item, nameOf)))].filter(Boolean), 3),
            },
          ];
    const own = (item: ResultItem): Row[] =>
      rowsOf(item).map((row) => ({
        ...row,
        because: becauseOf(item, nameOf),
      }));
    const rows = [
      ...[
        ...groupBy(
          items.filter((item) => !isMute(item) && !isPlot(item)),
          placeOf,
        ).values(),
      ].flatMap((series) => {
        const [first, ...others] = series as [ResultItem, ...ResultItem[]];
        if (series.length <= FEW_IN_LOOP) return series.flatMap(own);
        return [
          ...own(first),
          {
            label: `${titleOf({ ...first, pass: undefined })}, ${count(others.length, "more time")}`,
            before: "",
            after: first.status === "removed" ? "gone" : first.status === "added" ? "new" : "changed",
            because: "",
          },
        ];
      }),
      ...together(items.filter(isPlot), "plot"),
      ...together(items.filter(isMute), "other printout"),
    ];
    // The same rows go through a filter and into each fit, and a figure is saved in several formats.
    return distinct(
      rows,
      ({ label, before, after }) =>
        `${label.startsWith("Rows") ? "" : label.replace(/\.(png|pdf|svg|jpe?g|tiff?|eps)`$/, "")} ${before} ${after}`,
    );
  }
  return {
    run: rowsFrom(changed.filter(({ source }) => source === "run")),
    committed: rowsFrom(changed.filter(({ source, path }) => source === "committed" && !rerun.has(path))),
  };
}

function table(title: string, rows: (ResultRow & { because?: string })[]): string {
  const hasCauses = rows.some(({ because }) => because);
  const line = (cells: string[]): string => `| ${cells.slice(0, hasCauses ? 4 : 3).join(" | ")} |`;
  return [
    line([title, "Before", "After", "Because of"]),
    `|---|---|---|${hasCauses ? "---|" : ""}`,
    ...rows.map(({ label, before, after, because = "" }) =>
      line([label, before, after, because].map((text) => inCell(prose(text)))),
    ),
  ].join("\n");
}

export function ranText({ ran: all, items }: Results): string {
  const ran = all.filter((title) => !items.some(({ name, status }) => name === title && status === "failed"));
  return ran.length > 0 ? `Ran ${list(ran.map(code), 6)}, before and after.` : "";
}

/** `urlOf` gives the address at which the forge keeps a picture. */
function picturesOf({ items }: Results, urlOf: ((picture: string) => string | undefined) | undefined): string {
  const rows = items.flatMap((item) => {
    const cells = [item.pictures?.before, item.pictures?.after].map((picture, at) => {
      const url = picture && urlOf?.(picture);
      return url ? `!${link(at ? "after" : "before", url)}` : "";
    });
    return cells.some(Boolean) ? `| ${inCell(prose(titleOf(item)))} | ${cells.join(" | ")} |` : [];
  });
  return rows.length > 0 ? folded("Figures", ["| Figure | Before | After |", "|---|---|---|", ...rows].join("\n")) : "";
}

/** `most` bounds the rows of each table. */
export function renderResults(
  report: Pick<Report, "results" | "changes">,
  most = MOST_ROWS,
  urlOf?: (picture: string) => string | undefined,
): string {
  const { results, changes } = report;
  if (!results) return "";
  const { run, committed } = sectionsOf(report);
  const tables = (title: string, rows: Row[], open: number): string => {
    const [first, rest] = [rows.slice(0, Math.min(open, most)), rows.slice(open, Math.min(most, MOST_ROWS))];
    const summary = first.length > 0 ? count(rows.length - first.length, "more row") : title;
    return paragraphs(
      first.length > 0 && table(title, first),
      rest.length > 0 && folded(summary, table("Result", rest)),
    );
  };
  const notes = [...resultNotes(results, causeNamerFor(changes)), ranText(results)]
    .filter(Boolean)
    .slice(0, Math.max(most, 1));
  return paragraphs(
    tables("Result", run, OPEN_ROWS.run),
    tables(COMMITTED, committed, run.length > 0 ? 0 : OPEN_ROWS.committed),
    picturesOf(results, urlOf),
    notes.length > 2 ? bullets(notes) : prose(notes.join(" ")),
  );
}

/** What a comment's own edits do to the results. */
export function renderEffects(changes: Change[]): string {
  const rows = distinct(
    changes.flatMap(({ alters = [] }) => alters),
    (row) => JSON.stringify(row),
  );
  return rows.length > 0 ? table("Result", rows) : "";
}

export function rowText({ label, before, after }: ResultRow): string {
  return `${label}: ${before ? `${before} → ` : ""}${after}`;
}

export function resultLines({ colours, line }: Pen, report: Pick<Report, "results" | "changes">): string[] {
  const { results, changes } = report;
  if (!results) return [];
  const { run, committed } = sectionsOf(report);
  const lines = (title: string, rows: Row[]): string[] => [
    ...(rows.length > 0 ? [colours.bold(title)] : []),
    ...[...groupBy(rows.slice(0, TERMINAL_ROWS), (row) => row.because)].flatMap(([because, own]) => [
      ...(because ? [line("  ", /^no/.test(because) ? `Cause: ${because}` : `Because of ${because}`)] : []),
      ...own.map((row) => line("  • ", rowText(row))),
    ]),
    ...(rows.length > TERMINAL_ROWS
      ? [line("  ", `… and ${rows.length - TERMINAL_ROWS} more, which --format html shows`, colours.dim)]
      : []),
  ];
  const notes = [...resultNotes(results, causeNamerFor(changes)), ranText(results)].filter(Boolean);
  return [...lines("Results", run), ...lines(COMMITTED, committed), ...notes.map((note) => line("  ", note))];
}
