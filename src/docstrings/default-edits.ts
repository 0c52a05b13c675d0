import { type Doc, type DocEntry, type Splice, Unmendable } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import type { Span } from "../languages/parser.js";
import { oneLine } from "../languages/source.js";
import type { Syntax } from "../languages/syntax.js";
import { distinct } from "../sets.js";
import { code } from "../text.js";
import { literalNamed, literalOf } from "./literals.js";
import type { Statement } from "./stated-defaults.js";

// A stated default is corrected only if no other words of its entry depend on the old value. After the edit nothing
// would show that those are stale.

/** The sentence goes on to say what the value does, which would be false of another. */
const EXPLAINS = /^\)?\s*(,|\(|-|;|:)\s*(?!optional)\S|^\)?\s+(which|meaning|means|i\.e|so|\w+s\s+\w+|\w+ing|will)\b/;
/** A unit at most, and then the end of the clause. */
const ENDS = /^\s*(?<unit>[\p{L}°/]+\s*)?(?:[)\]]|,\s*optional|$|\n(?!\s*\p{Ll}))/u;
/** It introduces the values that are not the default. */
const THE_REST = /\b(alternativ\w+|other|also|instead)\b/i;
/** It tells what happens when the argument is left out. */
const LEFT_OUT = /\bdefault|\b(omitted|unspecified|not (given|provided|specified|set|supplied|passed))\b/i;
/** It may tell what `None` or -1 stands for. */
const MEANING = /\b(all|every|no|automatic\w*|inferred|chosen|estimated|determined|(is|are|be) used)\b/i;
/** A list, a code block or a directive, to whose last line no sentence can be added. */
const HAS_BLOCKS = /\n[ \t]*(\n|[-*+] |\d+[.)] |\\item|>>>|\.\. |```|\})|::\s/;

function spellingOf(node: Syntax, unit: Unit, { isBare, written }: Statement): string {
  const text =
    node.type === "string"
      ? node.value
      : oneLine(unit.file.source, node)
          .replace(/(?<=\d)L$/, "")
          .replace(/(?<=\d)\.$/, ".0")
          .replace(/^[TF]$/, (letter) => (letter === "T" ? "TRUE" : "FALSE"));
  const quote = node.type !== "string" || isBare ? "" : written.startsWith("'") ? "'" : '"';
  // The code is the repository's, and so no more fit to be run as documentation than a model's words are.
  if (!/^[\w .,:/+*=-]*$/.test(text) || (isBare && !/^[\w.-]+$/.test(text))) {
    throw new Unmendable("the new default cannot be written in documentation as it is");
  }
  return quote + text + quote;
}

/** The entry's text with spaces in place of these spans and of its names. */
function restOf({ text, start, names }: DocEntry, spans: Span[]): string {
  return [...spans, ...names].reduce(
    (rest, span) =>
      rest.slice(0, span.start - start) + " ".repeat(span.end - span.start) + rest.slice(span.end - start),
    text,
  );
}

function dependsOn({ literal, mark, written }: Statement, rest: string, node: Syntax | null): boolean {
  if (LEFT_OUT.test(rest)) return true;
  // "If 0 (the default), …" stays true of 0.
  if (mark) return false;
  const sentences = rest.split(/\.\s/);
  const value = node && literalOf(node)?.value;
  const isSentinel = literal.value === null || literal.value === -1;
  if (isSentinel && sentences.some((one) => MEANING.test(one) && !one.includes(written))) return true;
  if (literal.type !== "number") {
    return typeof value === "string" && sentences.some((one) => THE_REST.test(one) && one.includes(value));
  }
  const isEither = (word: string): boolean => {
    const number = Number(literalNamed(word.replace(/ ?%/, ""))?.value);
    const meant = word.endsWith("%") ? [number, Number((number / 100).toPrecision(12))] : [number];
    return meant.some((one) => one === literal.value || one === value);
  };
  // "If 0, …", "between 0 and 1" and "> 0" hold whatever the default is.
  const claims = rest.replace(/\b(?:if|when)\W+[\d.]+|\bbetween \S+ and \S+|(?:>=?|than) ?0\b(?!\.\d)/gi, "");
  return !!claims.match(/(?<![\w.])-?\d+(?:\.\d+)?(?: ?%)?/g)?.some(isEither);
}

/** Takes out "(the default)", with the comma that only it needed. */
function unmarked(mark: Span, entry: DocEntry): Splice {
  const [from, to] = [mark.start - entry.start, mark.end - entry.start];
  if (/\([^)]*$/.test(entry.text.slice(from, to))) throw new Unmendable("the default is part of a longer remark");
  const hasComma = /^,.*,$/s.test(entry.text.slice(from, to + 1)) && !/\b[Ii]f\s+\S+$/.test(entry.text.slice(0, from));
  return { start: mark.start, end: mark.end + Number(hasComma), text: "" };
}

/** Takes out a last sentence that only states the default, where other words are left. */
function dropped({ whole }: Statement, { text, start, end }: DocEntry): Splice {
  const gap = /(?<=[\p{L})][.!?])\s+(?:The\s+)?$/u.exec(text.slice(0, whole.start - start));
  if (!gap || !/^\.?$/.test(text.slice(whole.end - start))) {
    throw new Unmendable("the default is part of a longer sentence");
  }
  return { start: start + gap.index, end, text: "" };
}

function restated(statement: Statement, entry: DocEntry, text: string): Splice {
  const { start, end, after, isExplained, wasTrue, literal } = statement;
  const isHeading =
    /^[ \t]*\n/.test(after) && !entry.text.slice(0, start - entry.start).includes("\n") && entry.text.includes(" : ");
  if (isHeading) return { start, end, text };
  const ending = ENDS.exec(after);
  if (EXPLAINS.test(after) || !ending || isExplained) {
    throw new Unmendable("the sentence goes on to say what the old default does");
  }
  // Only the old code shows that "5 kb" is in the code's unit. "1 core" and "0 off" fit no other number.
  const isSameUnit = wasTrue && literal.type === "number" && ![0, 1].includes(literal.value) && text !== "1";
  if (ending.groups?.unit && !isSameUnit) throw new Unmendable("the word after the default may not fit the new one");
  return { start, end, text };
}

/** `statements` are all that the entry has, and `node` is the default now, or null if there is none. */
export function defaultEdits(
  statements: Statement[],
  entry: DocEntry,
  node: Syntax | null,
  unit: Unit,
  doc: Doc,
): Splice[] {
  const rest = restOf(
    entry,
    statements.map(({ whole }) => whole),
  );
  const isAlike = ({ isSure, literal }: Statement): boolean => isSure && literal.value === statements[0]?.literal.value;
  if (statements.some((one) => !isAlike(one) || dependsOn(one, rest, node))) {
    throw new Unmendable("other words of the entry depend on the old default");
  }
  const edits = distinct(statements, ({ start }) => start).map((one) => {
    if (one.mark) return unmarked(one.mark, entry);
    return node ? restated(one, entry, spellingOf(node, unit, one)) : dropped(one, entry);
  });
  const [first] = statements;
  const isUnsaid = node && first && statements.every(({ mark }) => mark);
  if (!isUnsaid || !entry.description || HAS_BLOCKS.test(entry.text)) return edits;
  const stop = /[.!?]$/.test(entry.text) ? "" : ".";
  const text = `${stop} ${doc.markUp(`Defaults to ${code(spellingOf(node, unit, first))}.`)}`;
  return [...edits, { start: entry.end, end: entry.end, text }];
}
