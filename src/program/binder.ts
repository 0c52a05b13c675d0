import type { Role } from "./catalogue/traits.js";

export interface Formal {
  name: string;
  /** One argument; the positional ones or the keywords that are left; or, as R's dots do, both. */
  takes: "one" | "rest" | "keywords" | "all";
  byPosition: boolean;
  byName: boolean;
  isRequired: boolean;
  /** As code, if it is known. */
  default: string | undefined;
  role?: Role;
  /** The function may read the argument's code. */
  isCaptured?: boolean;
  /** It is another function's, which gets it through the dots. */
  isHandedOn?: boolean;
}

/** An argument, as far as binding goes. */
export interface Given {
  keyword: string;
  /** It stands for any number of arguments: `...`, `*args` or `**options`. */
  spreads: boolean;
}

export type Misfit =
  | { problem: "unknown" | "twice" | "missing"; names: string[] }
  | { problem: "too many"; given: number; taken: number; isByPosition: boolean };

export interface Binding {
  /** For each argument, the formal that takes it. */
  formals: (Formal | undefined)[];
  /** Why the call fails. A `missing` formal fails an R function only once it is used. */
  misfit: Misfit | undefined;
  /** Whether it is sure that no argument reaches this formal, so that its default applies. */
  isAbsent(formal: Formal): boolean;
}

/** Matches exact names, then partial ones where the language `abbreviates`, then positions. */
export function bind(given: Given[], formals: Formal[], { abbreviates }: { abbreviates: boolean }): Binding {
  const bound = given.map(({ keyword }) =>
    keyword ? formals.find((formal) => formal.takes === "one" && formal.byName && formal.name === keyword) : undefined,
  );
  const isFree = (formal: Formal): boolean => formal.takes === "one" && !bound.includes(formal);
  const twice = given.filter((_, at) => bound[at] && bound.indexOf(bound[at]) < at).map(({ keyword }) => keyword);
  const unknown: string[] = [];
  const forKeywords = formals.find(({ takes }) => takes === "keywords" || takes === "all");
  const unnamed = abbreviates ? formals.filter(isFree) : [];
  for (const [at, { keyword }] of given.entries()) {
    if (!keyword || bound[at]) continue;
    const begun = unnamed.filter(({ name }) => name.startsWith(keyword));
    const own = begun.filter(({ byPosition }) => byPosition);
    const [fit, rival] = own.length > 0 ? own : begun.filter(({ isHandedOn }) => isHandedOn);
    if (fit && !rival && !isFree(fit)) twice.push(fit.name);
    // R refuses a keyword that is the start of two names, even where it has dots.
    bound[at] = rival ? undefined : (fit ?? forKeywords);
    if (!bound[at]) unknown.push(keyword);
  }

  // R passes over a formal that a name has taken. In Python that is an error.
  const places = formals.filter((formal) => formal.byPosition && formal.takes === "one");
  const open = abbreviates ? places.filter(isFree) : [...places];
  const forRest = formals.find(({ takes }) => takes === "rest" || takes === "all");
  let [isShifted, surplus] = [false, 0];
  for (const [at, { keyword, spreads }] of given.entries()) {
    if (keyword) continue;
    isShifted ||= spreads;
    const next = isShifted ? undefined : open.shift();
    if (next && !isFree(next)) twice.push(next.name);
    bound[at] = next ?? (isShifted && open.length > 0 ? undefined : forRest);
    if (!bound[at] && !isShifted) surplus++;
  }

  const missing = isShifted ? [] : formals.filter((formal) => formal.isRequired && isFree(formal));
  const misfits: (Misfit | false)[] = [
    unknown.length > 0 && { problem: "unknown", names: unknown },
    surplus > 0 && {
      problem: "too many",
      given: given.filter(({ keyword }) => abbreviates || !keyword).length,
      taken: abbreviates ? formals.length : places.length,
      isByPosition: !abbreviates,
    },
    twice.length > 0 && { problem: "twice", names: twice },
    missing.length > 0 && { problem: "missing", names: missing.map(({ name }) => name) },
  ];
  const isUnbound = isShifted || unknown.length + surplus + twice.length > 0;
  /** What the dots take may go on to a formal that is not listed by position. */
  const mayReach = (formal: Formal): boolean =>
    given.some(
      ({ keyword }, at) =>
        bound[at]?.takes === "all" && (keyword ? formal.name.startsWith(keyword) : formal.isHandedOn === true),
    );
  return {
    formals: bound,
    misfit: misfits.find((misfit) => misfit !== false),
    isAbsent: (formal) => !isUnbound && isFree(formal) && !mayReach(formal),
  };
}
