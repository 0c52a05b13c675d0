import type { Node, Variable } from "../../program/tree.js";
import { allOfKind, rootOf, runsAtOnce, subjectOf } from "../../program/walk.js";
import { groupBy } from "../../sets.js";
import { pickedIn, sourcesOf } from "../picks.js";
import { FEWEST_ROWS } from "../result.js";
import type { ProbeRecord } from "./records.js";
import type { Site } from "./sites.js";

/** What a statement does with variables. A local one has its function's name before its own. */
export interface Statement {
  sets: string[];
  reads: string[];
  /** Those of which it takes a row, if they are tables. */
  picks: string[];
  /** The first of each pair gets a value for each row of the second, if that is a table. */
  copies: [string, string][];
  /** It reads a file: as `rows` that no probe counts, or in any other way. */
  loads?: "rows" | "file";
}

/** They give rows that are no data frame, and so that no probe counts. */
const READS_ROWS = /^(DictReader|reader|genfromtxt|loadtxt|scan|fetchall)$/;

export function statementFor(parts: (Node | undefined)[], targets: (Variable | undefined)[], owner: string): Statement {
  const keyOf = ({ name, isLocal }: Variable): string => (isLocal ? `${owner} ${name}` : name);
  const calls = parts.flatMap((part) => allOfKind(part, "call", runsAtOnce));
  const altered = calls.flatMap((call) =>
    call.entry?.effect === "mutates" ? rootOf(subjectOf(call)?.value) : undefined,
  );
  const sets = [...targets, ...altered].flatMap((one) => (one ? keyOf(one) : []));
  const own = calls.filter(({ entry }) => !entry);
  const copied = (to: string, from: Node | undefined): [string, string][] =>
    sourcesOf(from).map((source) => [to, keyOf(source)]);
  return {
    // What a function is given reaches its parameters.
    sets: [...sets, ...own.map(({ name }) => `${name}()`)],
    reads: parts.flatMap((part) => allOfKind(part, "variable", runsAtOnce)).map(keyOf),
    picks: parts.flatMap(pickedIn).map(keyOf),
    copies: [
      ...sets.flatMap((name) => parts.flatMap((part) => copied(name, part))),
      ...own.flatMap((call) => call.arguments.flatMap(({ value }, at) => copied(`${call.name}(${at})`, value))),
    ],
    loads: calls.some(({ name }) => READS_ROWS.test(name))
      ? "rows"
      : calls.some(({ entry }) => entry?.does === "read")
        ? "file"
        : undefined,
  };
}

/**
 * Tells which places may show something of under ten rows: those that cut out so few, and all that take their values.
 * It follows names, and errs towards too many.
 */
export function fewFinder(
  records: ProbeRecord[],
  sites: ReadonlyMap<number, Site>,
  statements: Statement[],
): (site: Site | undefined) => boolean {
  const tables = new Set<string>();
  const few = new Set<Statement>();
  for (const record of records) {
    const site = sites.get(record.site);
    if (!site) continue;
    const isSmall = record.kind === "rows" && record.out < FEWEST_ROWS;
    if (record.kind === "few" || (isSmall && site.statement.loads)) few.add(site.statement);
    if (record.kind === "rows" && !isSmall) for (const name of site.statement.sets) tables.add(name);
  }
  for (const { loads, sets } of statements) if (loads === "rows") for (const name of sets) tables.add(name);
  const copies = groupBy(
    statements.flatMap((statement) => statement.copies),
    ([, from]) => from,
  );
  for (const table of tables) for (const [name] of copies.get(table) ?? []) tables.add(name);
  // A parameter may be given any table.
  const isTable = (name: string): boolean => tables.has(name) || tables.has(name.replace(/.* /, ""));
  // A table that is scaled by its maximum, or cut at its quantiles, is as large as it was.
  const updatesTable = ({ sets, copies }: Statement): boolean =>
    sets.length > 0 &&
    sets.every((name) => tables.has(name) && copies.some(([to, from]) => to === name && from === name));
  const others = statements.filter((statement) => !updatesTable(statement));
  for (const statement of others) if (statement.picks.some(isTable)) few.add(statement);

  const readers = groupBy(
    others.flatMap((statement) => statement.reads.map((name) => ({ name, statement }))),
    ({ name }) => name,
  );
  const names = new Set<string>();
  for (const { sets } of few) {
    for (const name of sets.filter((one) => !names.has(one))) {
      names.add(name);
      for (const { statement } of readers.get(name) ?? []) few.add(statement);
    }
  }
  // A file that was opened here takes what is written to it later.
  return (site) =>
    site !== undefined &&
    (few.has(site.statement) ||
      (site.kind === "path" && site.statement.sets.some((name) => names.has(name) && !name.endsWith("()"))));
}
