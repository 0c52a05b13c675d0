import { z } from "zod";
import { ENTITY_TYPES, entitiesOf, tokensOf } from "../languages/entities.js";
import type { Language, Unit } from "../languages/language.js";
import { nodesOf } from "../languages/syntax.js";
import { shorten } from "../text.js";

/** Beside the entity types: whole tokens, the words inside them, and the words of the unit's own name. */
export const FIELDS = [...ENTITY_TYPES, "token", "word", "name"] as const;
export type Field = (typeof FIELDS)[number];

export const featuresSchema = z.record(z.enum(FIELDS), z.array(z.string()));

/** What a unit is ranked by. All of it comes from the code, and none from the documentation. */
export type Features = z.infer<typeof featuresSchema>;

const LONGEST_TERM = 80;

/** `read`, `csv` and `file` for `readCSV_file`. */
function wordsIn(texts: Iterable<string>): string[] {
  const words = [...texts].join(" ").match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+/gu) ?? [];
  return [...new Set(words.map((word) => word.toLowerCase()))];
}

export function featuresOf(unit: Unit): Features {
  const entities = entitiesOf(unit);
  const terms = (names: Iterable<string>): string[] => [...names].map((name) => shorten(name, LONGEST_TERM));
  return {
    ...Object.fromEntries(ENTITY_TYPES.map((type) => [type, terms(entities[type])])),
    token: terms(tokensOf(unit)),
    word: terms(wordsIn(new Set(nodesOf(unit.syntax).map(({ value }) => value)))),
    // A block is named after a part of its code, which says no more than the rest.
    name: unit.form === "statements" ? [] : wordsIn([unit.name.slice(unit.owner ? unit.owner.length + 1 : 0)]),
  } as Features;
}

/** For code that does not parse, which has words but no entities. */
export function bareFeatures(code: string, { vocabulary }: Language): Features {
  const tokens = code.match(/[\p{L}\d_]+/gu)?.filter((token) => !vocabulary.keywords.has(token)) ?? [];
  return {
    ...Object.fromEntries(FIELDS.map((field): [Field, string[]] => [field, []])),
    token: [...new Set(tokens.map((token) => token.toLowerCase()))],
    word: wordsIn(tokens),
  } as Features;
}
