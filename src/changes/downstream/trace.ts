import { type Call, isAmbient } from "../../languages/flow.js";
import type { Syntax } from "../../languages/syntax.js";
import { fedBy } from "./graph.js";
import { consumersOf, functionCalled } from "./links.js";
import type { Output } from "./outputs.js";
import { locate } from "./paths.js";
import {
  type Bindings,
  bindingsOf,
  boundText,
  isReturned,
  isSaved,
  type ResultKind,
  resultOf,
  yieldOf,
} from "./products.js";
import type { Project } from "./project.js";
import { readersOf } from "./readers.js";
import type { Node, Scope, StepNode } from "./scope.js";

export type Finding = { node: StepNode } & (
  | { kind: ResultKind; call: Syntax }
  | ({ kind: "figure" | "file" } & Output)
);

/** Where a walk starts: a step, or a top-level name that no longer takes a value at some offset. */
export type Start = StepNode | { scope: Scope; name: string; offset: number };

const DEEPEST_CALL = 3;
/** What the search for a file's readers takes from the budget. */
const SEARCH_COST = 100;

/** The models, figures and files that these feed, the nearest first. Each node takes one from the budget. */
export async function trace(starts: Start[], project: Project, budget: { left: number }): Promise<Finding[]> {
  const findings: Finding[] = [];
  const reached = new Set<Node>();
  /** A step, and the name that the change came to it by. */
  const arrivals: [Node, string | undefined][] = [];
  const entered = new Map<Call, "whole" | "changed">();

  async function handOn(scope: Scope, name: string, offset: number): Promise<void> {
    for (const { node, written } of await consumersOf(scope.file, name, offset, project))
      arrivals.push([node, written]);
  }

  /** `home` is the step that the code runs on behalf of, whose script decides what a relative path means. */
  async function noteWrites(node: StepNode, bindings: Bindings, home: StepNode): Promise<void> {
    for (const writer of [node, ...node.fills]) {
      for (const { effect, path, headless = false } of writer.step.actions) {
        const location =
          path && effect !== "read" && locate(boundText(writer, path, bindings), home.scope.file.path, project);
        if (!location) continue;
        findings.push({ kind: effect === "figure" ? "figure" : "file", location, headless, node: home });
        if (effect === "figure" || budget.left <= 0) continue;
        budget.left -= SEARCH_COST;
        for (const reader of await readersOf(location, home, project)) arrivals.push([reader, undefined]);
      }
    }
  }

  function noteResult(node: StepNode, result = resultOf(node)): void {
    if (!result) return;
    const toldElsewhere = result.kind === "figure" ? isSaved(node) || node.scope.owner : isReturned(node);
    if (!toldElsewhere) findings.push({ ...result, node });
  }

  /** The change reaches a function through its arguments, and so all that they feed, or lies in the function itself. */
  async function enter(
    call: Call,
    caller: StepNode,
    outer: Bindings,
    home: StepNode,
    how: "whole" | "changed",
    depth: number,
  ): Promise<void> {
    const callee = await functionCalled(call, caller, project);
    if (!callee) return;
    const bindings = bindingsOf(call, caller, callee, outer);
    const takesAmbient = callee.uses.filter(
      ({ read, value }) => isAmbient(read.name) && !value && caller.sources.has(read.name),
    );
    const steps =
      how === "whole"
        ? fedBy([...callee.parameters, ...takesAmbient.map(({ node }) => node)])
        : callee.steps.filter((node) => reached.has(node));
    budget.left -= callee.steps.length;
    const kind = yieldOf(callee);
    if (kind) noteResult(caller, { kind, call: call.node });
    for (const node of steps) {
      if (how === "whole") noteResult(node);
      await noteWrites(node, bindings, home);
      for (const inner of depth < DEEPEST_CALL && budget.left > 0 ? node.step.calls : []) {
        await enter(inner, node, bindings, home, entered.get(inner) ?? how, depth + 1);
      }
    }
  }

  for (const start of starts) {
    if ("step" in start) arrivals.push([start, undefined]);
    else await handOn(start.scope, start.name, start.offset);
  }
  for (const [node, by] of arrivals) {
    if (budget.left-- <= 0) break;
    const isNew = !reached.has(node);
    reached.add(node);
    if (isNew) for (const next of node.next) arrivals.push([next, "name" in node ? node.name : undefined]);
    if (!("step" in node)) {
      const isShared = isNew && !node.scope.owner && !isAmbient(node.name);
      if (isShared && node.origin) await handOn(node.scope, node.name, node.origin.step.node.start);
      continue;
    }
    if (isNew) {
      noteResult(node);
      await noteWrites(node, new Map(), node);
    }
    for (const call of node.step.calls) {
      const how = call.name === by ? "changed" : "whole";
      if (entered.get(call) === "whole" || entered.get(call) === how) continue;
      entered.set(call, how);
      await enter(call, node, new Map(), node, how, 1);
    }
  }
  return findings;
}
