import type { ResultValue, Show } from "../result.js";
import type { Vocabulary } from "../vocabulary.js";
import type { Tolerance } from "./numbers.js";

/** What every comparison goes by: how exact it is, and what it may tell. */
export interface Rules {
  tolerance: Tolerance;
  show: Show;
  /** Of the code on both sides. */
  vocabulary: Vocabulary;
  /** The words that the code spells on one side only, in a string or as a name. */
  reworded: ReadonlySet<string>;
  /** Whether a column's name may have come from a record, as in a table with a column for each person. */
  isPrivate(heading: string): boolean;
  /** Whether a number, as it was printed, stands in a cell of the data. */
  isRecord(number: string): boolean;
  /** Under ten rows came or went, so two exact means would give those rows away. */
  isCoarse: boolean;
  keepsPictures: boolean;
}

export function coarsened(value: number): number {
  return Number.isInteger(value) && Math.abs(value) < 100 ? value : Number(value.toPrecision(2));
}

export function coarseValue({ before, after, ...rest }: ResultValue): ResultValue {
  return { ...rest, before: before && coarsened(before), after: after && coarsened(after) };
}
