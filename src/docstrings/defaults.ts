import { isCredential, suspicionOf } from "../credentials/names.js";
import { type Doc, type DocEntry, type Fault, question, type Splice, Unmendable } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import { oneLine } from "../languages/source.js";
import { assignedName, nodesOf, parametersOf, type Syntax } from "../languages/syntax.js";
import { code, shorten } from "../text.js";
import { literalOf } from "./literals.js";
import { type Statement, statementsIn } from "./stated-defaults.js";

/** The sentence goes on to say what the value does, which would be false of another. */
const EXPLAINS = /^\)?\s*(,|\(|-|;|:)\s*(?!optional)\S|^\)?\s+(which|meaning|means|i\.e|so|\w+s\s+\w+|\w+ing|will)\b/;
/** A unit at most, and then the end of the clause. */
const ENDS = /^\s*(?:[\p{L}°/]+\s*)?(?:[)\]]|,\s*optional|$|\n)/u;
/** Like `None`, these leave the choice to the body. */
const SENTINEL = /^(auto|default|deprecated|warn|unset|missing|infer)$/i;
const UNIT_FACTORS = [7, 12, 24, 60, 100, 365, 1000, 1024, 3600, 86_400, 1e6, 2 ** 20];

/** Undefined where the two cannot be compared. */
function agrees({ literal: stated, isBare, after }: Statement, node: Syntax, unit: Unit): boolean | undefined {
  const actual = literalOf(node);
  // `None` asks the body to choose, and what it chooses may well be what is stated.
  if (!actual || (actual.type === "none" && stated.type !== "none")) return undefined;
  if (actual.type === "string" && SENTINEL.test(actual.value)) return undefined;
  if (isBare && parametersOf(unit.syntax).some(({ name }) => name === stated.value)) return undefined;
  if (actual.type === "string") {
    const spelt = (value: unknown): string => JSON.stringify(String(value)).replaceAll("\\\\", "\\").toLowerCase();
    // `match.arg()` and many a Python function take the start of a choice for all of it.
    const isShortFor = actual.value.length >= 3 && String(stated.value).startsWith(actual.value);
    const letters = (value: unknown): string => spelt(value).replace(/\W|_/g, "");
    const keyOf = isBare ? letters : spelt;
    if (isShortFor || keyOf(stated.value) === keyOf(actual.value)) return true;
    // An escape is spelt in too many ways.
    const isComparable = stated.type === "none" || (stated.type === "string" && !stated.value.includes("\\"));
    return isComparable ? false : undefined;
  }
  if (stated.type === "string") return undefined;
  if (stated.type === "none") return actual.type === "none";
  const [a, b] = [Number(stated.value), Number(actual.value)];
  const inOtherUnits = /^\s*\p{L}/u.test(after) && UNIT_FACTORS.some((factor) => a * factor === b || b * factor === a);
  return a === b || inOtherUnits;
}

function spellingOf(node: Syntax, unit: Unit, { isBare, written }: Statement): string {
  const text = node.type === "string" ? node.value : oneLine(unit.file.source, node).replace(/(?<=\d)L$/, "");
  const quote = node.type !== "string" || isBare ? "" : written.startsWith("'") ? "'" : '"';
  // The code is the repository's, and so no more fit to be run as documentation than a model's words are.
  if (!/^[\w .,:/+*=-]*$/.test(text) || (isBare && !/^[\w.-]+$/.test(text))) {
    throw new Unmendable("the new default cannot be written in documentation as it is");
  }
  return quote + text + quote;
}

function mendOf(statement: Statement, entry: DocEntry, node: Syntax | null, unit: Unit, doc: Doc): Splice[] {
  const { start, end, mark, after } = statement;
  if (mark && /\([^)]*$/.test(unit.file.source.text.slice(mark.start, mark.end))) {
    throw new Unmendable("the default is part of a longer remark");
  }
  if (!node) {
    const sentence = /\s+(The d|D)efault[^.\n]*\.?$/.exec(entry.text);
    if (mark) return [{ ...mark, text: "" }];
    if (sentence && entry.start + sentence.index < start)
      return [{ start: entry.start + sentence.index, end: entry.end, text: "" }];
    throw new Unmendable("the default is part of a longer sentence");
  }
  const text = spellingOf(node, unit, statement);
  if (!mark) {
    const isHeading =
      /^[ \t]*\n/.test(after) && !entry.text.slice(0, start - entry.start).includes("\n") && entry.text.includes(" : ");
    if (!isHeading && (EXPLAINS.test(after) || !ENDS.test(after) || statement.isExplained))
      throw new Unmendable("the sentence goes on to say what the old default does");
    return [{ start, end, text }];
  }
  // "If TRUE (the default), …" stays true of TRUE.
  const stop = /[.!?]$/.test(entry.text) ? "" : ".";
  const added = `${stop} ${doc.markUp(`Defaults to ${code(text)}.`)}`;
  const comma = Number(
    /^,.*,$/s.test(unit.file.source.text.slice(mark.start, mark.end + 1)) &&
      !/\b[Ii]f\s+\S+$/.test(entry.text.slice(0, mark.start - entry.start)),
  );
  return [
    { start: mark.start, end: mark.end + comma, text: "" },
    { start: entry.end, end: entry.end, text: added },
  ];
}

/** As in `n = n or 10`, where the signature has 0 and the documentation rightly says 10. */
function fallsBackOn({ literal }: Statement, name: string, unit: Unit): boolean {
  const isStated = (node: Syntax): boolean => literalOf(node)?.value === literal.value;
  return nodesOf(unit.syntax).some(
    (node) =>
      node.children[0]?.type === "name" &&
      assignedName(node) === name &&
      literal.type !== "flag" &&
      nodesOf(node).some(isStated),
  );
}

/** An entry is at fault only if none of the defaults that it states is one that the code has. */
export function defaultFaults(unit: Unit, doc: Doc, before: Unit | undefined): Fault[] {
  return doc.entries.flatMap((entry): Fault[] => {
    const [first] = entry.names;
    const defaults = [...new Set(entry.names.map(({ name }) => name))].flatMap(doc.defaultsOf);
    const [node] = defaults;
    const had = before && parametersOf(before.syntax).find(({ name }) => name === first?.name)?.default;
    const statements = /default/i.test(entry.text) ? statementsIn(entry, had && literalOf(had)) : [];
    const statement = statements.find(({ isSure }) => isSure) ?? statements[0];
    if (!first || !statement || node === undefined) return [];
    // In an entry that lists the choices, a word with no quotes may be about one of them.
    const isListed = node?.type === "string" && entry.text.includes(node.value);
    if (statement.isBare && isListed && statement.written !== had?.value) return [];
    const verdicts = statements.flatMap((one) => defaults.map((value) => !!value && agrees(one, value, unit)));
    if (verdicts.some((verdict) => verdict !== false)) return [];
    if (isCredential(suspicionOf(first.name), String(statement.literal.value))) return [];
    if (fallsBackOn(statement, first.name, unit)) return [];
    // Another function's default lies in another file's text.
    const own = nodesOf(unit.syntax).find((other) => defaults.includes(other)) ?? null;
    if (node && !own) return [];
    // A helper often repeats the words of the public function that hands it every argument.
    const isPlain = !statement.isBare && !statement.after.replace(")", "").trim() && unit.file.language.isPublic(unit);
    if (!own && !had && !isPlain) return [];

    const actual = own ? `it is ${code(shorten(oneLine(unit.file.source, own), 60))}` : "it has none";
    const text = `Gives the default of ${code(first.name)} as ${code(statement.written)}, and ${actual}`;
    if (!statement.isSure) return [question(`${text}. Is the sentence about this parameter?`, statement.start)];
    return [
      {
        kind: "stale",
        text,
        at: statement.start,
        async mend() {
          if (new Set(defaults.map((value) => value?.shape)).size > 1) {
            throw new Unmendable("the entry covers several defaults");
          }
          return mendOf(statement, entry, own, unit, doc);
        },
      },
    ];
  });
}
