/** A vertex of the dependence graph: a piece of code, a value, a column or a set of rows. */
export interface Cell {
  /** The cells that depend on it. */
  next: Cell[];
}

export function cellOf(...inputs: (Cell | undefined)[]): Cell {
  return cellOfAll(inputs);
}

export function cellOfAll(inputs: (Cell | undefined)[]): Cell {
  const cell: Cell = { next: [] };
  for (let at = 0; at < inputs.length; at++) {
    const input = inputs[at];
    // Most cells feed one other, and a first `push` would make room for seventeen.
    if (input?.next.length === 0) input.next = [cell];
    else input?.next.push(cell);
  }
  return cell;
}

/** These cells and all that depend on them, the nearest first. */
export function reachedFrom(starts: Iterable<Cell>, most = Number.POSITIVE_INFINITY): Set<Cell> {
  const reached = new Set(starts);
  for (const cell of reached) {
    if (reached.size > most) break;
    for (const next of cell.next) reached.add(next);
  }
  return reached;
}
