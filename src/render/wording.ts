import { codeIn, FACTS_SHOWN, isRewording } from "../changes/facts/kinds.js";
import { FILE_KINDS } from "../changes/unread.js";
import { isTold } from "../review/placement.js";
import { type Theme, themeOf } from "../review/reading-order.js";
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
import { formOf, nameOf } from "../review/report.js";
import { distinct, groupBy, without } from "../sets.js";
import { code, count, list } from "../text.js";
import { textOf } from "../wording/facts.js";
import { isConsequence, isEcho, isMessage } from "../wording/weights.js";

// What the terminal and Markdown both say. All of it is text with code spans, which each escapes in its own way.

const MOST_NAMES = 6;
const MOST_REACHED = 4;
const MOST_BULLETS = 3;

export function locationOf({ path, cell, startLine }: ExplainedUnit): string {
  return cell ? `${path}, cell ${cell}` : `${path}:${startLine}`;
}

/** Such as "wrangling" for a modified function, or "new analysis block". */
export function tagOf(unit: ExplainedUnit & { status?: Status }, scope?: string): string {
  const status = unit.status === "added" ? "new" : unit.status === "modified" ? "" : unit.status;
  return [
    status,
    unit.isAnalysis && unit.stage,
    scope ?? (unit.form !== "function" && formOf(unit)),
    unit.variant && `for ${code(unit.variant)}`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** One line for the committed outputs that fared alike. */
function withOutputsJoined(facts: Fact[]): Fact[] {
  return [...groupBy(facts, (fact) => (fact.type === "output" ? fact.state : fact)).values()].flatMap(
    ([first, ...others]) =>
      first && others.length > 0
        ? { ...first, text: `${first.text} (and ${count(others.length, "more output")})` }
        : (first ?? []),
  );
}

export function factLines(facts: Fact[], most = FACTS_SHOWN): string[] {
  const shown = withOutputsJoined(facts.filter((fact) => !fact.minor && !fact.said));
  const usage =
    most < FACTS_SHOWN ? [] : shown.slice(most).filter((fact) => fact.kind === "call" || fact.kind === "library");
  const hidden = shown.length - most - usage.length;
  const lines = (hidden > 1 ? [...shown.slice(0, most), ...usage] : shown).map((fact) => fact.text);
  return hidden > 1 ? [...lines, `… and ${hidden} more`] : lines;
}

/** A change's heading or its facts name it already. */
function isNamedBy({ facts, name: own }: Change, name: string): boolean {
  const written = facts.flatMap((fact) =>
    fact.type === "output" ? fact.path : "role" in fact && fact.role === "write" ? codeIn(fact) : [],
  );
  return name === own || written.some((text) => text.includes(name));
}

export function reachOf(change: Change): string {
  const others = change.downstream.filter(({ name }) => !isNamedBy(change, name));
  // What a run has shown needs no guess.
  return others.length > 0 && !change.alters
    ? `May affect ${list(
        others.map((one) => code(nameOf(one))),
        MOST_REACHED,
      )}`
    : "";
}

/** The facts that the sentence left out, then what lies downstream, unless that was `just` said of another change. */
export function detailsOf(change: Change, most = FACTS_SHOWN, just?: Change): string[] {
  // That an edit to a plot or a text reaches the page is plain.
  const reach = themeOf(change) === "presentation" && change.form === "statements" ? "" : reachOf(change);
  return [...factLines(change.facts, most), ...(reach && !(just && reachOf(just) === reach) ? [reach] : [])];
}

/** For a reader who has the diff: the facts that add to it, and those that would only repeat it. */
export function detailsBesideDiff(change: Change): { shown: string[]; folded: string[] } {
  const left = change.facts.filter((fact) => !fact.minor && !fact.said);
  // The sentence has summed up new or reworked code, whose every step is in the diff.
  const isSummed = change.status === "added" || change.facts.some(({ type }) => type === "rewrite");
  const edits = left.filter((fact) => !isConsequence(fact) && !isEcho(fact) && !isSummed).slice(0, MOST_BULLETS);
  const shown = left.filter((fact) => (isConsequence(fact) && !isEcho(fact)) || edits.includes(fact));
  return { shown: factLines(shown), folded: [...factLines(without(left, shown)), reachOf(change)].filter(Boolean) };
}

/** The committed outputs that the edits lead to, and that stayed as they were. */
export function staleOutputsOf(changes: Change[]): string[] {
  const stale = changes.flatMap(({ facts }) =>
    facts.filter((fact) => fact.type === "output" && fact.state === "stale"),
  );
  return factLines(distinct(stale, ({ text }) => text));
}

/** The models, files and functions that the edits may affect, once for the whole request. */
export function resultsReachedBy(changes: Change[]): string {
  const isSlight = (fact: Fact): boolean =>
    fact.minor || isRewording(fact) || isMessage(fact) || ("role" in fact && fact.role === "write");
  const edits = changes.filter(
    (change) => change.status !== "added" && themeOf(change) !== "presentation" && !change.facts.every(isSlight),
  );
  const reached = edits
    .flatMap(({ downstream }) => downstream)
    .filter(({ name }) => !changes.some((change) => isNamedBy(change, name)));
  const results = ["model", "file", "function"].flatMap((kind) => reached.filter((one) => one.kind === kind));
  const named = [...new Set(results.map((one) => code(nameOf(one))))];
  return named.length > 0 ? `May affect ${list(named, MOST_REACHED)}` : "";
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
  const { chores, others } = asidesByKind(report);
  return [...chores, ...others];
}

/** The `chores` are changes to code that can alter no result. */
export function asidesByKind(report: Report): { chores: string[]; others: string[] } {
  const inWholes = new Set(report.wholes.flatMap(({ ids }) => (ids.length > 1 ? ids : [])));
  const told = new Set(
    report.changes.filter((change) => isTold(change) && inWholes.has(change.id)).map(({ path }) => path),
  );
  // The imports of a new or deleted file go with its one line.
  const chores = groupBy(report.changes, ({ chore, id, path }) =>
    inWholes.has(id) && told.has(path) ? undefined : chore,
  );
  const tests = report.changes.filter((change) => change.placement === "test");
  const ignored = report.changes.filter((change) => change.placement === "ignored");
  const others = [
    ...(ignored.length > 0 ? [`Ignored until ${code("/gloss resume")}: ${names(ignored)}`] : []),
    ...movedFilesOf(report),
    ...otherFilesOf(unreadFilesOf(report).filter(({ kind }) => kind !== "other")),
  ];
  const lines = [...chores].flatMap(([chore, changes]) => (chore ? CHORES[chore](changes, report) : []));
  return { chores: [...lines, ...(tests.length > 0 ? [`Tests changed in ${paths(tests)}`] : [])], others };
}

function movedFilesOf({ movedFiles }: Report): string[] {
  const routes = movedFiles.map(({ from, to }) => `${code(from)} → ${code(to)}`);
  return routes.length > 0 ? [`${count(routes.length, "file")} moved unchanged: ${list(routes, 2)}`] : [];
}

function unreadFilesOf({ otherFiles, results }: Report): Report["otherFiles"] {
  const compared = new Set(results?.items.flatMap(({ source, path }) => (source === "committed" ? path : [])));
  return otherFiles.filter(({ path }) => !compared.has(path));
}

function otherFilesOf(otherFiles: Report["otherFiles"]): string[] {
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
    ...otherFilesOf(unreadFilesOf(report).filter(({ kind }) => kind === "other")),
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

export const THEME_TITLES: Record<Theme, string> = {
  broken: "Breaking changes",
  analysis: "The analysis",
  behaviour: "Behaviour",
  new: "New",
  removed: "Removed",
  presentation: "Plots and messages",
};
