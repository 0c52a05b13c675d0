import { isAmbient, oncePerFile } from "../../languages/flow.js";
import type { ParsedFile, Unit } from "../../languages/language.js";
import { lineAt } from "../../languages/source.js";
import { isLiteral } from "../../languages/syntax.js";
import { groupBy } from "../../sets.js";
import { align } from "../align.js";
import type { Edit } from "../edits.js";
import type { FilePair } from "../files.js";
import type { ChangedLines } from "../lines.js";
import type { Match } from "../match.js";
import { graphOf } from "./graph.js";
import type { Node, StepNode } from "./scope.js";
import type { Start } from "./trace.js";

export interface EditedUnit extends Match {
  edits: Edit[];
  changedLines: ChangedLines;
}

/** Gives the steps of head from which a change spreads, and those of base that it removed. */
export function startFinder(pairs: FilePair[]): (change: EditedUnit) => Start[] {
  const heads = new Map(pairs.map(({ before, after }) => [before, after]));
  const successions = new Map<ParsedFile, Map<StepNode, StepNode>>();

  function successorOf(node: StepNode): StepNode | undefined {
    const { file } = node.scope;
    const known = successions.get(file) ?? succession(file, heads.get(file));
    successions.set(file, known);
    return known.get(node);
  }

  /** What was deleted feeds nothing now, so it is followed in base as far as the first steps that remain. */
  function remainsOf(steps: StepNode[]): Start[] {
    const starts: Start[] = [];
    const edited = new Set(steps);
    const reached = new Set<Node>(steps);
    for (const node of reached) {
      const successor = "step" in node ? successorOf(node) : undefined;
      if (successor) starts.push(successor);
      const renamed = "step" in node && edited.has(node) && successor?.step.binds.join() !== node.step.binds.join();
      if (successor && !renamed) continue;
      for (const next of node.next) reached.add(next);
      const head = heads.get(node.scope.file);
      if ("step" in node) {
        if (!successor && node.step.actions.some(({ effect, path }) => path && effect !== "read")) {
          starts.push({ ...node, next: [], step: { ...node.step, calls: [] } });
        }
      } else if (head && node.origin && !node.scope.owner && !isAmbient(node.name) && isLast(node.origin, node.name)) {
        starts.push({ scope: graphOf(head).root, name: node.name, offset: head.source.text.length });
      }
    }
    return starts;
  }

  return ({ status, before, after, edits, changedLines: lines }) => {
    const whole = status === "moved";
    const added = stepsOn(after, whole ? after?.lines : lines.head);
    if (added.length > 0 && edits.length > 0 && edits.every(keepsItsStep)) return added;
    const deleted = stepsOn(before, whole ? before?.lines : lines.base);
    return [...added, ...remainsOf(deleted)];
  };
}

/** The step that it lies in is still there and sets the same names, so base has nothing to add. */
function keepsItsStep({ before, after, within }: Edit): boolean {
  if (!before || !after) return !before;
  return isLiteral(before) || within.some(([node]) => node.type === "argument" || node.role === "condition");
}

function isLast(origin: StepNode, name: string): boolean {
  return origin.scope.values.get(name)?.at(-1)?.origin === origin;
}

function succession(before: ParsedFile, after: ParsedFile | undefined): Map<StepNode, StepNode> {
  const [olds, news] = [before, after].map(
    (file) => new Map(file && graphOf(file).steps.map((node) => [node.step.node, node])),
  );
  return new Map(
    align([...(olds?.keys() ?? [])], [...(news?.keys() ?? [])]).flatMap(([old, current]) => {
      const [from, to] = [old && olds?.get(old), current && news?.get(current)];
      return from && to ? [[from, to] as const] : [];
    }),
  );
}

/** The steps that start on each line. */
const stepsByLine = oncePerFile((file) =>
  groupBy(graphOf(file).steps, ({ step }) => lineAt(file.source, step.node.start)),
);

/** The steps of a unit that touch one of these lines. */
function stepsOn(unit: Unit | undefined, lines: number[] = []): StepNode[] {
  if (!unit || lines.length === 0) return [];
  const found: StepNode[] = [];
  let next = 0;
  for (let line = unit.startLine; line <= unit.endLine; line++) {
    while ((lines[next] ?? line) < line) next++;
    for (const node of stepsByLine(unit.file).get(line) ?? []) {
      if ((lines[next] ?? Number.POSITIVE_INFINITY) <= lineAt(unit.file.source, node.step.node.end)) found.push(node);
    }
  }
  return found;
}
