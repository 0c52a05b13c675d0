import { isBreakage } from "../changes/facts/kinds.js";
import { groupBy } from "../sets.js";
import { code, count, list } from "../text.js";
import { isTold } from "./placement.js";
import { inReadingOrder, type Theme, themeOf } from "./reading-order.js";
import { type ChangeGroup, formOf, type Report } from "./report.js";

type Told = Pick<Report, "changes" | "wholes" | "skipped" | "otherFiles">;

const LENGTH = 280;
const OTHERS: Record<Theme, (n: number) => string> = {
  broken: (n) => count(n, "more breaking change"),
  analysis: (n) => `${count(n, "change")} to the analysis`,
  behaviour: (n) => `${count(n, "change")} in behaviour`,
  new: (n) => count(n, "addition"),
  removed: (n) => count(n, "removal"),
  presentation: (n) => `${count(n, "change")} to plots or messages`,
};

/** How much changed, or why nothing is told. */
export function verdictOf(report: Told): string {
  const changed = report.changes.filter(isTold);
  const skipped = [...groupBy(report.skipped, ({ chunk }) => (chunk ? "chunk" : "file"))];
  const unread = skipped.length > 0 ? ` ${list(skipped.map(([kind, all]) => count(all.length, kind)))} skipped.` : "";
  if (changed.length === 0) {
    const kinds = {
      ignored: "ignored code",
      housekeeping: "housekeeping",
      test: "tests",
      silent: "formatting or comments",
    };
    const present = Object.entries(kinds).filter(([kind]) =>
      report.changes.some((change) => change.placement === kind),
    );
    const isAll = report.skipped.length === 0 && report.otherFiles.every(({ kind }) => kind === "other");
    const only = `Nothing to explain${isAll ? "" : " in the code that was read"}: only ${list(present.map(([, words]) => words))} changed.`;
    return (present.length > 0 ? only : `No changed R or Python ${unread ? "could be reviewed" : "code"}.`) + unread;
  }
  const kinds = [...groupBy(changed, formOf)].sort(([a], [b]) => b.localeCompare(a));
  const files = new Set(changed.map((change) => change.path)).size;
  return `${list(kinds.map(([kind, changes]) => count(changes.length, kind)))} changed in ${count(files, "file")}.${unread}`;
}

function headlineOf({ lead, others }: ChangeGroup): string {
  const failure = lead.facts.find(isBreakage);
  const headline = lead.headline ?? "";
  const same = others.length > 0 && lead.sentence !== `${headline}.` ? ` (and likewise ${others.length} more)` : "";
  return `${headline}${same}${failure ? ", which breaks code" : ""}`;
}

/** The main point or two, and how much else there is. */
export function gistOf(report: Told): string {
  const groups = inReadingOrder(report);
  const unparsed = report.skipped.filter(({ broken }) => broken).map(({ path }) => code(path));
  const lead =
    unparsed.length > 0 ? [`${list([...new Set(unparsed)], 3)} ${unparsed.length > 1 ? "do" : "does"} not parse`] : [];
  const headlines = [...lead, ...groups.slice(0, 2 - lead.length).map(headlineOf)];
  const shown = headlines.join().length > LENGTH ? headlines.slice(0, 1) : headlines;
  if (shown.length === 0) return verdictOf(report);
  const rest = [...groupBy(groups.slice(shown.length - lead.length), ({ lead }) => themeOf(lead))];
  const others = list(rest.map(([theme, same]) => OTHERS[theme](same.length)));
  return `${shown.join(". ")}.${others && ` Also ${others}.`}`;
}
