import { readdirSync, readFileSync } from "node:fs";
import { join, parse as parsePath } from "node:path";
import { packagePath } from "../../package-files.js";
import { notesIn } from "./entry.js";
import { libraryFilesOf } from "./files.js";
import type { Listing } from "./generated.js";
import { finderOf, type Library, libraryOf, type Shelf } from "./library.js";
import { type Prospects, prospectsAmong } from "./prospects.js";
import { type Job, libraryFileSchema, type Role, type Traits } from "./traits.js";

/** All that is known of a language's libraries. Nothing is read before it is asked for. */
export interface Catalogue extends Shelf {
  /** The libraries that have a file. */
  described(): Library[];
  roleOfKeyword(keyword: string): Role | undefined;
  /** Undefined unless the module is among a file's `extensions`. */
  signsOfExtension(module: string): string[] | undefined;
  /** The last names of the functions and methods that are described as doing one of these jobs. */
  namesThat(...jobs: Job[]): ReadonlySet<string>;
  prospectsOf(lastName: string): Prospects;
}

function once<T>(compute: () => T): () => T {
  let known: { value: T } | undefined;
  return () => {
    known ??= { value: compute() };
    return known.value;
  };
}

/** `NAME.toml` describes a library, and `generated/NAME.json` lists it. Either may be missing. */
export function catalogueOf(language: string, { hasModules = false, generated = "" } = {}): Catalogue {
  const folder = packagePath("src", "languages", language, "catalogue");
  const listings = generated || join(folder, "generated");
  const namesIn = (dir: string, extension: string): string[] =>
    readdirSync(dir).flatMap((file) => (file.endsWith(extension) ? parsePath(file).name : []));
  const files = once(() => libraryFilesOf(language));
  const listed = once(() => new Set(namesIn(listings, ".json")));
  const everywhere = once(() => finderOf([...files().values()].map((file) => file.anywhere)));
  const keywords = once(() => [...files().values()].flatMap((file) => notesIn(file.keywords)));
  const blank = once(() => libraryFileSchema.parse({}));
  const libraries = new Map<string, Library>();

  function library(name: string): Library {
    const known = libraries.get(name);
    if (known) return known;
    const listing = once((): Listing | undefined =>
      listed().has(name) ? JSON.parse(readFileSync(join(listings, `${name}.json`), "utf8")) : undefined,
    );
    const made = libraryOf(name, files().get(name) ?? blank(), listing, catalogue);
    libraries.set(name, made);
    return made;
  }

  const named = new Map<string, Set<string>>();
  function namesThat(...jobs: Job[]): Set<string> {
    const tables = (): [string, Traits][] =>
      [...files().values()].flatMap((file) => Object.entries({ ...file.functions, ...file.anywhere }));
    // In R a dot is a letter, and in Python it ends a module's name.
    const lastNames = (keys: string): string[] =>
      keys.split(" ").flatMap((key) => [key, key.replace(/.*[.#]/, "")].slice(0, hasModules ? 2 : 1));
    const names =
      named.get(String(jobs)) ??
      new Set(tables().flatMap(([keys, { does }]) => (does && jobs.includes(does) ? lastNames(keys) : [])));
    named.set(String(jobs), names);
    return names;
  }

  const prospects = once(() => prospectsAmong(catalogue.described(), hasModules));
  const catalogue: Catalogue = {
    prospectsOf: (name) => prospects()(name),
    namesThat,
    library,
    described: once(() => [...files().keys()].map(library)),
    anywhere: (name) => everywhere()(name),
    signsOfExtension: (module) =>
      [...files().values()]
        .flatMap(({ extensions }) => Object.entries(extensions))
        .find(([modules]) => modules.split(" ").includes(module))?.[1]
        .split(" ")
        .filter(Boolean),
    roleOfKeyword: (keyword) => keywords().find(({ name }) => name === keyword)?.role,
  };
  return catalogue;
}
