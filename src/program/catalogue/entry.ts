import type { Formal } from "../binder.js";
import { ROLES, type Role, type Traits } from "./traits.js";

/** One function of a library: what was generated from it, with what was written about it. */
export interface Entry extends Traits {
  /** Where it is defined, and its first name there. Synonyms share both. */
  library: string;
  name: string;
  /** Undefined where nothing is known of them. */
  formals: Formal[] | undefined;
  /** Those of its method for a formula. */
  formulaFormals?: Formal[];
  /** The formals came from the library itself, so they are all there are. */
  isListed: boolean;
  isDescribed: boolean;
  /** It only gives a value. */
  isPure: boolean;
  /** Of a data set. */
  columns?: string[];
}

interface Note {
  name: string;
  role: Role | undefined;
  default: string | undefined;
}

export function notesIn(args = ""): Note[] {
  return args.split(" ").flatMap((word) => {
    const [, name, role, fallback] = /^([^:=]+)(?::(\w+))?(?:=(.+))?$/.exec(word) ?? [];
    if (role && !(role in ROLES)) throw new Error(`The catalogue has no role "${role}", in "${args}".`);
    return name ? { name, role: role as Role | undefined, default: fallback } : [];
  });
}

function formalFor({ name, role, default: fallback }: Note, byPosition: boolean): Formal {
  const takes = name === "..." ? "all" : name === "**" ? "keywords" : name.startsWith("*") ? "rest" : "one";
  return { name: name.replace(/^\*/, ""), takes, byPosition, byName: true, isRequired: false, default: fallback, role };
}

/**
 * Gives the listed formals their roles. A note on another name is one that the dots hand on. Without a listing, the
 * notes are the formals, in their order.
 */
export function annotated(listed: Formal[] | undefined, traits: Traits | undefined): Formal[] | undefined {
  const notes = notesIn(traits?.args).filter(({ name }) => name !== "self");
  const others = notes.find(({ name }) => name === "*");
  const named = notes.filter((note) => note !== others);
  const rest: Formal = formalFor({ name: "...", role: others?.role, default: undefined }, true);
  if (!listed) {
    const own = named.map((note) => formalFor(note, true));
    return traits && (own.some(({ takes }) => takes === "all") ? own : [...own, rest]);
  }
  const unsure = traits?.unsure?.split(" ") ?? [];
  const noteOn = ({ name, takes }: Formal): Note | undefined =>
    named.find((note) => note.name === { one: name, all: name, rest: `*${name}`, keywords: "**" }[takes]);
  const formals = listed.map((formal): Formal => {
    const note = noteOn(formal);
    const fallback = unsure.includes(formal.name) ? undefined : (note?.default ?? formal.default);
    // What is described evaluates its arguments plainly, unless their roles say otherwise.
    return { ...formal, role: note?.role ?? others?.role, default: fallback, isCaptured: !traits && formal.isCaptured };
  });
  const used = new Set(listed.map(noteOn));
  const handsOn = listed.some(({ takes }) => takes !== "one");
  const further = handsOn ? named.filter((note) => !used.has(note) && /^\w/.test(note.name)) : [];
  // `savefig(*args)` takes its first positional argument for the first of them.
  const isHidden = listed[0]?.takes === "rest" && !noteOn(listed[0]);
  const extra = further.map((note) => formalFor(note, isHidden));
  return isHidden ? [...extra, ...formals] : [...formals, ...extra];
}
