import type { Unit } from "../../../languages/language.js";
import type { Syntax } from "../../../languages/syntax.js";
import { code, shorten } from "../../../text.js";
import type { Fact } from "../fact.js";
import { QUOTE_LENGTH, textOf } from "../quote.js";
import { keywordOf, valueIn } from "./find.js";

/** Facts, and the code of either version that they account for. */
export interface Telling {
  facts: Fact[];
  covers: (Syntax | undefined)[];
}

export function analysisFact(text: string): Fact {
  return { kind: "analysis", text };
}

/** The values of arguments, with their keywords only where those tell them apart. */
export function valuesOf(unit: Unit, given: Syntax[]): string {
  const keyed = (node: Syntax): boolean => given.length > 1 || /^(level|left_|right_|by\.)/.test(keywordOf(node));
  return given.map((node) => textOf(unit, (!keyed(node) && valueIn(node)) || node)).join(", ");
}

export function quoteValues(unit: Unit, given: Syntax[]): string {
  return code(shorten(valuesOf(unit, given), QUOTE_LENGTH));
}
