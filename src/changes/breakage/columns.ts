import { flatten, type Step } from "../../languages/flow.js";
import type { ParsedFile } from "../../languages/language.js";
import { calleeName, nodesOf, type Syntax } from "../../languages/syntax.js";
import type { Loss, Table, Tables } from "../../languages/tables.js";
import { groupBy } from "../../sets.js";
import { code } from "../../text.js";
import { graphOf } from "../downstream/graph.js";
import type { Breakage } from "./breakage.js";

interface Missing {
  column: string;
  node: Syntax;
  loss: Loss;
}

/** What one reading of a file finds. */
interface Survey {
  missing: Missing[];
  /** The names that are surely columns somewhere. */
  listed: Set<string>;
  renames: [from: string, to: string][];
}

/** The columns that `after` uses when they are gone, and `before` did not. */
export function lostColumns(before: ParsedFile | undefined, after: ParsedFile): Breakage[] {
  const first = survey(after);
  if (first.missing.length + first.renames.length === 0) return [];
  const old = before && survey(before);
  const abandoned = abandonedNames(old?.renames ?? [], first.renames, after);
  const { missing, listed } = abandoned.size > 0 ? survey(after, abandoned) : first;
  const known = new Set(old?.missing.map(({ column }) => column));
  // A bare name that was never seen as a column may be a variable from another script.
  const isColumn = ({ column, node }: Missing): boolean =>
    node.type !== "name" || listed.has(column) || old?.listed.has(column) === true;
  const fresh = missing.filter((use) => !known.has(use.column) && isColumn(use));
  return [...groupBy(fresh, textOf)].map(([text, uses]) => ({
    text,
    spots: uses.map(({ node }) => ({ file: after, node })),
    causes: uses.map(({ loss }) => ({ file: after, node: loss.node })),
  }));
}

/** For each column that is renamed once on both sides, the new name that it had and that nothing makes any more. */
function abandonedNames(olds: Survey["renames"], news: Survey["renames"], file: ParsedFile): Map<string, string> {
  if (olds.length === 0) return new Map();
  const nodes = file.units.flatMap((unit) => nodesOf(unit.syntax));
  const targets = nodes.flatMap((node) =>
    node.type === "assign" && node.children[0] ? nodesOf(node.children[0]) : [],
  );
  const keywords = nodes.filter(({ type }) => type === "argument");
  const made = new Set([...news.map(([, to]) => to), ...[...targets, ...keywords].map(({ value }) => value)]);
  const sides = [olds, news].map((renames) => groupBy(renames, ([from]) => from));
  return new Map(olds.filter(([from, to]) => !made.has(to) && sides.every((side) => side.get(from)?.length === 1)));
}

function textOf({ column, loss }: Missing): string {
  const verb = calleeName(loss.node);
  const fate = loss.renamedTo
    ? `it is renamed to ${code(loss.renamedTo)}`
    : verb
      ? `${code(`${verb}()`)} drops it`
      : "it is dropped";
  return `Column ${code(column)} is used after ${fate}`;
}

function survey(file: ParsedFile, formerNames?: Map<string, string>): Survey {
  const graph = graphOf(file);
  const variables = new Set(graph.steps.flatMap(({ step }) => [...step.binds, ...step.updates]));

  const unparsed = file.chunks.filter(({ errorLine, runs }) => errorLine && runs);
  const gaps = unparsed.map(({ startLine }) => file.source.lineStarts[startLine - 1] ?? 0);
  const { missing, listed, renames }: Survey = { missing: [], listed: new Set(), renames: [] };
  const known = new Map<string, Table>();
  const tables: Tables = {
    file,
    get: (name) => known.get(name) ?? { unseen: true },
    formerName(from, to) {
      renames.push([from, to]);
      return formerNames?.get(from);
    },
    mayBeVariable: (name) => variables.has(name) || graph.escaping.has(name),
    use({ gone, only }, column, node) {
      if (node.type !== "name" || gone?.has(column) || only?.columns.has(column)) listed.add(column);
      const loss = gone?.get(column) ?? (only && !only.columns.has(column) ? { node: only.node } : undefined);
      if (loss) missing.push({ column, node, loss });
    },
  };

  function forget(steps: Step[]): void {
    for (const step of steps) {
      if (step.opaque || step.include) known.clear();
      for (const name of [...step.binds, ...step.updates]) known.delete(name);
    }
  }

  function walk(steps: Step[], isTop: boolean): void {
    for (const step of steps) {
      for (; isTop && (gaps[0] ?? Number.POSITIVE_INFINITY) < step.node.start; gaps.shift()) known.clear();
      const isPlain = !step.control && step.routines.length === 0;
      const results = isPlain ? file.language.flow.tablesAfter(step.node, tables) : [];
      forget([step]);
      for (const [name, table] of results) if (!graph.escaping.has(name)) known.set(name, table);
      if (step.control === "always") for (const body of step.bodies) walk(body, false);
      else if (step.control) passOver(step);
    }
  }

  /** A branch may test for the column, so only a loop's own uses count, and what either changes is unknown after it. */
  function passOver(step: Step): void {
    const inner = flatten(step.bodies.flat());
    forget(inner);
    const reported = missing.length;
    for (const body of step.bodies) walk(body, false);
    if (step.control !== "loop") missing.length = reported;
    forget(inner);
  }

  const owners = graph.steps.filter(({ step }) => step.routines.length > 0);
  walk(graph.body, true);
  for (const { body } of owners.flatMap(({ step }) => step.routines)) {
    known.clear();
    walk(body, false);
  }
  return { missing, listed, renames };
}
