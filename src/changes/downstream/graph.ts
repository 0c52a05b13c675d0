import { flatten, isAmbient, type Origin, oncePerFile, type Step } from "../../languages/flow.js";
import type { ParsedFile } from "../../languages/language.js";
import { groupBy } from "../../sets.js";
import { type Node, type Scope, type StepNode, scopeOf, trafficOf, type Use, type Value } from "./scope.js";

/** How values move through the code that a file runs. */
export interface Graph {
  file: ParsedFile;
  body: Step[];
  root: Scope;
  /** Those of every scope, in reading order. */
  steps: StepNode[];
  /** The top-level functions. */
  functions: Map<string, Scope>;
  /** The reads that a top-level name can answer. */
  uses: Map<string, Use[]>;
  /** The reads that nothing in the file answers. */
  unanswered: Use[];
  /** The names that a function may set for the code round it. */
  escaping: Set<string>;
  includes: StepNode[];
  imports: Map<string, { origin: Origin; node: StepNode }[]>;
}

export const graphOf = oncePerFile((file): Graph => {
  const body = file.chunks.flatMap((chunk) => (chunk.runs ? file.language.flow.stepsIn(file, chunk) : []));
  const traffic = new Map(
    flatten(body).flatMap(({ binds: [name], routines: [routine] }) =>
      name && routine ? [[name, trafficOf(routine)]] : [],
    ),
  );
  const root = scopeOf(file, { parameters: [], body }, undefined, traffic);
  const scopes = [root];
  const functions = new Map<string, Scope>();
  for (const scope of scopes) {
    for (const node of scope.steps) {
      for (const routine of node.step.routines) {
        const inner = scopeOf(file, routine, node, traffic);
        scopes.push(inner);
        if (scope === root && node.step.routines.length === 1) functions.set(node.step.binds[0] ?? "", inner);
      }
      if (scope.owner && isFeltOutside(node.step)) node.next.push(scope.owner);
    }
  }
  const steps = scopes.flatMap((scope) => scope.steps).sort((a, b) => a.step.node.start - b.step.node.start);
  const imports = steps.flatMap((node) => node.step.imports.map((origin) => ({ origin, node })));
  return {
    file,
    body,
    root,
    steps,
    functions,
    ...linkOuterNames(scopes, root),
    escaping: new Set(steps.flatMap(({ step }) => step.escapes)),
    includes: steps.filter(({ step }) => step.include),
    imports: groupBy(imports, ({ origin }) => origin.name),
  };
});

function isFeltOutside({ returns, escapes, actions, binds, updates }: Step): boolean {
  const writes = actions.some(({ effect }) => effect === "write" || effect === "figure");
  return returns || writes || escapes.length > 0 || [...binds, ...updates].some(isAmbient);
}

/** A function or a closure may run at any time, so it can see every value that a name round it takes. */
function linkOuterNames(scopes: Scope[], root: Scope): Pick<Graph, "uses" | "unanswered"> {
  const anyValues = new Map<Value[], Value>();
  const [topLevel, unanswered]: [Use[], Use[]] = [[], []];
  for (const use of scopes.flatMap((scope) => scope.uses)) {
    const { name, deferred } = use.read;
    if (isAmbient(name)) continue;
    let holder = use.value || deferred ? use.node.scope : use.node.scope.owner?.scope;
    while (holder && !holder.values.has(name)) holder = holder.owner?.scope;
    if (!holder || holder === root) topLevel.push(use);
    if (use.value) continue;
    const values = holder?.values.get(name);
    if (!holder || !values) {
      unanswered.push(use);
      continue;
    }
    const any = anyValues.get(values) ?? {
      scope: holder,
      name,
      origin: undefined,
      next: [],
      text: "",
      opener: undefined,
    };
    if (!anyValues.has(values)) for (const value of values) value.next.push(any);
    anyValues.set(values, any);
    any.next.push(use.node);
  }
  return { uses: groupBy(topLevel, (use) => use.read.name), unanswered };
}

/** The steps that these nodes feed without leaving their scope, themselves included. */
export function fedBy(starts: Node[], most = Number.POSITIVE_INFINITY): StepNode[] {
  const reached = new Set(starts);
  for (const node of reached) {
    if (reached.size > most) break;
    for (const next of node.next) if (next.scope === node.scope) reached.add(next);
  }
  return [...reached].filter((node) => "step" in node);
}
