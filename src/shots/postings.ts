import type { Features, Field } from "./features.js";

/** For each term of a field, the places in the pool of the shots that have it. */
export type Postings = (field: Field) => Map<string, number[]>;

/** An inverted index. A field is indexed when it is first asked for. */
export function postingsOf(pool: { features: Features }[]): Postings {
  const fields = new Map<Field, Map<string, number[]>>();
  return (field) => {
    let terms = fields.get(field);
    if (terms) return terms;
    terms = new Map();
    fields.set(field, terms);
    for (const [place, { features }] of pool.entries()) {
      for (const term of features[field]) {
        const places = terms.get(term);
        if (places) places.push(place);
        else terms.set(term, [place]);
      }
    }
    return terms;
  };
}
