import { readFileSync } from "node:fs";

/** The labelled changes of `dev`, which the prompt may be written against, or of `test`, which is only reported. */
export function changesOf(part) {
  return ["r", "python"].flatMap((language) =>
    JSON.parse(readFileSync(new URL(`${language}-${part}.json`, import.meta.url), "utf8")).changes.map((change) => ({
      ...change,
      language,
      key: `${change.commit} ${change.id}`,
    })),
  );
}
