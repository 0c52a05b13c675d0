import { posix } from "node:path";
import { isBreakage } from "../changes/facts/kinds.js";
import { isInert } from "../changes/unread.js";
import { groupBy, without } from "../sets.js";
import { code, count, list, spansOf } from "../text.js";
import { bareFailureOf } from "../wording/breakages.js";
import { isMessage } from "../wording/weights.js";
import { isTold } from "./placement.js";
import { inReadingOrder } from "./reading-order.js";
import { type Change, type ChangeGroup, type Chore, formOf, nameOf, type Report } from "./report.js";
import { bySalience, salienceOf } from "./salience.js";

type Told = Pick<Report, "changes" | "wholes" | "skipped" | "otherFiles">;

const LENGTH = 340;
const MOST_NAMED = 3;
/** A second change is told in the gist if it is at least this salient, as a share of the first. */
const RIVAL = 0.6;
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
    const isAll = report.skipped.length === 0 && report.otherFiles.every(isInert);
    const only = `Nothing to explain${isAll ? "" : " in the code that was read"}: only ${list(present.map(([, words]) => words))} changed${chores && ` (${chores})`}.`;
    return (present.length > 0 ? only : `No changed R or Python ${unread ? "could be reviewed" : "code"}.`) + unread;
  }
  const kinds = [...groupBy(changed, formOf)].sort(([a], [b]) => (a < b ? 1 : -1));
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
  // What a script can no longer do matters more than the edit that is to blame.
  const [failure] = lead.facts.flatMap((fact) => (fact.type === "failure" && fact.places ? fact : []));
  if (failure && lead.form === "statements")
    return `${code(posix.basename(failure.places?.[0]?.path ?? lead.path))} ${failure.kind === "risk" ? "may break" : "breaks"}: ${bareFailureOf(failure)}`;
  const headline = lead.headline ?? "";
  const named = [...new Set(others.filter(({ kind }) => kind === "function").map(labelOf))];
  const places = named.length === others.length ? list(named, 3) : count(others.length, "more place");
  // A split or a merge is one edit, which each of its blocks tells.
  const isOne = lead.facts.some(({ type, said }) => type === "regrouped" && said);
  const notes = [
    ...(others.length > 0 && !isOne && lead.sentence !== `${headline}.` ? [`the same in ${places}`] : []),
    ...(alike.length > 0 ? [`${alike.length} more edits are of this kind`] : []),
  ];
  const harm = lead.facts.some(isBreakage) ? "breaks" : lead.facts.some(({ kind }) => kind === "risk") && "may break";
  const breaks = harm ? `${lead.remark ? ". The edit" : ", which"} ${harm} code` : "";
  return `${headline}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}${breaks}`;
}

function restText(groups: ChangeGroup[]): string {
  const isNamed = ({ lead, scope }: ChangeGroup): boolean => lead.form !== "statements" || scope === "file";
  if (groups.length > MOST_NAMED || !groups.every(isNamed)) return ` (And ${count(groups.length, "more change")}.)`;
  const verbOf = ({ lead: { status } }: ChangeGroup): string =>
    status === "added" ? "adds" : status === "removed" ? "removes" : "changes";
  const parts = [...groupBy(groups, verbOf)].map(
    ([verb, same]) => `${verb} ${list([...new Set(same.map(({ lead }) => labelOf(lead)))])}`,
  );
  return parts.length > 0 ? ` It also ${parts.join("; it ")}.` : "";
}

/** For a request in which nothing is told. */
function quietGistOf(report: Told): string {
  const mended = report.skipped.filter(({ mended }) => mended).map(({ path }) => code(path));
  if (mended.length > 0)
    return `${list(mended, 3)} did not parse before, and now ${mended.length > 1 ? "do" : "does"}.`;
  const renames = report.changes.flatMap((change) =>
    change.chore === "renamed" && change.before ? `${code(change.before.name)} is renamed ${code(change.name)}` : [],
  );
  return renames.length > 0 && renames.length <= MOST_NAMED
    ? `${list(renames)}. ${verdictOf(report)}`
    : verdictOf(report);
}

/** The main point or two, and what else there is. */
export function gistOf(report: Told): Pick<Report, "gist" | "inGist"> {
  let rest = bySalience(inReadingOrder(report), report.changes);
  const isText = ({ lead }: ChangeGroup): boolean =>
    lead.facts.some(isMessage) && lead.facts.every((fact) => fact.minor || isMessage(fact));
  const unparsed = [...new Set(report.skipped.filter(({ broken }) => broken).map(({ path }) => code(path)))];
  const shown = unparsed.length > 0 ? [`${list(unparsed, 3)} ${unparsed.length > 1 ? "do" : "does"} not parse`] : [];
  if (shown.length === 0 && rest.length > 1 && rest.every(isText)) {
    const files = [...new Set(rest.map(({ lead }) => code(lead.path)))];
    return {
      gist: `Only the wording of texts changes, in ${list(files, MOST_NAMED)}.`,
      inGist: rest.map(({ lead }) => lead.id),
    };
  }
  const inGist: string[] = [];
  const least = rest[0] ? Math.min(RIVAL * salienceOf(rest[0], report.changes), 10) : 0;
  for (let [group] = rest; group && shown.length < 2; [group] = rest) {
    const kind = kindOfEdit(group);
    const isOnData = (one: ChangeGroup): boolean =>
      one.lead.facts.some((fact) => fact.said && fact.kind === "analysis");
    const same = rest.slice(1).filter((other) => isOnData(other) && kindOfEdit(other) === kind);
    const alike = same.length > 1 && group.lead.status === "modified" ? same : [];
    const twins = rest.slice(1).filter(({ lead }) => lead.sentence === group.lead.sentence);
    const others = [...group.others, ...twins.flatMap((twin) => [twin.lead, ...twin.others])];
    const headline = headlineOf({ ...group, others }, without(alike, twins));
    const isAside = salienceOf(group, report.changes) < (rest.length > 1 ? least : least / 2);
    if (shown.length > 0 && (isAside || shown.join().length + headline.length > LENGTH)) break;
    shown.push(headline);
    inGist.push(...[group, ...twins].map(({ lead }) => lead.id));
    rest = without(rest.slice(1), [...alike, ...twins]);
  }
  const unnamed = rest.filter(({ lead }) => lead.status !== "added" || !shown.join().includes(labelOf(lead)));
  return { gist: shown.length > 0 ? `${shown.join(". ")}.${restText(unnamed)}` : quietGistOf(report), inGist };
}
