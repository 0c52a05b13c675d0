import type { Library } from "./library.js";
import type { Traits } from "./traits.js";

/** What a call may do, going by the last name of its callee alone. */
export interface Prospects {
  reads: boolean;
  /** It may give a result or write a file, or it runs a file that may. */
  makes: boolean;
  /** It may take a variable or a function by a name in a string. */
  looksUp: boolean;
}

const NONE: Prospects = { reads: false, makes: false, looksUp: false };

export function prospectsIn({ does, effect, gives, table, args = "" }: Traits): Prospects {
  return {
    reads: does === "read",
    makes:
      /^(write|figure|plot|model|test)$/.test(does ?? "") ||
      /^(runs|declares)$/.test(effect ?? "") ||
      gives === "output" ||
      table === "plot" ||
      // What `open()` does depends on its mode.
      args.includes(":mode"),
    looksUp: /^(looks|fetches|calls)$/.test(effect ?? ""),
  };
}

function either(a: Prospects, b: Prospects): Prospects {
  return { reads: a.reads || b.reads, makes: a.makes || b.makes, looksUp: a.looksUp || b.looksUp };
}

/** Judges names by all that these libraries describe. `hasModules` says that a dot ends a module's name. */
export function prospectsAmong(libraries: Library[], hasModules: boolean): (name: string) => Prospects {
  const known = new Map<string, Prospects>();
  const patterns: { matches(name: string): boolean; prospects: Prospects }[] = [];
  for (const library of libraries) {
    for (const [keys, traits] of [library.file.functions, library.file.anywhere].flatMap(Object.entries)) {
      const prospects = prospectsIn(traits);
      if (!prospects.reads && !prospects.makes && !prospects.looksUp) continue;
      for (const key of keys.split(" ")) {
        const last = hasModules ? key.replace(/.*[.#]/, "") : key;
        if (!/[*[]/.test(last)) {
          known.set(last, either(known.get(last) ?? NONE, prospects));
          continue;
        }
        const pattern = new RegExp(`^${last.replaceAll(".", "\\.").replaceAll("*", ".*")}$`);
        // `linear_model.[A-Z]*` would take in every class, so the library's listing has to bear it out.
        const isListed = (name: string): boolean =>
          !last.startsWith("[") || !library.listing() || library.exports(key.slice(0, -last.length) + name);
        patterns.push({ matches: (name) => pattern.test(name) && isListed(name), prospects });
      }
    }
  }
  const answers = new Map<string, Prospects>();
  return (name) => {
    const answer =
      answers.get(name) ??
      patterns.reduce(
        (all, { matches, prospects }) => (matches(name) ? either(all, prospects) : all),
        known.get(name) ?? NONE,
      );
    answers.set(name, answer);
    return answer;
  };
}
