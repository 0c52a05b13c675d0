import { type Call, oncePerFile } from "../../languages/flow.js";
import type { ParsedFile } from "../../languages/language.js";
import type { Syntax } from "../../languages/syntax.js";
import { groupBy } from "../../sets.js";
import { graphOf } from "./graph.js";
import { locate } from "./paths.js";
import type { Project } from "./project.js";
import { type Scope, type StepNode, textAt } from "./scope.js";

/** A step that reads a name which another file sets. */
export interface Consumer {
  node: StepNode;
  at: Syntax;
  /** How its file spells the name. */
  written: string;
  sure: boolean;
}

export function moduleFile(module: string, { language, path }: ParsedFile, project: Project): string | undefined {
  return language.flow.filesOf(module, path).find(project.has);
}

/** The path of the file that a step runs or takes every name from. */
export function includedBy(node: StepNode, project: Project): string | undefined {
  const { include } = node.step;
  if (!include) return undefined;
  if ("module" in include) return moduleFile(include.module, node.scope.file, project);
  const location = locate(textAt(node, include.path), node.scope.file.path, project);
  return location?.committed ? location.name : undefined;
}

async function fileAt(path: string | undefined, like: ParsedFile, project: Project): Promise<ParsedFile | undefined> {
  return path ? (await project.filesAt(path)).find(({ language }) => language === like.language) : undefined;
}

/** Where the top level surely gives each name a new value. */
const replacementsIn = oncePerFile((file) => {
  const binds = graphOf(file).root.steps.flatMap(({ step, certain }) =>
    certain ? step.binds.map((name) => ({ name, offset: step.node.start })) : [],
  );
  return groupBy(binds, ({ name }) => name);
});

function replacedAt(file: ParsedFile, name: string, after: number): number {
  return (
    replacementsIn(file)
      .get(name)
      ?.find(({ offset }) => offset > after)?.offset ?? Number.POSITIVE_INFINITY
  );
}

/** The steps of other files that read the value which a name takes at this offset of `home`. */
export async function consumersOf(
  home: ParsedFile,
  name: string,
  offset: number,
  project: Project,
): Promise<Consumer[]> {
  const consumers: Consumer[] = [];
  const seen = new Set<string>();
  const { flow } = home.language;
  const isOwn = (path: string): boolean => !project.isTest(path);

  /** A file that is run `inward` sees the name, but does not hand it to others that run it. */
  async function spread(file: ParsedFile, from: number, inward: boolean): Promise<void> {
    const key = `${from} ${inward} ${file.path}`;
    if (seen.has(key) || (file === home && seen.size > 0) || project.isTest(file.path)) return;
    seen.add(key);
    const graph = graphOf(file);
    const until = replacedAt(file, name, from);
    const isLive = ({ step }: StepNode): boolean => step.node.start > from && step.node.start <= until;
    for (const { read, node } of file === home ? [] : (graph.uses.get(name) ?? [])) {
      const live = node.scope.owner ? until === Number.POSITIVE_INFINITY : isLive(node);
      if (live) consumers.push({ node, at: read.node, written: name, sure: read.sure });
    }
    for (const node of graph.includes.filter(isLive)) {
      const runs = node.step.include && "path" in node.step.include;
      const included = runs && (await fileAt(includedBy(node, project), file, project));
      if (included) await spread(included, -1, true);
    }
    if (!inward && until === Number.POSITIVE_INFINITY) await outward(file);
  }

  async function outward(file: ParsedFile): Promise<void> {
    const others = new Set<ParsedFile>();
    for (const words of flow.mentionsOf(file.path, name)) {
      for (const other of await project.mentioning(words, isOwn)) others.add(other);
    }
    for (const other of others) {
      if (other === file || other.language !== home.language) continue;
      const graph = graphOf(other);
      for (const { origin, node } of graph.imports.get(name) ?? []) {
        if (moduleFile(origin.module, other, project) !== file.path) continue;
        consumers.push({ node, at: origin.node, written: origin.written, sure: node.certain });
      }
      for (const node of graph.includes) {
        if (includedBy(node, project) === file.path) await spread(other, node.step.node.start, false);
      }
    }
    const folder = flow.namespaceOf(file.path, project);
    const isSibling = (path: string): boolean => flow.namespaceOf(path, project) === folder;
    if (!folder) return;
    for (const sibling of await project.mentioning([name], isSibling)) await spread(sibling, -1, true);
  }

  await spread(home, offset, false);
  return consumers;
}

/** The function that a call runs, in its own file or in one that the file takes names from. */
export async function functionCalled({ name }: Call, caller: StepNode, project: Project): Promise<Scope | undefined> {
  const seen = new Set<string>();
  async function search(file: ParsedFile | undefined, wanted: string, steps: StepNode[]): Promise<Scope | undefined> {
    if (!file || seen.has(`${wanted} ${file.path}`)) return undefined;
    seen.add(`${wanted} ${file.path}`);
    const graph = graphOf(file);
    const own = graph.functions.get(wanted);
    if (own) return own;
    const binders = (graph.root.values.get(wanted) ?? []).flatMap(({ origin }) => origin ?? []);
    const origin = [...steps, ...binders].flatMap(({ step }) => step.imports).find(({ written }) => written === wanted);
    if (origin) return search(await fileAt(moduleFile(origin.module, file, project), file, project), origin.name, []);
    for (const node of graph.includes.toReversed()) {
      const found = await search(await fileAt(includedBy(node, project), file, project), wanted, []);
      if (found) return found;
    }
    return undefined;
  }
  const isLocal = caller.scope.owner !== undefined && caller.scope.values.has(name);
  return isLocal ? undefined : search(caller.scope.file, name, [caller]);
}
