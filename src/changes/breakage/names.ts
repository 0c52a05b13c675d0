import { isAmbient, oncePerFile } from "../../languages/flow.js";
import type { ParsedFile, Unit } from "../../languages/language.js";
import { nodesOf } from "../../languages/syntax.js";
import { groupBy, without } from "../../sets.js";
import { code } from "../../text.js";
import { graphOf } from "../downstream/graph.js";
import { consumersOf, includedBy } from "../downstream/links.js";
import type { Project } from "../downstream/project.js";
import type { Scope, StepNode } from "../downstream/scope.js";
import type { FilePair } from "../files.js";
import type { Match } from "../match.js";
import type { Breakage, Spot } from "./breakage.js";

const MOST_READS = 200;
const SPELLS_NAME = /^(name|parameter|definition|imported)$/;

/**
 * False where only functions were edited, each still spells every name that it did, and none of their names goes
 * unanswered. Most changes are so, and then the old file need not be analysed.
 */
export function mayLoseNames({ before, after }: Required<FilePair>, changes: Match[]): boolean {
  const namesIn = (unit: Unit): Set<string> =>
    new Set(nodesOf(unit.syntax).flatMap(({ type, value }) => (SPELLS_NAME.test(type) ? [value] : [])));
  const spelt = new Set<string>();
  for (const { before: old, after: current } of changes) {
    if (old?.file !== before || current?.file !== after) return true;
    if (current.form !== "function" || old.name !== current.name) return true;
    const names = namesIn(current);
    if (without(namesIn(old), names).length > 0) return true;
    for (const name of names) spelt.add(name);
  }
  const { isSupplied } = after.language.flow;
  return graphOf(after).unanswered.some(
    ({ read }) => read.sure && spelt.has(read.name) && !isSupplied(read.name, after, before),
  );
}

/** The names that a file defined and still reads, or that other files still take from it. */
export async function lostNames(pair: Required<FilePair>, pairs: FilePair[], project: Project): Promise<Breakage[]> {
  const [old, current] = [graphOf(pair.before), graphOf(pair.after)];
  const failedBefore = new Set(old.unanswered.filter(({ read }) => read.sure).map(({ read }) => read.name));
  const unanswered = groupBy(
    current.unanswered.filter((use) => use.read.sure && !failedBefore.has(use.read.name)),
    ({ read }) => read.name,
  );
  const gone = new Set(without(old.root.values.keys(), current.root.values.keys()).filter((name) => !isAmbient(name)));
  const scopes = groupBy(new Set(old.steps.map(({ scope }) => scope)), labelOf);
  const breakages: Breakage[] = [];
  for (const name of new Set([...unanswered.keys(), ...gone])) {
    if (pair.after.language.flow.isSupplied(name, pair.after, pair.before)) continue;
    const [spots, causes]: [Spot[], StepNode[]] = [[], []];
    for (const use of unanswered.get(name)?.slice(0, MOST_READS) ?? []) {
      const definers = [...(scopes.get(labelOf(use.node.scope)) ?? []), old.root].flatMap((scope) =>
        definersOf(name, scope),
      );
      if (definers.length === 0 || (await mayBeSet(name, use.node, pairs, project))) continue;
      spots.push({ file: pair.after, node: use.read.node });
      causes.push(...definers.slice(0, MOST_READS));
    }
    if (gone.has(name) && pair.before.path === pair.after.path) {
      const abroad = await readersAbroad(name, pair.after, pairs, project);
      spots.push(...abroad);
      if (abroad.length > 0) causes.push(...definersOf(name, old.root));
    }
    if (spots.length === 0 || causes.some(isAlias)) continue;
    const wasShared = causes.some(({ scope }) => scope === old.root);
    if (wasShared && (await pair.after.language.flow.isPassedOn(name, pair.before, project))) continue;
    const setsAnew = ({ step }: StepNode): boolean => !step.reads.some((read) => read.name === name);
    const definedLater = definersOf(name, current.root).some(setsAnew);
    breakages.push({
      text: `${code(name)} ${definedLater ? "is now read before it is defined" : "is no longer defined, but is still read"}`,
      spots,
      causes: causes.map(({ step }) => ({ file: pair.before, node: step.node })),
    });
  }
  return breakages;
}

function labelOf({ owner }: Scope): string {
  return owner ? `${labelOf(owner.scope)} ${owner.step.binds[0]}` : "";
}

function definersOf(name: string, scope: Scope): StepNode[] {
  return (scope.values.get(name) ?? []).flatMap(({ origin }) => (origin?.step.binds.includes(name) ? [origin] : []));
}

/** After `select <- dplyr::select` is gone, the name may still mean the same. */
function isAlias({ step: { value, binds } }: StepNode): boolean {
  return value?.type === "member" && value.value.startsWith("::") && value.children[1]?.value === binds[0];
}

const opaqueSteps = oncePerFile((file) => graphOf(file).steps.filter(({ step }) => step.opaque));

/** Whether something that the file's graph does not show may give the name a value before this step. */
async function mayBeSet(name: string, reader: StepNode, pairs: FilePair[], project: Project): Promise<boolean> {
  const { file, owner } = reader.scope;
  const graph = graphOf(file);
  const precedes = ({ scope, step }: StepNode): boolean =>
    Boolean(owner || scope.owner) || step.node.start <= reader.step.node.start;
  if (hidesDefinition(file, name) || opaqueSteps(file).some(precedes)) return true;
  // The cells of a notebook can be run in any order.
  if (file.chunks[0]?.form === "cell" && definersOf(name, graph.root).length > 0) return true;
  if (await includesMaySet(graph.includes.filter(precedes), name, project, new Set([file.path]))) return true;
  return file.language.flow.sharesWorkspace && mayBeSetElsewhere(name, file, pairs, project);
}

function hidesDefinition(file: ParsedFile, name: string): boolean {
  const unparsed = file.chunks.filter(({ errorLine, runs }) => errorLine && runs);
  return (
    graphOf(file).escaping.has(name) ||
    unparsed.some(({ startLine, endLine }) =>
      file.source.lines.slice(startLine - 1, endLine).some((line) => line.includes(name)),
    )
  );
}

function defines(file: ParsedFile | undefined, name: string): boolean {
  return file !== undefined && (definersOf(name, graphOf(file).root).length > 0 || hidesDefinition(file, name));
}

async function includesMaySet(
  includes: StepNode[],
  name: string,
  project: Project,
  seen: Set<string>,
): Promise<boolean> {
  for (const node of includes) {
    const path = includedBy(node, project);
    if (!path) return true;
    if (seen.has(path)) continue;
    seen.add(path);
    const files = await project.filesAt(path);
    if (files.length === 0) return true;
    for (const file of files) {
      if (defines(file, name) || opaqueSteps(file).length > 0) return true;
      if (await includesMaySet(graphOf(file).includes, name, project, seen)) return true;
    }
  }
  return false;
}

/** Scripts that are run one after another, or by a third, share their variables. */
async function mayBeSetElsewhere(
  name: string,
  file: ParsedFile,
  pairs: FilePair[],
  project: Project,
): Promise<boolean> {
  const { flow } = file.language;
  const others = pairs.filter(({ after }) => after !== file && after?.language === file.language);
  if (others.some(({ before, after }) => defines(after, name) && !defines(before, name))) return true;
  let isRunByOthers = flow.namespaceOf(file.path, project) !== undefined;
  for (const words of flow.mentionsOf(file.path, name)) {
    isRunByOthers ||= (await project.mentioning(words)).some(({ path }) => path !== file.path);
  }
  if (!isRunByOthers) return false;
  const mentions = await project.mentioning([name]);
  return mentions.some((other) => other !== file && defines(other, name)) || project.mayHide(name);
}

async function readersAbroad(name: string, home: ParsedFile, pairs: FilePair[], project: Project): Promise<Spot[]> {
  const graph = graphOf(home);
  if (hidesDefinition(home, name) || opaqueSteps(home).length > 0) return [];
  if (await includesMaySet(graph.includes, name, project, new Set([home.path]))) return [];
  const spots: Spot[] = [];
  for (const { node, at, sure } of await consumersOf(home, name, home.source.text.length, project)) {
    const { file } = node.scope;
    const isImport = node.step.imports.some((origin) => origin.node === at);
    const before = pairs.find(({ after }) => after === file)?.before ?? file;
    if (!sure || file.language.flow.isSupplied(name, file, before)) continue;
    const fails = isImport
      ? !file.language.flow.filesOf(`.${name}`, home.path).some(project.has)
      : graphOf(file).unanswered.some(({ read }) => read.node === at) && !(await mayBeSet(name, node, pairs, project));
    if (fails) spots.push({ file, node: at });
  }
  return spots;
}
