import { posix } from "node:path";
import type { ParsedFile } from "../languages/language.js";
import type { Project } from "../program/project.js";
import { type Summary, summaryOf } from "../program/summary.js";

// Which files are worth following, going by the words in them alone. It errs towards too many.

type Placed = Pick<Summary, "path" | "language">;

const DEEPEST_RUNNER = 3;

/** The paths of the files that may run or import this one. */
export function linkedTo({ path, language }: Placed, project: Project): string[] {
  return [...new Set(language.program.mentionsOf(path).flatMap((words) => project.mentioning(words)))].filter(
    (other) => other !== path,
  );
}

/** The file that a summary is of. None if it lies past a limit. */
export function filesOf({ path, language }: Placed, project: Project): ParsedFile[] {
  return project.filesAt(path).filter((file) => file.language === language);
}

/** The one summary that stands for a file, whether a search comes to it by its path or starts from it. */
export function summaryIn(file: ParsedFile, project: Project): Summary {
  const place = project.filesAt(file.path).indexOf(file);
  return (place >= 0 && project.summariesAt(file.path)[place]) || summaryOf(file);
}

function summariesLike({ language }: Placed, paths: string[], project: Project): Summary[] {
  return paths.flatMap(project.summariesAt).filter((other) => other.language === language);
}

function runnersAmong(file: Placed & Pick<Summary, "isScript">, project: Project, depth = DEEPEST_RUNNER): Summary[] {
  if (depth === 0 || !(file.language.program.sharesWorkspace || !file.isScript || /\.smk$/.test(file.path))) return [];
  const paths = linkedTo(file, project).filter((path) => !project.isTest(path));
  const direct = summariesLike(file, paths, project);
  return [...new Set(direct.flatMap((runner) => [runner, ...runnersAmong(runner, project, depth - 1)]))].filter(
    (other) => other.path !== file.path,
  );
}

/** The scripts that run this one in their own workspace, and those that run them. */
export function runnersOf({ path, language, chunks }: ParsedFile, project: Project): ParsedFile[] {
  const isScript = chunks[0]?.form === "script";
  return runnersAmong({ path, language, isScript }, project).flatMap((runner) => filesOf(runner, project));
}

/** The files that may take this name from that one. */
export function takersOf(name: string, home: ParsedFile, project: Project, where = (_: string) => true): ParsedFile[] {
  const { language } = home;
  const linked = new Set(linkedTo(home, project));
  const maySee = (path: string): boolean => linked.has(path) || language.program.lendsNames(home.path, path);
  return project
    .mentioning([name], (path) => path !== home.path && maySee(path) && where(path))
    .flatMap((path) => filesOf({ path, language }, project));
}

/**
 * The files from which a flow could come to this name in that one. A name that it `lacks` is one that it had before the
 * change.
 */
function followersOf(name: string, { path: home, language }: Placed, lacks: boolean, project: Project): string[] {
  const { lendsNames, siblingsWith, mayImport } = language.program;
  const definers = siblingsWith(name, home, project);
  const isLent = lacks || definers.at(-1) === home;
  const runners = new Set(
    language.program.sharesWorkspace
      ? linkedTo({ path: home, language }, project)
      : project.mentioning([posix.basename(home)]),
  );
  return project.mentioning(
    [name],
    (path) =>
      path !== home &&
      ((isLent && lendsNames(home, path) && !definers.includes(path)) ||
        runners.has(path) ||
        mayImport(home, path, project)) &&
      !project.isTest(path),
  );
}

/** What the search keeps for each file that it has come to. */
interface Visited {
  units: Set<number>;
  names: Set<string>;
  users: Map<string, number[]>;
}

function usersIn({ units }: Summary): Visited["users"] {
  const users = new Map<string, number[]>();
  for (const [place, { names }] of units.entries()) {
    for (const name of names) if (!users.get(name)?.push(place)) users.set(name, [place]);
  }
  return users;
}

/**
 * For each file, the places among its units of those that may depend on these top-level names. It reads summaries, so
 * it parses only the files that have none yet.
 */
export function reachOf(starts: { file: ParsedFile; names: string[] }[], project: Project): Map<Summary, Set<number>> {
  const visited = new Map<Summary, Visited>();
  const queue: { file: Summary; name: string; isOwn: boolean }[] = [];
  function enter(file: Summary): Visited {
    const known = visited.get(file);
    if (known) return known;
    const fresh: Visited = { units: new Set(), names: new Set(), users: usersIn(file) };
    visited.set(file, fresh);
    for (const runner of runnersAmong(file, project)) enter(runner);
    return fresh;
  }
  for (const start of starts) {
    const file = summaryIn(start.file, project);
    enter(file);
    for (const name of start.names) queue.push({ file, name, isOwn: true });
  }
  for (const { file, name, isOwn } of queue) {
    const own = enter(file);
    if (own.names.size === own.names.add(`${isOwn} ${name}`).size) continue;
    const aliases = file.imports.flatMap(({ member, local }) => (member === name ? local : []));
    for (const place of [name, ...aliases].flatMap((one) => own.users.get(one) ?? [])) {
      if (own.units.size === own.units.add(place).size) continue;
      for (const bound of file.units[place]?.binds ?? []) queue.push({ file, name: bound, isOwn: true });
    }
    // A file that imports a name offers it too.
    if (!isOwn && aliases.length === 0) continue;
    const lacks = isOwn && !file.units.some(({ binds }) => binds.includes(name));
    const paths = followersOf(name, file, lacks, project);
    for (const taker of summariesLike(file, paths, project)) queue.push({ file: taker, name, isOwn: false });
  }
  return new Map([...visited].map(([file, { units }]) => [file, units]));
}
