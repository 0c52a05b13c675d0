import type { CallRules } from "../../../program/calls.js";
import type { Entry } from "../../../program/catalogue/entry.js";
import { catalogueOf } from "../../../program/catalogue/index.js";
import type { Library } from "../../../program/catalogue/library.js";

export const catalogue = catalogueOf("python", { hasModules: true });
export const CALL_RULES: CallRules = { catalogue, abbreviates: false, isLazy: false };

/** Libraries whose tables have methods of the same names. The first is the likeliest. */
export const TABLE_LIBRARIES = ["pandas", "polars", "pyspark"];

/** The module that a usual alias stands for, since a notebook or a star import may hide the import. */
export function moduleAliasedAs(name: string): string | undefined {
  const home = catalogue.described().find(({ file }) => Object.hasOwn(file.aliases, name));
  return home && [home.name, home.file.aliases[name]].filter(Boolean).join(".");
}

/** The class, as `library.Class`, of what usually goes by this name. */
export function classOfVariable(name: string): string | undefined {
  const home = catalogue.described().find(({ file }) => Object.hasOwn(file.variables, name));
  return home && `${home.name}.${home.file.variables[name]}`;
}

/** `numpy.random.seed`. A function that is imported from deeper in its library is found by its last name. */
export function functionAt(dotted: string): Entry {
  const [name = "", ...rest] = dotted.split(".");
  const library = catalogue.library(name);
  const key = rest.join(".");
  if (library.exports(key) || library.traitsOf(key) || rest.length < 2) return library.entry(key);
  const listed = (library.file.modules ?? []).map((module) => `${module}.${rest.at(-1)}`);
  const namesake = listed.find((other) => library.exports(other) && library.traitsOf(other));
  return namesake ? { ...library.entry(namesake), name: key, isListed: false } : library.entry(key);
}

/** Of a class that is given as `library.Class`. */
export function methodOf(kind: string, name: string): Entry {
  const [library = "", className] = kind.split(".");
  const own = catalogue.library(library).entry(`${className}#${name}`);
  return own.isDescribed || own.isListed ? own : (anyMethod(name) ?? own);
}

function anyMethod(name: string): Entry | undefined {
  return catalogue.anywhere(`#${name}`) && catalogue.library("").entry(`#${name}`);
}

/** The first of a library's classes that has the method, and the function that is described under its name. */
function likeliestIn(library: Library, name: string): Entry | undefined {
  if (!library.traitsOf(`#${name}`)) return undefined;
  const keys = Object.keys(library.file.classes).map((className) => `${className}#${name}`);
  return library.entry(keys.find((key) => library.exports(key)) ?? `#${name}`);
}

/** For an object of unknown class. Of the libraries of tables, only those that the file imports count. */
export function methodsNamed(name: string, keywords: string[] | undefined, imported: ReadonlySet<string>): Entry[] {
  const tables = TABLE_LIBRARIES.filter((library) => imported.has(library));
  const others = catalogue.described().filter((library) => !TABLE_LIBRARIES.includes(library.name));
  const libraries = [...(tables.length > 0 ? tables : ["pandas"]).map(catalogue.library), ...others];
  const hasSign = ({ signs }: Entry): boolean =>
    signs === undefined || !keywords || keywords.some((keyword) => keyword && signs.split(" ").includes(keyword));
  return [...libraries.flatMap((library) => likeliestIn(library, name) ?? []).filter(hasSign), anyMethod(name)].filter(
    (entry) => entry !== undefined,
  );
}

/** A column of this name is hidden by the table's own attribute. */
export function isAttribute(name: string): boolean {
  return /^(_|str$|dt$|cat$)/.test(name) || catalogue.library("pandas").exports(`DataFrame#${name}`);
}

/** It gives a table of the class that it was called on. */
export function keepsClass({ table, gives }: Entry): boolean {
  return gives === undefined && table !== undefined && table !== "alias";
}
