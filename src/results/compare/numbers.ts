/** A relative tolerance. Undefined lets only noise in the last digits pass. */
export type Tolerance = number | undefined;

const NOISE = 1e-10;
/** Of the size of the numbers around: what a subtraction leaves of two that were equal. */
const CANCELLED = 1e-13;

/** `scale` is the usual size of numbers of this kind. */
export function isClose(a: number, b: number, tolerance: Tolerance, scale = 0): boolean {
  if (a === b) return true;
  const gap = Math.abs(a - b);
  if (!Number.isFinite(gap)) return false;
  // No rounding error turns one count into another, however large.
  if (tolerance === undefined && Number.isSafeInteger(a) && Number.isSafeInteger(b)) return false;
  return (
    gap <= (tolerance ?? NOISE) * Math.max(Math.abs(a), Math.abs(b)) || (tolerance !== 0 && gap <= CANCELLED * scale)
  );
}

/** How far apart two numbers are, from 0 to 2. One that came or went counts as 1. */
export function distance(a: number | null | undefined, b: number | null | undefined): number {
  if (a === b) return 0;
  return typeof a === "number" && typeof b === "number" ? Math.abs(a - b) / Math.max(Math.abs(a), Math.abs(b)) : 1;
}
