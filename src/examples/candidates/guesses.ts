import { callsTo } from "../../changes/definitions.js";
import { expressionAt, type Kind, namesIn, type Sample, walk } from "../../languages/examples.js";
import type { Unit } from "../../languages/language.js";
import {
  argumentsOf,
  assignedName,
  calleeName,
  childrenOfType,
  dottedName,
  nodesOf,
  type Parameter,
  rootOf,
  type Syntax,
} from "../../languages/syntax.js";
import { bind } from "../../program/binder.js";
import { treeOf } from "../../program/program.js";
import { filesMentioning } from "../../program/project.js";
import { interleaved } from "../../sets.js";
import { constantsFor } from "../scripts.js";
import type { Side } from "../subject.js";
import { boundariesOf, constantsIn } from "./clues.js";
import { comparedWith, hintedKinds, kindsNamed } from "./tables.js";

const UNKNOWN_KINDS: Kind[] = ["number", "array", "sequence", "string", "factor"];
const RARE_KINDS: Sample[] = ["matrix", "strings", "mapping", "date", "time", "function"];

/** The names that a node chooses among: the arms of a `switch`, or the keys of a table that it is looked up in. */
function keysFor(node: Syntax, [parent, whole]: Syntax[], { syntax, file }: Unit): string[] {
  if (!whole || parent?.children[0] !== node || whole.children[1] !== parent) return [];
  if (calleeName(whole) === "switch") return argumentsOf(whole).flatMap(({ keyword }) => keyword || []);
  const table = whole.type === "index" || calleeName(whole) === "get" ? rootOf(whole) : undefined;
  const assigned = nodesOf(syntax).filter((item) => table?.type === "name" && assignedName(item) === table.value);
  const written = table ? [...assigned, ...constantsFor([table], file)].flatMap((item) => item.children.slice(-1)) : [];
  return written.flatMap((item) => [
    ...(file.language.examples.values.itemsOf(item) ? argumentsOf(item).flatMap(({ keyword }) => keyword || []) : []),
    ...constantsIn(childrenOfType(item, "pair").flatMap(({ children }) => children.slice(0, 1))).strings,
  ]);
}

/** Values for a parameter, from its name, its annotation, and what `unit` does with it or with a field of its name. */
export function likelyValues({ name, node: parameter }: Parameter, unit: Unit): string[] {
  const { samples, literal, sequence } = unit.file.language.examples.values;
  const annotated = childrenOfType(parameter, "annotation").flatMap((node) => nodesOf(node).map(({ value }) => value));
  const kinds = kindsNamed(annotated, unit);
  const compared: Syntax[] = [];
  const keys: string[] = [];
  walk(unit.syntax, (node, above) => {
    const [parent] = above;
    if (dottedName(node)?.replace(/^(self|private)[.$]_?/, "") !== name) return;
    kinds.push(...hintedKinds(node, above, unit));
    if (parent?.type === "call") kinds.push("function");
    if (parent?.type === "for_statement" || parent?.type === "for_in_clause") kinds.push("sequence");
    compared.push(...comparedWith(node, above, unit));
    keys.push(...keysFor(node, above, unit));
  });
  const { numbers, strings } = constantsIn(compared);
  const edges = boundariesOf(numbers.slice(0, 2)).map(literal);
  return interleaved([
    [...keys, ...strings].map(literal),
    edges.length > 0 ? [edges[0] ?? "", sequence(edges)] : [],
    ...[...new Set([...kinds, ...kindsNamed([name], unit)])].map((kind) => samples[kind] ?? []),
  ]);
}

/** One value of each common kind. */
export function blindValues({ file }: Unit): string[] {
  return UNKNOWN_KINDS.flatMap((kind) => file.language.examples.values.samples[kind]?.slice(0, 1) ?? []);
}

/** Values of the kinds that are tried only when no other fits. */
export function rareValues({ file }: Unit): string[] {
  const { samples } = file.language.examples.values;
  return [...(samples.array?.slice(1, 2) ?? []), ...RARE_KINDS.flatMap((kind) => samples[kind]?.slice(0, 1) ?? [])];
}

/** The values, written out in full, that the project's own code passes for each parameter. */
export async function passedTo(unit: Unit, { project }: Side): Promise<Map<string, string[]>> {
  const { calledAs, program } = unit.file.language;
  const passed = new Map<string, string[]>();
  const definition = treeOf(unit, project);
  const formals = definition.kind === "function" ? (program.formalsOf(definition, unit.owner !== undefined) ?? []) : [];
  for (const { call, unit: caller } of callsTo(unit, filesMentioning([calledAs(unit)], project), project)) {
    const given = call.arguments.slice(call.style === "function" ? 0 : 1);
    for (const [at, formal] of bind(given, formals, program).formals.entries()) {
      const { keyword, start } = given[at] ?? {};
      const value = call.written.children.find((argument) => argument.type === "argument" && argument.start === start)
        ?.children[0];
      const name = formal?.takes === "one" ? formal.name : keyword;
      if (!name || !value || namesIn(value).some((used) => used !== "c")) continue;
      passed.set(name, [...(passed.get(name) ?? []), expressionAt(caller.file, value)]);
    }
  }
  return passed;
}
