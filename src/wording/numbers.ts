const MINUS = "−";

function written(value: number, digits: number): string {
  const size = Math.abs(value);
  const text =
    size !== 0 && (size < 1e-4 || size >= 1e15)
      ? Number(size.toPrecision(digits)).toExponential()
      : size.toLocaleString("en", {
          maximumSignificantDigits: Math.max(digits, Math.min(17, Math.ceil(Math.log10(size + 1)))),
        });
  return value < 0 ? MINUS + text : text;
}

export function numberText(value: number | null | undefined, digits = 3): string {
  return typeof value === "number" ? written(value, digits) : "";
}

/** With as many digits as it takes to see that they differ. */
export function numberPair(
  before: number | null | undefined,
  after: number | null | undefined,
  least = 3,
): [string, string] {
  let digits = least;
  while (before !== after && digits < 16 && numberText(before, digits) === numberText(after, digits)) digits++;
  return [numberText(before, digits), numberText(after, digits)];
}

export function shareText(share: number): string {
  return `${numberText(share * 100, 2)}%`;
}

/** Such as "1,088 (−9.6%)". */
export function withShare(before: number | null | undefined, after: number | null | undefined): string {
  const share = before && typeof after === "number" && before !== after ? (after - before) / before : 0;
  return numberText(after) + (share ? ` (${share > 0 ? "+" : ""}${shareText(share)})` : "");
}
