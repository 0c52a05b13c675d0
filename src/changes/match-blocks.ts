import { blockOf } from "../languages/blocks.js";
import type { ParsedFile, Unit } from "../languages/language.js";
import type { Syntax } from "../languages/syntax.js";
import { groupBy } from "../sets.js";
import { alignWritten } from "./edits.js";
import { reviewedUnits } from "./parts.js";

/**
 * Pairs each block of `after` with the statements of `before` that it came from. The statements are matched, not the
 * blocks, because a new comment or variable redraws blocks without changing the code round it.
 */
export function matchBlocks(before: ParsedFile, after: ParsedFile): { pairs: [Unit, Unit][]; unmatched: Unit[] } {
  const blocks = [before, after].flatMap(reviewedUnits).filter((unit) => unit.form === "statements" && !unit.isNamed);
  const homes = new Map(
    blocks.flatMap((block) => block.syntax.children.map((statement) => [statement, block] as const)),
  );
  const statementsOf = (file: ParsedFile): Syntax[] =>
    [...homes].flatMap(([node, home]) => (home.file === file ? [node] : []));

  const destinations = new Map<Syntax, Unit | undefined>();
  for (const [old, current] of alignWritten(statementsOf(before), statementsOf(after))) {
    if (old && current) destinations.set(old, homes.get(current));
  }
  // A deleted statement goes where the nearest survivor of its own block went.
  for (const block of blocks.filter((unit) => unit.file === before)) {
    const statements = block.syntax.children;
    let destination = statements.map((statement) => destinations.get(statement)).find(Boolean);
    for (const statement of statements) {
      destination = destinations.get(statement) ?? destination;
      destinations.set(statement, destination);
    }
  }

  const pairs: [Unit, Unit][] = [];
  const matched = new Set<Unit | undefined>();
  for (const [block, statements] of groupBy(statementsOf(before), (statement) => destinations.get(statement))) {
    const home = statements[0] && homes.get(statements[0]);
    if (!block || !home) continue;
    const id = matched.has(home) ? `${home.id}+${block.id.slice(block.id.lastIndexOf("::block ") + 8)}` : home.id;
    const origin = blockOf(before, home.chunk, statements);
    const own = new Set([...new Set(statements.map((node) => homes.get(node)))].flatMap((unit) => unit?.lines ?? []));
    pairs.push([{ ...origin, id, whole: home.whole, lines: origin.lines.filter((line) => own.has(line)) }, block]);
    matched.add(block);
    for (const statement of statements) matched.add(homes.get(statement));
  }
  return { pairs, unmatched: blocks.filter((block) => !matched.has(block)) };
}
