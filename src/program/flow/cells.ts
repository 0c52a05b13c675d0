/** A vertex of the dependence graph: a piece of code, a value, a column or a set of rows. */
export interface Cell {
  /** The first cell that depends on it. Most have no other, and a list for each would treble the graph's size. */
  first: Cell | undefined;
  others: Cell[] | undefined;
}

export function cellOf(...inputs: (Cell | undefined)[]): Cell {
  return cellOfAll(inputs);
}

export function cellOfAll(inputs: (Cell | undefined)[]): Cell {
  const cell: Cell = { first: undefined, others: undefined };
  for (let at = 0; at < inputs.length; at++) feed(inputs[at], cell);
  return cell;
}

/** Makes `to` depend on `from`. */
export function feed(from: Cell | undefined, to: Cell): void {
  if (!from) return;
  if (!from.first) from.first = to;
  else if (from.others) from.others.push(to);
  else from.others = [to];
}

/** These cells and all that depend on them, the nearest first. */
export function reachedFrom(starts: Iterable<Cell>, most = Number.POSITIVE_INFINITY): Set<Cell> {
  const reached = new Set(starts);
  for (const { first, others } of reached) {
    if (reached.size > most) break;
    if (first) reached.add(first);
    if (others) for (const next of others) reached.add(next);
  }
  return reached;
}
