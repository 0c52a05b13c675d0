import { type Column, namesIn } from "../../languages/examples.js";
import type { Unit } from "../../languages/language.js";
import { freeNamesIn, lineOf } from "../../languages/lines.js";
import { nodesOf, type Parameter, parametersOf } from "../../languages/syntax.js";
import { distinct, interleaved } from "../../sets.js";
import { tablesIn } from "../columns.js";
import { tableReadsOf } from "../places.js";
import { scriptOf } from "../scripts.js";
import type { Side, Subject } from "../subject.js";
import { awkwardLayoutsFor, twoGroupLayoutsFor } from "./awkward-tables.js";
import { type Candidate, keyOf } from "./candidate.js";
import { blindValues, likelyValues, passedTo, rareValues } from "./guesses.js";
import { kindsNamed, type Layout, layoutsFor } from "./tables.js";

const MOST_CALLS = 16;
/** The table that stands in for a file. No variable can have this name. */
export const FILE = "\nfile";

function requiredBy({ syntax }: Unit): Parameter[] {
  return parametersOf(syntax).filter(
    ({ name, default: fallback }) => !fallback && !/^(self$|cls$|[*/]|\.\.\.)/.test(name),
  );
}

function constructorOf({ owner, file }: Unit): Unit | undefined {
  return file.units.find((other) => owner && other.owner === owner && /\.(__init__|initialize)$/.test(other.name));
}

/** A call of the function, on a new object if it is a method. */
function callOf(unit: Unit, chosen: (parameter: Parameter) => string): string {
  const { values } = unit.file.language.examples;
  const argumentsFor = (fn: Unit): string => {
    const rest = parametersOf(fn.syntax).find(({ name }) => /^(\*|\.\.\.)/.test(name));
    const written = (parameter: Parameter): string =>
      rest && parameter.node.start > rest.node.start
        ? values.keyword(parameter.name, chosen(parameter))
        : chosen(parameter);
    return requiredBy(fn).map(written).join(", ");
  };
  if (!unit.owner) return values.call(unit.name, argumentsFor(unit));
  const maker = constructorOf(unit);
  const object = values.construction(unit.owner, maker ? argumentsFor(maker) : "");
  return unit === maker ? object : values.method(object, unit, argumentsFor(unit));
}

/** The variables that a function in a script takes from the analysis round it. */
function resultsReadBy({ syntax, file }: Unit): string[] {
  const locals = nodesOf(syntax).flatMap((node) => (node.type === "assign" ? lineOf(node, file).binds : []));
  return freeNamesIn(syntax).filter((name) => scriptOf(file).results.has(name) && !locals.includes(name));
}

function recordOf(columns: Column[], row: number, { file }: Unit): string {
  const { mapping, literal } = file.language.examples.values;
  return mapping(columns.map(({ name, cells }) => [name, literal(cells[row] ?? null)]));
}

/** The part of a candidate that gives these variables, and a file that is read, their tables. */
export function settingOf(variables: string[], layout: Layout | undefined, unit: Unit): Omit<Candidate, "call"> {
  const { assignment, tablesFor } = unit.file.language.examples.values;
  const table = tablesFor([unit]).write;
  const standIn = layout?.get(FILE);
  return {
    imports: [],
    setup: variables.map((name) => assignment(name, table(layout?.get(name) ?? []))),
    origin: "synthetic",
    source: null,
    standIn: standIn && table(standIn),
  };
}

/**
 * Calls that are made up: `likely` from how the function uses its parameters, `blind` with a value of any kind,
 * `rare` with rarer kinds, and `awkward` with tables that have factors or repeated keys.
 */
export async function synthesised(
  unit: Unit,
  subject: Subject,
  head: Side,
): Promise<Record<"likely" | "blind" | "awkward", Candidate[]> & { rare(): Candidate[] }> {
  const { values, importFor } = unit.file.language.examples;
  const units = [...new Set([unit, subject.unit, subject.before ?? unit])];
  const parameters = [...new Set([constructorOf(unit) ?? unit, unit])].flatMap(requiredBy);
  const used = units.flatMap(tablesIn);
  const isTable = ({ name, node }: Parameter): boolean =>
    used.includes(name) || kindsNamed([name, ...nodesOf(node).map(({ value }) => value)], unit).includes("table");
  const outer = subject.home.packaged ? [] : resultsReadBy(unit).filter((name) => used.includes(name));
  const reads = unit === subject.unit ? tableReadsOf(subject, "after") : [];
  const names = [...(reads.length > 0 ? [FILE] : []), ...parameters.filter(isTable).map(({ name }) => name), ...outer];
  const layouts = layoutsFor(names, units);
  const { write } = values.tablesFor([unit, subject.unit]);
  const passed = await passedTo(unit, head);

  const likely = parameters.map((parameter) => {
    const { name } = parameter;
    if (reads.flatMap(namesIn).includes(name)) return [values.literal("data.csv")];
    const tables = layouts.map((layout) => layout.get(name)).filter((columns) => columns !== undefined);
    // What looks like a table may be one record.
    const records = [1, 2].flatMap((row) => tables.slice(0, 1).map((columns) => recordOf(columns, row, unit)));
    const column = /col|var|field|by/i.test(name) && names.length > 0 ? [values.literal("value")] : [];
    const given = passed.get(name)?.slice(0, 2) ?? [];
    return [...new Set([...given, ...tables.map(write), ...records, ...column, ...likelyValues(parameter, unit)])];
  });

  const imports = [importFor(unit.owner?.split(".")[0] ?? unit.name, unit.file.path, head.paths) ?? []].flat();
  const callsFrom = (choices: string[][]): Candidate[] => {
    const candidates = picksFrom(choices).map((pick, turn) => ({
      ...settingOf(outer, layouts[turn % layouts.length], unit),
      imports,
      call: callOf(unit, ({ node }) => pick[parameters.findIndex((other) => other.node === node)] ?? values.nothing),
    }));
    return distinct(candidates, keyOf).slice(0, MOST_CALLS);
  };
  const callWith = (layout: Layout): Candidate => {
    const chosen = ({ name, node }: Parameter): string => {
      const columns = layout.get(name);
      const usual = likely[parameters.findIndex((other) => other.node === node)]?.[0] ?? blindValues(unit)[0];
      return columns ? write(columns) : (usual ?? values.nothing);
    };
    return { ...settingOf(outer, layout, unit), imports, call: callOf(unit, chosen) };
  };
  const rareFor = ({ name }: Parameter, index: number): string[] => {
    const columns = layoutsFor([name], units)[1]?.get(name) ?? [];
    const records = values.sequence([0, 1, 2].map((row) => recordOf(columns, row, unit)));
    return [...new Set([...(likely[index]?.slice(0, 1) ?? []), ...rareValues(unit), write(columns), records])];
  };
  return {
    awkward: awkwardLayoutsFor(names, units).map((layout) => ({ ...callWith(layout), distance: 1 })),
    rare: () => [...twoGroupLayoutsFor(names, units).map(callWith), ...callsFrom(parameters.map(rareFor))],
    likely: likely.every((options) => options.length > 0) ? callsFrom(likely) : [],
    blind: callsFrom(likely.map((options) => [...new Set([...options, ...blindValues(unit)])])),
  };
}

/** One value from each list: first all in step, then one at a time. */
function picksFrom(choices: string[][]): (string | undefined)[][] {
  const inStep = Array.from({ length: 9 }, (_, turn) => choices.map((options) => options[turn % options.length]));
  const singly = choices.map((options, which) =>
    options.map((option) => choices.map((others, index) => (index === which ? option : others[0]))),
  );
  return [...inStep, ...interleaved(singly)];
}
