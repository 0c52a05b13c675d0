import type { ParsedFile, Unit } from "../../languages/language.js";
import { oneLine } from "../../languages/source.js";
import type { Fact } from "./fact.js";
import { paired } from "./pairs.js";

// "Now" and "no longer" are held against the other version, where the same code may stand in another place.

const flat = (text: string): string =>
  text
    .replace(/(?<![\p{L}\d_\s])\s+|\s+(?![\p{L}\d_\s])/gu, "")
    .replace(/\s+/g, " ")
    .replaceAll("'", '"');

const flattened = new WeakMap<object, string>();

function codeOf(within: Unit | ParsedFile): string {
  const { source } = "file" in within ? within.file : within;
  const span = "file" in within ? within.syntax : { start: 0, end: source.text.length };
  if (!flattened.has(within)) flattened.set(within, flat(oneLine(source, span)));
  return flattened.get(within) ?? "";
}

/** `hp > 6` is not in `hp > 60`, nor `p` in `path`. */
function hasCode(text: string, mark: string): boolean {
  const isWord = (letter: string | undefined): boolean => /[\p{L}\d_]/u.test(letter ?? "");
  for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) {
    const [first, last] = [text[at - 1], text[at + mark.length]];
    const goesOn = isWord(last) ? isWord(mark.at(-1)) : last === "." && /\d$/.test(mark);
    if (!goesOn && !(isWord(first) && isWord(mark[0]))) return true;
  }
  return false;
}

/** What its calls that set a seed are given, since a seed's number alone may be anything. */
function seedsIn(within: Unit | ParsedFile): string {
  return (
    codeOf(within)
      .match(/(?<=(?:seed|rng|random|state)\w{0,20}\()[^)]*\)/gi)
      ?.join() ?? ""
  );
}

function isImported({ names, module }: Extract<Fact, { type: "imports" }>, { imports }: ParsedFile): boolean {
  return names.every((name) => module !== undefined && imports.get(name)?.module === module);
}

/** The code by which the other version would show that it does the same. */
function marksOf(fact: Fact): string[] {
  if (fact.type === "exit") return fact.condition ? [fact.condition] : [];
  if (fact.type !== "presence") return [];
  return fact.effect?.does === "calls" || /^(rows|read|write|missing|model|test|seed)$/.test(fact.role)
    ? fact.code
    : [];
}

/** `old` and `current` are where to look: a function's own two versions, or else the files. */
export function heldAgainst(
  facts: Fact[],
  old: Unit | ParsedFile | undefined,
  current: Unit | ParsedFile | undefined,
): Fact[] {
  // A name that only gained its import reads the same on both sides.
  const isVoid = (fact: Fact): boolean =>
    fact.type === "transition"
      ? fact.before.code === fact.after.code &&
        fact.before.isDefault === fact.after.isDefault &&
        !fact.after.code?.includes("…")
      : fact.type === "respelt" && fact.how === "otherwise";
  const told = facts.some((fact) => !fact.minor && !isVoid(fact))
    ? facts.filter((fact) => !isVoid(fact))
    : facts.map((fact): Fact => (isVoid(fact) ? { type: "respelt", how: "otherwise" } : fact));
  return paired(told).map((fact) => {
    const other = "isAdded" in fact && (fact.isAdded ? old : current);
    // What a function stops doing, another in its file may do for it.
    const within =
      other && "file" in other && fact.type === "presence" && /^(read|write)$/.test(fact.role) ? other.file : other;
    const marks = marksOf(fact);
    const isSeed = fact.type === "presence" && fact.role === "seed";
    const isThere =
      within &&
      (fact.type === "imports"
        ? !fact.isInside && isImported(fact, "file" in within ? within.file : within)
        : marks.length > 0 && marks.every((mark) => hasCode(isSeed ? seedsIn(within) : codeOf(within), flat(mark))));
    const isRelevant = fact.type !== "exit" || (!fact.isAdded && !fact.isEarly);
    return isThere && isRelevant ? { ...fact, isElsewhere: true } : fact;
  });
}
