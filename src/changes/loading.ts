import { oncePerFile, runningNodes } from "../languages/files.js";
import type { Import, ParsedFile, Unit } from "../languages/language.js";
import type { Span } from "../languages/parser.js";
import { dottedName, nodesOf, type Syntax } from "../languages/syntax.js";
import { statementsIn } from "../program/program.js";
import { fileLike, modulePath, type Project, submoduleName } from "../program/project.js";
import type { Node } from "../program/tree.js";
import { allOf, allOfKind } from "../program/walk.js";
import { groupBy } from "../sets.js";
import { shorten } from "../text.js";
import { mayBePrepared } from "./breakage/elsewhere.js";
import { QUOTE_LENGTH, textOf } from "./facts/quote.js";
import type { Finding, Scene } from "./scene.js";

// What an import does besides giving names. A formatter takes such an import for unused.

interface Load extends Import {
  /** With the name that it takes, which may be a module too. */
  dotted: string;
  file: ParsedFile;
  node: Syntax;
}

function loadsAt(node: Syntax, file: ParsedFile): Load[] {
  return file.language.importsOf(node).map((one) => {
    const module = one.whole ?? one.module;
    const dotted = one.member && one.member !== "*" ? submoduleName(module, one.member) : module;
    return { ...one, module, dotted, file, node };
  });
}

const loadsIn = oncePerFile((file) => runningNodes(file).flatMap((node) => loadsAt(node, file)));
const isWithin = (dotted: string, module: string): boolean => `${dotted}.`.startsWith(`${module}.`);
const quoted = (file: ParsedFile, node: Span): string => shorten(textOf({ file }, node), QUOTE_LENGTH);

/** The catalogue says that it extends other code, and some such code is still there. */
function isReliedOn({ dotted }: Load, after: ParsedFile, head: Project): boolean {
  const signs = after.language.program.catalogue.signsOfExtension(dotted);
  if (!signs || mayBePrepared(after, dotted, head, (other) => other.imports.has(`* ${dotted}`))) return false;
  const spells = (words: string[]): boolean => runningNodes(after).some(({ value }) => words.includes(value));
  // A prefix loads a package too.
  return (signs.length === 0 || spells(signs)) && !(after.language.program.isLazy && spells([dotted]));
}

/** `a.b.f` is still written, and only `a` is imported. */
function isStillNamed({ whole, local }: Load, after: ParsedFile): boolean {
  if (!whole || whole === local || !after.imports.has(local)) return false;
  // A library that is listed gives its documented modules without being asked.
  if (after.language.program.catalogue.library(local).listing()) return false;
  return runningNodes(after).some((node) => node.type === "member" && dottedName(node) === whole);
}

/** It changes options, a style or the seed, for all code that runs after it. */
function lasts(statement: Node): boolean {
  const runs = (node: Node): boolean => node.kind !== "function" && !(node.kind === "branch" && node.isMain);
  return allOf(statement, runs).some((node) =>
    node.kind === "assignment"
      ? allOfKind(node.target, "export").length > 0
      : node.kind === "call" && (node.entry?.does === "seed" || /^(configures|styles)$/.test(node.entry?.effect ?? "")),
  );
}

function pathOf({ dotted, module, file }: Load, project: Project): string | undefined {
  return modulePath(dotted, file, project) ?? modulePath(module, file, project);
}

/** The repository's modules that only one version imports, and whose top level has a lasting effect. */
function actingModules(file: ParsedFile, other: ParsedFile, isAdded: boolean, scene: Scene): Finding[] {
  const [own, theirs] = isAdded ? [scene.head, scene.base] : [scene.base, scene.head];
  const kept = new Set(loadsIn(other).map((load) => pathOf(load, theirs)));
  return [...groupBy(loadsIn(file), (load) => pathOf(load, own))].flatMap(([path, [load]]): Finding[] => {
    // The request itself shows what a new or a deleted module does.
    const module = path && !kept.has(path) && theirs.has(path) ? fileLike(file, path, own) : undefined;
    const effect = module && statementsIn(module, own).find(lasts);
    const cause = load && scene.changeAt(load);
    if (!effect || !cause) return [];
    return [[cause, { type: "loads", isAdded, module: module.path, runs: quoted(module, effect) }]];
  });
}

function lostExtensions(before: ParsedFile, after: ParsedFile, scene: Scene): Finding[] {
  const lost = loadsIn(before).filter(({ dotted }) => !loadsIn(after).some((load) => isWithin(load.dotted, dotted)));
  return lost.flatMap((load): Finding[] => {
    const cause = scene.changeAt(load);
    const matters = cause && (isReliedOn(load, after, scene.head) || isStillNamed(load, after));
    return matters ? [[cause, { type: "loads", isAdded: false, module: load.dotted }]] : [];
  });
}

export function changedLoading(scene: Scene): Finding[] {
  const imports = ({ syntax, file }: Unit): boolean => nodesOf(syntax).some((node) => loadsAt(node, file).length > 0);
  const units = scene.changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
  const changed = new Set(units.filter(imports).map(({ file }) => file));
  const listOf = (file: ParsedFile): string => String(loadsIn(file).map(({ dotted }) => dotted));
  return scene.pairs.flatMap(({ before, after }) => {
    if (!before || !after || after.host || !(changed.has(before) || changed.has(after))) return [];
    if (listOf(before) === listOf(after)) return [];
    return [
      ...lostExtensions(before, after, scene),
      ...actingModules(before, after, false, scene),
      ...actingModules(after, before, true, scene),
    ];
  });
}
