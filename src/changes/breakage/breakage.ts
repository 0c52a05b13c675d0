import type { ParsedFile } from "../../languages/language.js";
import { lineAt } from "../../languages/source.js";
import type { Syntax } from "../../languages/syntax.js";
import type { Fact } from "../facts/fact.js";

/** A point in a file's code. */
export interface Spot {
  file: ParsedFile;
  node: Syntax;
}

export interface Breakage {
  /** It names no line, since a fact outlives a shift of lines in prompts and in posted comments. */
  text: string;
  /** Where the code fails. */
  spots: Spot[];
  /** The code, in head or in base, that makes it fail. */
  causes: Spot[];
  /** The cause itself no longer does what it was meant to. */
  spoilsCause?: boolean;
}

export interface Place {
  path: string;
  line: number;
  /** In a Jupyter notebook, whose lines mean nothing to a reader. */
  cell?: number;
}

/** Of the facts that tell one breakage, the one that the summary lists. */
export interface PlacedFact extends Fact {
  places: Place[];
}

export function isPlaced(fact: Fact): fact is PlacedFact {
  return "places" in fact;
}

export function placeOf({ file, node }: Spot): Place {
  const line = lineAt(file.source, node.start);
  const cell = file.chunks.find(({ startLine, endLine }) => startLine <= line && line <= endLine)?.cell;
  return { path: file.path, line, ...(cell && { cell }) };
}
