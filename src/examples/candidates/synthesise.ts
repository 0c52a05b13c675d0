import { callsTo } from "../../changes/downstream/reach.js";
import { expressionAt, type Kind, namesIn, walk } from "../../languages/examples.js";
import { argumentsOf } from "../../languages/flow.js";
import type { Unit } from "../../languages/language.js";
import { freeNamesIn, lineOf } from "../../languages/lines.js";
import { childrenOfType, nodesOf, type Parameter, parametersOf, type Syntax } from "../../languages/syntax.js";
import { distinct, interleaved } from "../../sets.js";
import type { Wrangling } from "../blocks.js";
import { tableReadsOf } from "../places.js";
import { scriptOf } from "../scripts.js";
import type { Side, Subject } from "../subject.js";
import { type Candidate, keyOf } from "./candidate.js";
import { boundariesOf, constantsIn } from "./clues.js";
import { comparedWith, hintedKinds, kindsNamed, tablesFor } from "./tables.js";

const UNKNOWN_KINDS: Kind[] = ["number", "array", "sequence", "string", "factor"];
const MOST_CALLS = 16;
const FILE = "\nfile";

interface Inputs {
  tables: Map<string, string>;
  /** The first row of each, for code that takes one record where a table was guessed. */
  records: Map<string, string>;
}

function inputsFor(names: string[], units: Unit[], withMissing: boolean): Inputs {
  const { table, mapping, literal } = units[0]?.file.language.examples.values ?? {};
  const inputs: Inputs = { tables: new Map(), records: new Map() };
  for (const [index, columns] of tablesFor(names, units, withMissing).entries()) {
    if (!table || !mapping || !literal) break;
    inputs.tables.set(names[index] ?? "", table(columns));
    inputs.records.set(
      names[index] ?? "",
      mapping(columns.map(({ name, cells }) => [name, literal(cells[withMissing ? 2 : 1] ?? null)])),
    );
  }
  return inputs;
}

function guessesFor(parameter: Parameter, unit: Unit): string[] {
  const { samples, literal, sequence } = unit.file.language.examples.values;
  const annotated = childrenOfType(parameter.node, "annotation").flatMap((node) =>
    nodesOf(node).map(({ value }) => value),
  );
  const kinds = kindsNamed(annotated, unit);
  const compared: Syntax[] = [];
  walk(unit.syntax, (node, above) => {
    if (node.type !== "name" || node.value !== parameter.name) return;
    kinds.push(...hintedKinds(node, above, unit));
    if (above[0]?.type === "call") kinds.push("function");
    if (above[0]?.type === "for_statement" || above[0]?.type === "for_in_clause") kinds.push("sequence");
    compared.push(...comparedWith(node, above, unit));
  });
  const { numbers, strings } = constantsIn(compared);
  const edges = boundariesOf(numbers.slice(0, 2)).map(literal);
  const likely = [...new Set([...kinds, ...kindsNamed([parameter.name], unit)])];
  return [
    ...interleaved([
      strings.map(literal),
      edges.length > 0 ? [edges[0] ?? "", sequence(edges)] : [],
      ...likely.map((kind) => samples[kind] ?? []),
    ]),
    ...UNKNOWN_KINDS.flatMap((kind) => samples[kind]?.slice(0, 1) ?? []),
  ];
}

/** The values, written out in full, that the project's own code passes for each parameter. */
async function passedTo(unit: Unit, { project }: Side): Promise<Map<string, string[]>> {
  const { calledAs, bind } = unit.file.language;
  const passed = new Map<string, string[]>();
  for (const site of callsTo(unit, await project.mentioning([calledAs(unit)]))) {
    const binding = bind(site, unit);
    const given = argumentsOf(site.call);
    const unnamed = given.filter(({ keyword }) => !keyword);
    const positions = binding && "positions" in binding ? binding.positions.slice(-unnamed.length) : [];
    for (const item of given) {
      const name = item.keyword || positions[unnamed.indexOf(item)];
      if (!name || !item.value || namesIn(item.value).some((used) => used !== "c")) continue;
      passed.set(name, [...(passed.get(name) ?? []), expressionAt(site.file, item.value)]);
    }
  }
  return passed;
}

/** Calls of a function that are made up from how it uses its parameters. */
export async function synthesised(unit: Unit, subject: Subject, head: Side): Promise<Candidate[]> {
  const { language, path } = unit.file;
  const { values, importFor } = language.examples;
  const isSubject = unit === subject.unit;
  const units = [...new Set([unit, subject.unit, ...(subject.before ? [subject.before] : [])])];
  const maker =
    unit.owner &&
    unit.file.units.find((other) => other.owner === unit.owner && /\.(__init__|initialize)$/.test(other.name));
  const required = (fn: Unit): Parameter[] =>
    parametersOf(fn.syntax).filter(
      ({ name, default: fallback }) => !fallback && !/^(self$|cls$|[*/]|\.\.\.)/.test(name),
    );
  const parameters = [...(maker && maker !== unit ? required(maker) : []), ...required(unit)];

  const used = units.flatMap(({ syntax }) => values.tablesIn(syntax));
  const isTable = ({ name, node }: Parameter): boolean =>
    used.includes(name) || kindsNamed([name, ...nodesOf(node).map(({ value }) => value)], unit).includes("table");
  const globals = subject.home.packaged
    ? []
    : freeNamesIn(unit.syntax).filter((name) => scriptOf(unit.file).results.has(name) && used.includes(name));
  const locals = new Set(
    nodesOf(unit.syntax).flatMap((node) => (node.type === "assign" ? lineOf(node, unit.file).binds : [])),
  );
  const outer = globals.filter((name) => !locals.has(name));
  const reads = isSubject && tableReadsOf(subject, "after").length > 0;
  const names = [...(reads ? [FILE] : []), ...parameters.filter(isTable).map(({ name }) => name), ...outer];
  const [whole, holed] = [inputsFor(names, units, false), inputsFor(names, units, true)];
  const passed = await passedTo(unit, head);
  const choices = parameters.map((parameter) => {
    const { name } = parameter;
    const made = [holed.tables, whole.tables, holed.records, whole.records].flatMap((inputs) => inputs.get(name) ?? []);
    const columns = /col|var|field|by/i.test(name) && names.length > 0 ? [values.literal("value")] : [];
    return [
      ...new Set([...(passed.get(name)?.slice(0, 2) ?? []), ...made, ...columns, ...guessesFor(parameter, unit)]),
    ];
  });

  const picks = [
    ...Array.from({ length: 8 }, (_, turn) => choices.map(() => turn)),
    ...interleaved(
      choices.map((options, which) =>
        options.map((_, turn) => choices.map((_, index) => (index === which ? turn : 0))),
      ),
    ),
  ];
  const imports = [importFor(unit.owner?.split(".")[0] ?? unit.name, path, head.paths) ?? []].flat();
  const candidates = picks.map((pick, turn): Candidate => {
    const inputs = turn % 2 ? whole : holed;
    const written = (fn: Unit): string => {
      const star = parametersOf(fn.syntax).findIndex(({ name }) => /^(\*|\.\.\.)/.test(name));
      const given = required(fn).map(({ name, node }) => {
        const index = parameters.findIndex((parameter) => parameter.node === node);
        const options = choices[index] ?? [];
        const value = options[(pick[index] ?? 0) % options.length] ?? values.nothing;
        const isNamed = star >= 0 && parametersOf(fn.syntax).findIndex((parameter) => parameter.node === node) > star;
        return isNamed ? values.keyword(name, value) : value;
      });
      return given.join(", ");
    };
    const object = unit.owner && values.construction(unit.owner, maker ? written(maker) : "");
    const call = object
      ? unit === maker
        ? object
        : values.method(object, unit, written(unit))
      : values.call(unit.name, written(unit));
    const setup = outer.map((name) => values.assignment(name, inputs.tables.get(name) ?? values.nothing));
    return { imports, setup, call, origin: "synthetic", source: null, standIn: inputs.tables.get(FILE) };
  });
  return distinct(candidates, keyOf).slice(0, MOST_CALLS);
}

/** Inputs for a wrangling block: a table for each variable that the analysis above it would have set. */
export function blockInputs(subject: Subject, { statements, result }: Wrangling): Candidate[] {
  const { unit, before = unit } = subject;
  const { values } = unit.file.language.examples;
  const takenBy = (own: Syntax[], { file }: Unit): string[] => {
    const set = new Set<string>();
    return own.flatMap((statement) => {
      const { reads, binds } = lineOf(statement, file);
      const taken = reads.filter((name) => !set.has(name) && scriptOf(file).results.has(name));
      for (const name of binds) set.add(name);
      return taken;
    });
  };
  const taken = [...new Set([...takenBy(statements.after, unit), ...takenBy(statements.before, before)])];
  const used = [unit, before].flatMap(({ syntax }) => values.tablesIn(syntax));
  const reads = tableReadsOf(subject, "after");
  const names = [...(reads.length > 0 ? [FILE] : []), ...taken];
  // A made-up number or model would make the result mean nothing.
  if (names.length === 0 || reads.length > 1 || taken.some((name) => !used.includes(name))) return [];
  return [true, false].map((withMissing) => {
    const { tables } = inputsFor(names, [unit, before], withMissing);
    const setup = taken.map((name) => values.assignment(name, tables.get(name) ?? values.nothing));
    return {
      imports: [],
      setup,
      call: result ?? unit.name,
      origin: "synthetic",
      source: null,
      standIn: tables.get(FILE),
    };
  });
}
