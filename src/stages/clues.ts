import type { Piece } from "./outline.js";

/** Words from elsewhere in the file that bear on a piece's stage. */
export interface Clues {
  /** The call that made its first variable, an open graphics device, and the function that it stands in. */
  above: string[];
  /** The calls that its own variable goes on to. */
  below: string[];
}

const MOST_BELOW = 5;
const OPENS_OUTPUT = /^(png|pdf|jpeg|tiff|bmp|svg|postscript|cairo_pdf|sink)\($/;
const CLOSES_OUTPUT = /^(dev\.off|graphics\.off|sink)\($/;

export function isCall(word: string): boolean {
  return word.endsWith("(");
}

/**
 * `summary(x)` is analysis for a model and wrangling for data, and a list of colours belongs to the plot that uses it.
 * This goes by each piece's words and not by the syntax tree, so that it works on code that does not parse.
 */
export function cluesOf(pieces: Piece[], code: string[][]): Clues[] {
  interface Statement extends Clues {
    calls: string[];
    madeBy: string | undefined;
    readers: Statement[];
  }
  const writers = new Map<string, Statement>();
  let output = false;
  let enclosing = { name: "", last: 0 };

  const statements = pieces.map((piece, index) => {
    const words = code[index] ?? [];
    const arrow = words.indexOf("=");
    const [targets, value] = [words.slice(0, Math.max(arrow, 0)), words.slice(arrow + 1)];
    const calls = value.filter(isCall);
    const sources = [...value, ...targets.filter(() => targets.length > 1)].flatMap((word) => writers.get(word) ?? []);
    const origin = sources.find((source) => source.madeBy)?.madeBy;
    const inside = (piece.lines[0] ?? 0) <= enclosing.last;
    const above = [origin ?? "", output ? "dev.off(" : "", inside ? enclosing.name : ""].filter(Boolean);
    const statement: Statement = {
      above,
      below: [],
      calls: calls.slice(0, 2),
      madeBy: calls[0] ?? origin,
      readers: [],
    };

    for (const source of new Set(sources)) if (source.readers.length < MOST_BELOW) source.readers.push(statement);
    if (targets.every((word) => !/[[$(]/.test(word))) for (const name of targets) writers.set(name, statement);
    const [call = ""] = calls;
    output = (OPENS_OUTPUT.test(call) && value.length > 1) || (output && !CLOSES_OUTPUT.test(call));
    const defined = words[0] === "def" ? words[1]?.slice(0, -1) : call === "function(" ? targets[0] : undefined;
    if (defined && !inside) enclosing = { name: defined, last: piece.extent.last };
    return statement;
  });

  for (const statement of statements.toReversed()) {
    const { readers } = statement;
    const onward = [...readers.flatMap(({ calls }) => calls), ...readers.flatMap(({ below }) => below.slice(0, 2))];
    statement.below = [...new Set(onward)].slice(0, MOST_BELOW);
  }
  return statements.map(({ above, below }) => ({ above, below }));
}
