import type { Formal } from "../binder.js";

/** What `scripts/write-catalogue.mjs` found in an installed library. */
export interface Listing {
  version: 1;
  /** The library's own version. */
  of: string;
  /** The packages that are attached with it. */
  attaches: string[];
  /**
   * For each export: its formals, the `library::name` that it is another name for, a data set's columns, or null.
   * `name class` is an S3 method, and `Class#name` a Python one.
   */
  exports: Record<string, string[] | string | { columns: string[] } | null>;
}

const FORMAL = /^(')?(\*{0,2})([^=]*)(=(.*))?$/s;

/**
 * Reads formals as their language writes them, with `=` after one that has a default, and the default if it is a
 * literal. `'` marks one whose code the function may read.
 */
export function formalsFrom(texts: string[]): Formal[] {
  const slash = texts.indexOf("/");
  const formals: Formal[] = [];
  let byPosition = true;
  for (const [index, text] of texts.entries()) {
    const [, mark, stars = "", name = "", hasDefault, literal] = FORMAL.exec(text) ?? [];
    const takes = name === "..." ? "all" : stars === "*" ? "rest" : stars === "**" ? "keywords" : "one";
    if (name !== "" && name !== "/") {
      formals.push({
        name,
        takes,
        byPosition,
        byName: index > slash,
        isRequired: takes === "one" && !hasDefault,
        default: literal || undefined,
        isCaptured: mark !== undefined,
      });
    }
    if (takes !== "one") byPosition = false;
  }
  return formals;
}
