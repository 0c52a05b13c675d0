import type { Formal } from "../binder.js";
import { annotated, type Entry } from "./entry.js";
import { formalsFrom, type Listing } from "./generated.js";
import type { LibraryFile, Traits } from "./traits.js";

export interface Library {
  name: string;
  file: LibraryFile;
  /** Undefined for one that could not be installed. */
  listing(): Listing | undefined;
  /** By its listing, or failing that by its file. */
  exports(name: string): boolean;
  /** What its own file says of a name. */
  traitsOf(name: string): Traits | undefined;
  entry(name: string): Entry;
}

export interface Shelf {
  library(name: string): Library;
  /** What any library's file says of such names everywhere. */
  anywhere(name: string): Traits | undefined;
}

/** Looks a name up among keys that may be lists and patterns. `#name` is a method of any class. */
export function finderOf(tables: Record<string, Traits>[]): (name: string) => Traits | undefined {
  const keys = tables
    .flatMap((table) => Object.entries(table))
    .flatMap(([names, traits]) => names.split(" ").map((key) => [key, traits] as const));
  const exact = new Map(keys.toReversed());
  const patterns = keys
    .filter(([key]) => /[*[]/.test(key))
    .map(([key, traits]) => [new RegExp(`^${key.replaceAll(".", "\\.").replaceAll("*", ".*")}$`), traits] as const);
  return (name) =>
    exact.get(name) ?? exact.get(name.replace(/^\w+#/, "#")) ?? patterns.find(([pattern]) => pattern.test(name))?.[1];
}

const JOBS_WITH_EFFECTS = /^(seed|write|plot|figure)$/;

export function libraryOf(name: string, file: LibraryFile, listing: Library["listing"], shelf: Shelf): Library {
  const traitsOf = finderOf([file.functions]);
  const listed = (key: string): Listing["exports"][string] | undefined => {
    const exports = listing()?.exports;
    return exports && Object.hasOwn(exports, key) ? exports[key] : undefined;
  };
  const formalsAt = (key: string): Formal[] | undefined => {
    const texts = listed(key);
    return Array.isArray(texts) ? formalsFrom(texts) : undefined;
  };
  const entries = new Map<string, Entry>();

  function formalsOf(key: string, traits: Traits | undefined): Pick<Entry, "formals" | "formulaFormals" | "isListed"> {
    const isAnalysis = traits?.does === "model" || traits?.does === "test" || traits?.does === "prepare";
    const method = traits?.method ?? (traits?.table ? "data.frame" : isAnalysis ? "default" : "");
    const own = formalsAt(traits?.like ?? `${key} ${method}`);
    // A method may have other defaults than its generic.
    const methods = ["default", "data.frame", "formula"].flatMap((kind) => formalsAt(`${key} ${kind}`) ?? []);
    const isKept = ({ name: own, default: fallback }: Formal): boolean =>
      methods.every((other) => other.name !== own || other.default === fallback);
    const usual = own ?? formalsAt(key)?.map((formal) => (isKept(formal) ? formal : { ...formal, default: undefined }));
    const forFormula = isAnalysis && traits?.method !== "" ? formalsAt(`${key} formula`) : undefined;
    // The method for a formula hands its dots to the default one.
    const handedOn = (own ?? [])
      .filter((formal) => !forFormula?.some((other) => other.name === formal.name))
      .map((formal) => ({ ...formal, byPosition: false, isHandedOn: true }));
    return {
      formals: annotated(usual, traits),
      formulaFormals: forFormula && annotated([...forFormula, ...handedOn], traits),
      isListed: usual !== undefined,
    };
  }

  function make(key: string): Entry {
    const found = listed(key);
    const own = traitsOf(key);
    if (typeof found === "string") {
      const [home = "", first = ""] = found.split("::");
      const original = shelf.library(home).entry(first);
      // A package may describe the generic that it borrows.
      if (!own || original.isDescribed) return original;
      const formals = annotated(home === name || !own.args ? formalsAt(first) : undefined, own);
      return { ...original, ...own, formals, isListed: false, isDescribed: true, isPure: false };
    }
    const traits = own ?? synonymTraits(key) ?? shelf.anywhere(key);
    const acts = (traits?.effect ?? "picks") !== "picks" || JOBS_WITH_EFFECTS.test(traits?.does ?? "");
    return {
      ...traits,
      library: name,
      name: key,
      ...formalsOf(key, traits),
      isDescribed: traits !== undefined,
      isPure: !acts && (traits !== undefined || file.isPure),
      columns: found && !Array.isArray(found) ? found.columns : undefined,
    };
  }

  let synonyms: Map<string, Traits> | undefined;
  /** The file may describe a function under any of its names. */
  function synonymTraits(key: string): Traits | undefined {
    synonyms ??= new Map(
      Object.entries(listing()?.exports ?? {}).flatMap(([other, first]) => {
        const traits = typeof first === "string" && traitsOf(other);
        return traits ? [[first, traits] as const] : [];
      }),
    );
    return synonyms.get(`${name}::${key}`);
  }

  return {
    name,
    file,
    listing,
    traitsOf,
    exports: (key) => (listing() ? listed(key) !== undefined : traitsOf(key) !== undefined),
    entry(key) {
      const entry = entries.get(key) ?? make(key);
      entries.set(key, entry);
      return entry;
    },
  };
}
