import type { Edit } from "../changes/edits.js";
import type { Fact } from "../changes/facts/fact.js";
import type { Snapshot } from "../git/snapshot.js";
import { type Home, namesIn } from "../languages/examples.js";
import { oncePerFile, statementsOf } from "../languages/files.js";
import type { ParsedFile, Unit } from "../languages/language.js";
import { childrenOfType, nodesOf, type Syntax } from "../languages/syntax.js";
import { openProject } from "../program/open.js";
import { filesMentioning, type Project } from "../program/project.js";
import type { Classifier } from "../sources/classify.js";

export interface Side {
  snapshot: Snapshot;
  project: Project;
  paths: ReadonlySet<string>;
}

/** There is no base for code as it stands. */
export interface Sides {
  base: Side | undefined;
  head: Side;
}

/** A function or block of head to find examples for. */
export interface Target {
  id: string;
  unit: Unit;
  /** Absent if it is new, or is shown as it stands. */
  before: Unit | undefined;
  edits: Edit[];
  facts?: Fact[];
}

export interface Subject extends Target {
  /** Its number among those of one review. */
  index: number;
  home: Home;
  /** The names that lead to it, its own first, each with the function that a call of that name means. */
  entries: Map<string, Unit | undefined>;
}

const MOST_ENTRIES = 16;
const MOST_HOPS = 5;

export async function sideOf(snapshot: Snapshot, classifier: Classifier, parsed: ParsedFile[]): Promise<Side> {
  return {
    snapshot,
    project: await openProject(snapshot, classifier, [...new Set(parsed)]),
    paths: new Set(snapshot.entries.keys()),
  };
}

const usersByName = oncePerFile((file) => {
  const users = new Map<string, Unit[]>();
  for (const unit of file.units.filter(({ form }) => form === "function")) {
    const names = new Set(nodesOf(unit.syntax).flatMap(({ type, value }) => (type === "name" ? [value] : [])));
    for (const name of names) users.set(name, [...(users.get(name) ?? []), unit]);
  }
  return users;
});

/** The functions that may run this one. A wrong guess costs only a call that does not reach the change. */
export async function usersOf(unit: Unit, project: Project): Promise<Unit[]> {
  const { language } = unit.file;
  const name = language.calledAs(unit);
  const files = filesMentioning([name], project, (path) => !project.isTest(path));
  const callers = [...new Set([unit.file, ...files])]
    .filter((file) => file.language === language)
    .flatMap((file) => usersByName(file).get(name) ?? [])
    .filter(
      (user) => user.id !== unit.id && (unit.owner || usesAsVariable(user, name) || !user.file.imports.has(name)),
    );
  // As `@tidy.register(int)` has `tidy` call it.
  const registries = childrenOfType(unit.syntax, "decorator").flatMap(namesIn);
  return [
    ...callers,
    ...unit.file.units.filter((other) => other.form === "function" && registries.includes(other.name)),
  ];
}

function usesAsVariable(user: Unit, name: string): boolean {
  return namesIn(user.syntax).includes(name);
}

export async function subjectOf(target: Target, index: number, { project, paths }: Side): Promise<Subject> {
  const { unit } = target;
  const { examples, calledAs, isPublic } = unit.file.language;
  const entries: Subject["entries"] = new Map();
  let ring = unit.form === "function" ? [unit] : [];
  for (let hop = 0; hop <= MOST_HOPS && ring.length > 0; hop++) {
    const next: Unit[] = [];
    for (const user of ring.sort((a, b) => Number(isPublic(b)) - Number(isPublic(a)))) {
      const names = examples.entriesOf(user).filter((name) => !entries.has(name));
      if (entries.size >= MOST_ENTRIES || (names.length === 0 && !user.owner)) continue;
      for (const name of names) entries.set(name, name === calledAs(user) || !user.owner ? user : undefined);
      // A public function's own examples are enough, unless it is the one that changed.
      if (hop === 0 || !isPublic(user)) next.push(...(await usersOf(user, project)));
    }
    ring = next;
  }
  return { ...target, index, home: examples.homeOf(unit.file, paths), entries };
}

/** The top-level statements of a block. */
export function statementsIn({ file, syntax }: Pick<Unit, "file" | "syntax">): Syntax[] {
  const [start, end] = [syntax.children[0]?.start ?? 0, syntax.children.at(-1)?.end ?? 0];
  return statementsOf(file).filter((statement) => statement.start >= start && statement.end <= end);
}
