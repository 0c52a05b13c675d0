import { execFileSync } from "node:child_process";
import { describe, expect, test } from "@jest/globals";
import { packagePath } from "../../src/package-files.js";
import { notesIn } from "../../src/program/catalogue/entry.js";
import { formalsFrom } from "../../src/program/catalogue/generated.js";
import { catalogueOf } from "../../src/program/catalogue/index.js";
import { PYTHON, testIn } from "../support/examples.js";
import { temporaryFolder } from "../support/repository.js";

/** Described, but of a module, an accessor or a family of classes that no listing covers. */
const UNLISTED = {
  matplotlib: /^(#savefig|use|rc)$|style\.|rcParams\./,
  pandas: /^#(contains|scatter|barh?)$/,
  polars: /^#(alias|is_\w+)$/,
  pyspark: /^#getOrCreate$/,
  sklearn: /^(Preparer|Encoder|Estimator)#/,
  statsmodels: /^Model#|pairwise_tukeyhsd$/,
};

/** Where what is written about a library's functions disagrees with what the library itself lists. */
function disagreements(catalogue) {
  const listed = catalogue.described().filter((library) => library.listing());
  const problems = listed.flatMap((library) => {
    const { exports } = library.listing();
    const keys = Object.keys(library.file.functions).flatMap((names) => names.split(" "));
    return keys
      .filter((key) => !/[*[]/.test(key) && !UNLISTED[library.name]?.test(key))
      .flatMap((key) => {
        // A method is described for the first class that has it.
        const classes = Object.keys(library.file.classes);
        const name = key.startsWith("#") ? classes.map((one) => one + key).find((one) => one in exports) : key;
        return library.exports(name) ? notesAgainst(library, name) : `${library.name} has no ${key}`;
      });
  });
  return { libraries: listed.map(({ name }) => name), problems };
}

function notesAgainst(library, name) {
  const traits = library.traitsOf(name);
  const { exports } = library.listing();
  const signatures = Object.entries(exports).flatMap(([key, texts]) =>
    Array.isArray(texts) && (key === (traits.like ?? name) || key.startsWith(`${name} `)) ? [formalsFrom(texts)] : [],
  );
  const formals = signatures.flat();
  if (formals.length === 0) return [];
  return notesIn(traits.args).flatMap((note) => {
    // For `None`, a note says what the function's body then chooses.
    const stated = formals.filter((formal) => formal.name === note.name && formal.default !== "None");
    const defaults = stated.flatMap((formal) => formal.default ?? []);
    if (note.default && defaults.length > 0 && !defaults.includes(note.default))
      return `${library.name}::${name} has ${note.name} = ${defaults}, not ${note.default}`;
    const isTaken = formals.some((formal) => formal.name === note.name || formal.takes !== "one");
    return isTaken || /^(self|\*)$/.test(note.name) ? [] : `${library.name}::${name} takes no ${note.name}`;
  });
}

describe.each([
  { language: "r", installed: ["base", "stats", "utils", "graphics", "dplyr", "tibble"] },
  { language: "python", installed: ["builtins", "random", "statistics", "numpy", "pandas"] },
])("what is written for $language", ({ language, installed }) => {
  const hasModules = language === "python";

  test("agrees with the listings that are shipped", () => {
    const { libraries, problems } = disagreements(catalogueOf(language, { hasModules }));
    expect(libraries).toEqual(expect.arrayContaining(installed));
    expect(problems).toEqual([]);
  });

  testIn(language === "r" ? "R" : "Python")("agrees with the libraries that are installed", () => {
    const generated = temporaryFolder();
    execFileSync(process.execPath, [packagePath("scripts/write-catalogue.mjs"), language, ...installed], {
      env: { ...process.env, CATALOGUE_OUT: generated, PYTHON },
      stdio: "pipe",
    });
    const { libraries, problems } = disagreements(catalogueOf(language, { hasModules, generated }));
    expect(libraries.sort()).toEqual([...installed].sort());
    expect(problems).toEqual([]);
  });
});
