import { posix } from "node:path";
import { isBreakage } from "../changes/facts/kinds.js";
import { groupBy, without } from "../sets.js";
import { code, count, list, spansOf } from "../text.js";
import { isTold } from "./placement.js";
import { inReadingOrder, themeOf } from "./reading-order.js";
import { type Change, type ChangeGroup, type Chore, formOf, nameOf, type Report } from "./report.js";

type Told = Pick<Report, "changes" | "wholes" | "skipped" | "otherFiles">;

const LENGTH = 320;
/** New code leads once it is this share of the changed lines. */
const MOSTLY = 0.7;
const CHORES: Record<Chore, string> = {
  version: "the version number",
  annotations: "type annotations",
  imports: "imports or exports",
  moved: "where code stands",
  renamed: "names",
  names: "names",
  private: "unused private code",
  same: "how code is written",
  inline: "code in the prose",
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
    const chores = list([...new Set(report.changes.flatMap(({ chore }) => (chore ? CHORES[chore] : [])))]);
    const isAll = report.skipped.length === 0 && report.otherFiles.every(({ kind }) => kind === "other");
    const only = `Nothing to explain${isAll ? "" : " in the code that was read"}: only ${list(present.map(([, words]) => words))} changed${chores && ` (${chores})`}.`;
    return (present.length > 0 ? only : `No changed R or Python ${unread ? "could be reviewed" : "code"}.`) + unread;
  }
  const kinds = [...groupBy(changed, formOf)].sort(([a], [b]) => b.localeCompare(a));
  const files = new Set(changed.map((change) => change.path)).size;
  return `${list(kinds.map(([kind, changes]) => count(changes.length, kind)))} changed in ${count(files, "file")}.${unread}`;
}

const labelOf = (change: Change): string => code(nameOf(change));

/** The sentence without its code, which edits of one kind share. */
function kindOfEdit({ lead }: ChangeGroup): string {
  return spansOf(lead.sentence ?? "")
    .map(({ text, isCode }) => (isCode ? "" : text))
    .join();
}

function headlineOf({ lead, others }: ChangeGroup, alike: ChangeGroup[]): string {
  const headline = lead.headline ?? "";
  const named = [...new Set(others.filter(({ kind }) => kind === "function").map(labelOf))];
  const places = named.length === others.length ? list(named, 3) : count(others.length, "more place");
  const notes = [
    ...(others.length > 0 && lead.sentence !== `${headline}.` ? [`the same in ${places}`] : []),
    ...(alike.length > 0 ? [`${alike.length} more edits are of this kind`] : []),
  ];
  const breaks = lead.facts.some(isBreakage) ? ", which breaks code" : "";
  return `${headline}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}${breaks}`;
}

/** In reading order, except that new code leads where the request is little else. */
function byWeight(groups: ChangeGroup[], changes: Change[]): ChangeGroup[] {
  const sizeOf = (some: Change[]): number =>
    some.reduce((sum, { changedLines: { base, head } }) => sum + Math.max(base.length, head.length), 0);
  const told = changes.filter(isTold);
  const isMostlyNew = sizeOf(told.filter(({ status }) => status === "added")) >= MOSTLY * sizeOf(told);
  // A function that only takes over the work of another is no news.
  const isHelper = ({ name }: Change): boolean =>
    told.some(({ facts }) => facts.some((fact) => fact.type === "delegates" && fact.names.includes(name)));
  const isNews = ({ lead }: ChangeGroup): boolean => lead.status === "added" && !isHelper(lead);
  const [main] = groups.filter(isNews).sort((a, b) => Number(Boolean(b.scope)) - Number(Boolean(a.scope)));
  const isUrgent = groups[0] && themeOf(groups[0].lead) === "broken";
  return main && isMostlyNew && !isUrgent ? [main, ...groups.filter((group) => group !== main)] : groups;
}

function restText(groups: ChangeGroup[]): string {
  const verbOf = ({ lead: { status } }: ChangeGroup): string =>
    status === "added" ? "adds" : status === "removed" ? "removes" : "changes";
  const parts = [...groupBy(groups, verbOf)].map(([verb, same]) => {
    const [named = [], blocks = []] = [true, false].map((is) =>
      same.filter(({ lead, scope }) => (lead.form !== "statements" || scope === "file") === is),
    );
    const files = [...new Set(blocks.map(({ lead }) => code(posix.basename(lead.path))))];
    const names = [...new Set(named.map(({ lead }) => labelOf(lead)))];
    const own = blocks.length > 0 ? [`${count(blocks.length, "block")} in ${list(files, 2)}`] : [];
    return `${verb} ${[...(names.length > 0 ? [list(names, 4)] : []), ...own].join(", and ")}`;
  });
  return parts.length > 0 ? ` It also ${parts.join("; it ")}.` : "";
}

/** The main point or two, and what else there is. */
export function gistOf(report: Told): string {
  let rest = byWeight(inReadingOrder(report), report.changes);
  const unparsed = [...new Set(report.skipped.filter(({ broken }) => broken).map(({ path }) => code(path)))];
  const shown = unparsed.length > 0 ? [`${list(unparsed, 3)} ${unparsed.length > 1 ? "do" : "does"} not parse`] : [];
  for (let [group] = rest; group && shown.length < 2; [group] = rest) {
    const kind = kindOfEdit(group);
    const isOnData = (one: ChangeGroup): boolean =>
      one.lead.facts.some((fact) => fact.said && fact.kind === "analysis");
    const same = rest.slice(1).filter((other) => isOnData(other) && kindOfEdit(other) === kind);
    const alike = same.length > 1 && group.lead.status === "modified" ? same : [];
    const headline = headlineOf(group, alike);
    const isAside = group.lead.status === "added" && group.lead.form === "function" && !headline.includes("“");
    if (shown.length > 0 && (isAside || shown.join().length + headline.length > LENGTH)) break;
    shown.push(headline);
    rest = without(rest.slice(1), alike);
  }
  const unnamed = rest.filter(({ lead }) => lead.status !== "added" || !shown.join().includes(labelOf(lead)));
  return shown.length > 0 ? `${shown.join(". ")}.${restText(unnamed)}` : verdictOf(report);
}
