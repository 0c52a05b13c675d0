import { UNKNOWN } from "../../languages/flow.js";
import type { ParsedFile } from "../../languages/language.js";
import { distinct } from "../../sets.js";
import { graphOf } from "./graph.js";
import { functionCalled, includedBy, moduleFile } from "./links.js";
import { covers, type Location, locate } from "./paths.js";
import { type Bindings, bindingsOf, boundText } from "./products.js";
import type { Project } from "./project.js";
import type { Scope, StepNode } from "./scope.js";

/** A file or an address that code reads or writes. */
export interface Access {
  effect: "read" | "write" | "figure";
  /** As the code spells it, with `UNKNOWN` for each part that only a run would show. */
  text: string;
  /** Absent for an address, and where too little is known. */
  location: Location | undefined;
  /** Running the file does it, where another access lies in a function that the file only defines. */
  runs: boolean;
}

const DEEPEST_CALL = 4;
const MOST_CALLS = 2000;

/** What a file reads and writes, itself or through the functions that it calls, in the order that it does so. */
export async function accessesOf(file: ParsedFile, project: Project): Promise<Access[]> {
  const found: Access[] = [];
  const entered = new Map<Scope, Set<string>>();
  let calls = 0;

  async function visit(node: StepNode, bindings: Bindings, runs: boolean, depth: number): Promise<void> {
    for (const { effect, path } of node.step.actions) {
      if (!path || (effect !== "read" && effect !== "write" && effect !== "figure")) continue;
      const text = boundText(node, path, bindings);
      found.push({ effect, text, location: locate(text, file.path, project), runs });
    }
    for (const call of depth < DEEPEST_CALL ? node.step.calls : []) {
      const callee = calls < MOST_CALLS ? await functionCalled(call, node, project) : undefined;
      if (!callee) continue;
      const inner = bindingsOf(call, node, callee, bindings);
      const [seen, key] = [entered.get(callee) ?? new Set<string>(), JSON.stringify([...inner])];
      if (seen.has(key)) continue;
      entered.set(callee, seen.add(key));
      calls++;
      for (const step of callee.steps) await visit(step, inner, runs, depth + 1);
    }
  }

  const { root, steps } = graphOf(file);
  // A function with no name, as `lapply` is given, runs with the statement that holds it.
  const isRun = ({ owner }: Scope): boolean => !owner || (owner.step.calls.length > 0 && isRun(owner.scope));
  for (const node of steps) if (node.scope === root || isRun(node.scope)) await visit(node, new Map(), true, 0);
  for (const node of steps) {
    if (!isRun(node.scope) && !entered.has(node.scope)) await visit(node, new Map(), false, 0);
  }
  const isVaguer = ({ effect, text, runs }: Access): boolean =>
    !runs && (text === UNKNOWN || found.some((other) => other.effect === effect && covers(text, other.text)));
  return distinct(
    found.filter((access) => !isVaguer(access)),
    ({ effect, text }) => `${effect} ${text}`,
  );
}

/** The repository's files that this one runs or imports, and the packages that it takes from elsewhere. */
export function importsOf(file: ParsedFile, project: Project): { paths: string[]; packages: string[] } {
  const paths = graphOf(file).includes.flatMap((node) => includedBy(node, project) ?? []);
  const packages: string[] = [];
  for (const { module, member } of file.imports.values()) {
    const inside = member && moduleFile(`${module}${module.endsWith(".") ? "" : "."}${member}`, file, project);
    const path = inside || moduleFile(module, file, project);
    if (path && path !== file.path) paths.push(path);
    else if (!/^(\.|__)/.test(module))
      packages.push(file.language.flow.sharesWorkspace ? module : module.replace(/\..*/, ""));
  }
  // `import lab.assay` binds only `lab`, so its uses tell the module.
  for (const uses of graphOf(file).imports.values()) {
    for (const { origin } of uses) paths.push(moduleFile(origin.module, file, project) ?? file.path);
  }
  return { paths: [...new Set(paths)].filter((path) => path !== file.path), packages: [...new Set(packages)] };
}

/** Of these files, those that share the file's names with no import, and define a function that it uses. */
export function siblingsUsedBy(file: ParsedFile, files: ParsedFile[], project: Project): string[] {
  const { namespaceOf } = file.language.flow;
  const folder = namespaceOf(file.path, project);
  if (!folder) return [];
  const { unanswered, steps, functions } = graphOf(file);
  const sure = unanswered.flatMap(({ read }) => (read.sure ? [read.name] : []));
  const called = steps.flatMap(({ step, scope }) =>
    step.calls.flatMap(({ name }) => (scope.values.has(name) ? [] : [name])),
  );
  const names = [...new Set([...sure, ...called])].filter((name) => !functions.has(name));
  return files
    .filter((other) => other !== file && namespaceOf(other.path, project) === folder)
    .filter((other) => names.some((name) => graphOf(other).functions.has(name)))
    .map(({ path }) => path);
}
