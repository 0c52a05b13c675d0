import { groupBy } from "../../sets.js";
import { FEWEST_ROWS } from "../result.js";
import type { ProbeRecord } from "./records.js";
import type { Site, Statement } from "./sites.js";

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
    if (record.kind === "few" || (isSmall && site.call?.entry?.does === "read")) few.add(site.statement);
    if (record.kind === "rows" && !isSmall) for (const name of site.statement.sets) tables.add(name);
  }
  // A parameter may be given any table.
  const isTable = (name: string): boolean => tables.has(name) || tables.has(name.replace(/.* /, ""));
  for (const statement of statements) if (statement.picks.some(isTable)) few.add(statement);

  const readers = groupBy(
    statements.flatMap((statement) => statement.reads.map((name) => ({ name, statement }))),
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
