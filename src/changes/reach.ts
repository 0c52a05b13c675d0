import { oncePerFile } from "../languages/files.js";
import type { ParsedFile, Unit } from "../languages/language.js";
import type { Project } from "../program/project.js";
import { namesInUnits } from "./definitions.js";
import { namesBoundBy } from "./scene.js";

// Which files are worth following, going by the words in them alone. It errs towards too many.

const DEEPEST_RUNNER = 3;

/** The paths of the files that may run or import this one. */
export function linkedTo({ path, language }: ParsedFile, project: Project): string[] {
  return [...new Set(language.program.mentionsOf(path).flatMap(project.mentioning))].filter((other) => other !== path);
}

/** The scripts that run this one in their own workspace, and those that run them. */
export function runnersOf(file: ParsedFile, project: Project, depth = DEEPEST_RUNNER): ParsedFile[] {
  if (
    depth === 0 ||
    !(file.language.program.sharesWorkspace || file.chunks[0]?.form !== "script" || /\.smk$/.test(file.path))
  )
    return [];
  const direct = linkedTo(file, project)
    .filter((path) => !project.isTest(path))
    .flatMap(project.filesAt)
    .filter(({ language }) => language === file.language);
  return [...new Set(direct.flatMap((runner) => [runner, ...runnersOf(runner, project, depth - 1)]))].filter(
    (other) => other !== file,
  );
}

/** The files that may take this name from that one. */
export function takersOf(name: string, home: ParsedFile, project: Project, where = (_: string) => true): ParsedFile[] {
  const linked = new Set(linkedTo(home, project));
  const { lendsNames } = home.language.program;
  const paths = project
    .mentioning([name])
    .filter((path) => path !== home.path && where(path) && (linked.has(path) || lendsNames(home.path, path)));
  return paths.flatMap(project.filesAt).filter(({ language }) => language === home.language);
}

const usersByName = oncePerFile((file) => {
  const users = new Map<string, Unit[]>();
  for (const [unit, names] of namesInUnits(file)) {
    for (const name of names) if (!users.get(name)?.push(unit)) users.set(name, [unit]);
  }
  return users;
});

/** For each file, the units that may depend on these. `names` are those that the change took away. */
export function reachOf(
  starts: { file: ParsedFile; units: Unit[]; names: string[] }[],
  project: Project,
): Map<ParsedFile, Set<Unit>> {
  const reached = new Map<ParsedFile, Set<Unit>>();
  const seen = new Map<ParsedFile, Set<string>>();
  const queue: { file: ParsedFile; name: string; isOwn: boolean }[] = [];
  function enter(file: ParsedFile, units: Unit[]): void {
    if (!reached.has(file)) {
      reached.set(file, new Set());
      for (const runner of runnersOf(file, project)) enter(runner, []);
    }
    const known = reached.get(file);
    for (const unit of units.filter((one) => !known?.has(one))) {
      known?.add(unit);
      for (const name of namesBoundBy(unit)) queue.push({ file, name, isOwn: true });
    }
  }
  for (const { file, units, names } of starts) {
    enter(file, units);
    for (const name of names) queue.push({ file, name, isOwn: true });
  }
  for (const { file, name, isOwn } of queue) {
    const names = seen.get(file) ?? new Set();
    if (names.has(`${isOwn} ${name}`)) continue;
    seen.set(file, names.add(`${isOwn} ${name}`));
    const aliases = [...file.imports.values()].flatMap(({ member, local }) => (member === name ? local : []));
    enter(
      file,
      [name, ...aliases].flatMap((one) => usersByName(file).get(one) ?? []),
    );
    // A file that imports a name offers it too.
    if (!isOwn && aliases.length === 0) continue;
    for (const taker of takersOf(name, file, project, (path) => !project.isTest(path)))
      queue.push({ file: taker, name, isOwn: false });
  }
  return reached;
}
