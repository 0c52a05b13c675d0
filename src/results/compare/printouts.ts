import { distinct } from "../../sets.js";
import type { ObservationOf } from "../run/records.js";
import { numbersIn } from "./lines.js";

// Which model a printout shows. Its numbers tell, whatever variables the model went through on its way there.

type Fitted = ObservationOf<"model" | "test" | "metric">;

/** A number with fewer digits than this is in any printout by chance. */
const TELLING_DIGITS = 3;
/** A longer text is no summary of one model. */
const MOST_LENGTH = 20_000;

/** A printed number, and how far it may be from the one that was rounded to it. */
function roundedOf(text: string): { value: number; slack: number } | undefined {
  const [, whole = "", decimals = "", exponent = "0"] = /^-?(\d*)\.(\d+)(?:e(.+))?$/i.exec(text) ?? [];
  const isTelling = Math.max(decimals.length, (whole + decimals).replace(/^0+/, "").length) >= TELLING_DIGITS;
  return isTelling ? { value: Number(text), slack: 0.501 * 10 ** (Number(exponent) - decimals.length) } : undefined;
}

/** The model whose estimates are all in the text. Undefined if there are several. */
export function modelShownBy({ text, step }: ObservationOf<"printed">, fits: Fitted[]): Fitted | undefined {
  const printed = text.length > MOST_LENGTH ? [] : numbersIn(text).flatMap((one) => roundedOf(one) ?? []);
  const estimatesOf = ({ values }: Fitted): number[] =>
    values.flatMap(([, statistic, value]) => (statistic === "estimate" && value !== null ? value : []));
  const isPrinted = (estimate: number): boolean =>
    printed.some(({ value, slack }) => Math.abs(value - estimate) <= slack);
  const shown = fits.filter(
    (fit) =>
      fit.kind === "model" && fit.step <= step && estimatesOf(fit).length > 1 && estimatesOf(fit).every(isPrinted),
  );
  const [only, other] = distinct(shown, (fit) => estimatesOf(fit).join());
  return other ? undefined : only;
}
