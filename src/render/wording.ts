import { FACTS_SHOWN } from "../changes/facts/kinds.js";
import { FILE_KINDS } from "../changes/unread.js";
import { isTold } from "../review/placement.js";
import type {
  Change,
  ChangeGroup,
  Chore,
  ExplainedUnit,
  Fact,
  Report,
  ShotReference,
  Status,
} from "../review/report.js";
import { groupBy } from "../sets.js";
import { code, count, list } from "../text.js";
import { textOf } from "../wording/facts.js";

// What the terminal and Markdown both say. All of it is text with code spans, which each escapes in its own way.

const MOST_NAMES = 6;

export function nameOf(unit: { name: string; kind: string }): string {
  return unit.kind === "function" ? `${unit.name}()` : unit.name;
}

function formOf(unit: ExplainedUnit): string {
  return unit.form === "statements" ? "block" : unit.form;
}

export function locationOf({ path, cell, startLine }: ExplainedUnit): string {
  return cell ? `${path}, cell ${cell}` : `${path}:${startLine}`;
}

/** Such as "wrangling" for a modified function, or "new analysis block". */
export function tagOf(unit: ExplainedUnit & { status?: Status }): string {
  const status = unit.status === "added" ? "new" : unit.status === "modified" ? "" : unit.status;
  return [status, unit.stage, unit.form !== "function" && formOf(unit), unit.variant && `for ${code(unit.variant)}`]
    .filter(Boolean)
    .join(" ");
}

export function factLines(facts: Fact[], most = FACTS_SHOWN): string[] {
  const shown = facts.filter((fact) => !fact.minor);
  const usage =
    most < FACTS_SHOWN ? [] : shown.slice(most).filter((fact) => fact.kind === "call" || fact.kind === "library");
  const hidden = shown.length - most - usage.length;
  const lines = (hidden > 1 ? [...shown.slice(0, most), ...usage] : shown).map((fact) => fact.text);
  return hidden > 1 ? [...lines, `… and ${hidden} more`] : lines;
}

/** The facts, then what lies downstream of them. */
export function detailsOf(change: Change, most = FACTS_SHOWN): string[] {
  const reached = list(
    change.downstream
      .filter(({ name }) => !change.facts.some((fact) => fact.type === "output" && fact.path === name))
      .map(({ name, kind }) => code(nameOf({ name, kind }))),
    MOST_NAMES,
  );
  return [...factLines(change.facts, most), ...(reached ? [`May affect ${reached}`] : [])];
}

export function verdictOf(report: Report): string {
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

function tallied(labels: string[]): string[] {
  return [...groupBy(labels, String)].map(([label, same]) =>
    same.length > 1 ? `${label} (${same.length} of that name)` : label,
  );
}

function names(changes: Change[]): string {
  return list(tallied(changes.map((change) => code(nameOf(change)))), MOST_NAMES);
}

function paths(changes: Change[]): string {
  return list([...new Set(changes.map((change) => code(change.path)))], MOST_NAMES);
}

/** The libraries that these changes take up and give up. */
function librariesOf(changes: Change[]): string[] {
  const usages = changes.flatMap(({ facts }) =>
    facts.flatMap((fact) => (fact.type === "usage" && fact.role === "library" ? fact : [])),
  );
  return [...groupBy(usages, ({ change }) => change)].map(([change, same]) =>
    textOf({ type: "usage", role: "library", change, names: [...new Set(same.flatMap((fact) => fact.names))] }),
  );
}

function renamesOf(changes: Change[], report: Report): string[] {
  const isClass = ({ form }: Change): boolean => form === "class";
  const [classes, allClasses] = [changes.filter(isClass), report.changes.filter(isClass)];
  const goesWithClass = ({ name, before }: Change): boolean =>
    allClasses.some(
      (owner) =>
        name.startsWith(`${owner.name}.`) && before?.name === owner.before?.name + name.slice(owner.name.length),
    );
  const others = changes
    .filter((change) => change.form !== "class" && !goesWithClass(change))
    .map((change) => `${code(change.before?.name ?? "")} → ${code(change.name)}`);
  return [
    ...classes.map(({ before, name }) => `Class ${code(before?.name ?? "")} is renamed to ${code(name)}`),
    ...(others.length > 0 ? [`Renamed: ${list(others, MOST_NAMES)}`] : []),
  ];
}

const CHORES: Record<Chore, (changes: Change[], report: Report) => string[]> = {
  version: (changes) => [`Version number in ${paths(changes)}`],
  annotations: (changes) => [`Type annotations of ${names(changes)}`],
  imports: (changes) => {
    const isOneFile = new Set(changes.map((change) => change.path)).size === 1;
    return [[`Imports and exports in ${paths(changes)}`, ...(isOneFile ? librariesOf(changes) : [])].join(". ")];
  },
  moved: (changes) =>
    [...groupBy(changes, (change) => `from ${code(change.before?.path ?? "")} to ${code(change.path)}`)].map(
      ([route, moved]) => `Moved unchanged ${route}: ${names(moved)}`,
    ),
  renamed: renamesOf,
  same: (changes) => [`Written another way, and means the same: ${names(changes)}`],
  inline: (changes) => [`Code in the prose came, went or moved in ${paths(changes)}`],
  private: (changes) => [`Private code removed: ${names(changes)}`],
  names: (changes) => [`Calls follow a rename in ${names(changes)}`],
};

/** One line for each kind of change that gets no explanation. */
export function asidesOf(report: Report): string[] {
  const chores = groupBy(report.changes, (change) => change.chore);
  const tests = report.changes.filter((change) => change.placement === "test");
  const ignored = report.changes.filter((change) => change.placement === "ignored");
  return [
    ...[...chores].flatMap(([chore, changes]) => (chore ? CHORES[chore](changes, report) : [])),
    ...(tests.length > 0 ? [`Tests changed in ${paths(tests)}`] : []),
    ...(ignored.length > 0 ? [`Ignored until ${code("/gloss resume")}: ${names(ignored)}`] : []),
    ...movedFilesOf(report),
    ...otherFilesOf(report),
  ];
}

function movedFilesOf({ movedFiles }: Report): string[] {
  const routes = movedFiles.map(({ from, to }) => `${code(from)} → ${code(to)}`);
  return routes.length > 0 ? [`${count(routes.length, "file")} moved unchanged: ${list(routes, 2)}`] : [];
}

function otherFilesOf({ otherFiles }: Report): string[] {
  const kinds = groupBy(otherFiles, ({ kind }) => kind);
  const parts = FILE_KINDS.flatMap((kind) => {
    const named = kinds.get(kind)?.map(({ path }) => code(path));
    return named ? `${kind} ${list(named, MOST_NAMES)}` : [];
  });
  return parts.length > 0 ? [`Also changed, and not read: ${parts.join("; ")}`] : [];
}

export function leftOutOf(report: Report): string[] {
  const cosmetic = report.changes.filter((change) => change.placement === "silent");
  const skipped = groupBy(
    report.skipped.filter((file) => !file.broken),
    (file) => file.reason,
  );
  return [
    ...(cosmetic.length > 0 ? [`Only formatting, comments or documentation: ${names(cosmetic)}`] : []),
    ...[...skipped].map(
      ([reason, files]) =>
        `Skipped ${list(
          files.map((file) => code(file.path)),
          20,
        )}: ${reason}`,
    ),
  ];
}

export function othersOf({ lead, others }: ChangeGroup, most = 30): string {
  if (lead.status === "removed" && lead.form === "class") return `It goes with its ${count(others.length, "method")}.`;
  const place = (change: Change): string =>
    code(nameOf(change)) + (change.path === lead.path ? "" : ` (${code(change.path)})`);
  return `The same edit is in ${list(tallied(others.map(place)), most)}.`;
}

/** The closest shots, the best first, and what the unit shares with the best. */
export function sourcesOf(unit: ExplainedUnit): { shots: ShotReference[]; shared: string } {
  const shots = unit.shots
    .filter((shot) => !shot.starter && shot.score > 0)
    .slice(-2)
    .reverse();
  const common = (shots[0]?.shared ?? []).filter((name) => shots.every((shot) => shot.shared.includes(name)));
  return { shots, shared: list(common.slice(0, 3).map(code)) };
}

export const TRIMMED_NOTE = "The code is longer than the model's context, so it saw only a part.";
