import { type Doc, type DocEntry, type Fault, type Splice, Unmendable } from "../languages/docs.js";
import type { Unit } from "../languages/language.js";
import type { Span } from "../languages/parser.js";
import { oneLine } from "../languages/source.js";
import { nodesOf, parametersOf, type Syntax } from "../languages/syntax.js";
import { code, shorten } from "../text.js";
import { type Literal, literalNamed, literalOf } from "./literals.js";

/** Where an entry says what the default is. The span is the value's, without its markup. */
interface Statement extends Span {
  written: string;
  literal: Literal;
  /** A word in a code span, which may be a string without its quotes, or a name. */
  isBare: boolean;
  /** The rest of its sentence. */
  after: string;
  /** The "(the default)" after a value whose meaning the sentence gives. */
  mark?: Span;
}

const PLAIN = String.raw`"[^"\n]*"|'[^'\n]*'|[-+]?\.?\d(?:[\w.]|,(?=\d{3}\b)|(?<=e)[-+])*(?<!\.)`;
const WORD = String.raw`\w+(?:[.-]\w+)*`;
const VALUE = String.raw`(?:(?:\x60{1,2}|\\(?:code|emph|[ds]Quote)\{|\*{1,2})(?<marked>${PLAIN}|${WORD})(?:\x60{1,2}|\}|\*{1,2})|(?<plain>${PLAIN}|${WORD}))`;
const LEAD = String.raw`\b[Dd]efault(?:s? to|s? (?:value )?(?:is|of)(?: set to)?|(?: value)?s? ?[:=]|s?,?)`;
const STATEMENTS = [
  String.raw`${LEAD}\s*${VALUE}`,
  String.raw`(?<![\w.<>=-])${VALUE}\s+by\s+default`,
  String.raw`(?<![\w.<>=-])${VALUE}(?<mark>\s*[([](?:the\s+)?default[)\]]|,\s+the\s+default(?=[,)])|\s*\((?:the\s+)?default(?=[;,]))`,
].map((pattern) => new RegExp(pattern.replaceAll(/ (?!\?)/g, "\\s+"), "dg"));

/** The value is part of an expression, a range or a choice. */
const GOES_ON =
  /^(\s*[%*/+^]| \d{3}\b|\s+-\s|[-:[(]?\w|\s+(is|are|times|x|or|if|for|when|unless|plus|minus|per\w*|of|to)\b)/;
/** The sentence goes on to say what the value does, which would be false of another. */
const EXPLAINS = /^\)?\s*(,|\(|-|;|:)\s*(?!optional)\S|^\)?\s+(which|meaning|means|i\.e|so|\w+s\s+\w+|\w+ing|will)\b/;
/** Past this, an entry tells of other things than its default. */
const LONGEST_ENTRY = 2000;
/** Like `None`, these leave the choice to the body. */
const SENTINEL = /^(auto|default|deprecated|warn|unset|missing|infer)$/i;
const UNIT_FACTORS = [7, 12, 24, 60, 100, 365, 1000, 1024, 3600, 86_400, 1e6, 2 ** 20];

/** A word with no quotes or markup counts if it is the `old` default, or if it is no English and ends its clause. */
function isValue(word: string, rest: string, old: Literal | undefined): boolean {
  return word === old?.value || (/^\w.*[A-Z\d_]/.test(word) && /^\s*([.,;)]|$)/.test(rest));
}

function statementsIn({ text, start }: DocEntry, old: Literal | undefined): Statement[] {
  // An entry that is indented too far reads as a part of the one above.
  const [own = ""] = text.slice(0, LONGEST_ENTRY).split(/\n[ \t]*\w+ : /);
  return STATEMENTS.flatMap((pattern) => [...own.matchAll(pattern)]).flatMap((match): Statement[] => {
    const { marked, plain, mark } = match.indices?.groups ?? {};
    const [from = 0, to = 0] = marked ?? plain ?? [];
    const written = text.slice(from, to);
    const rest = text.slice(match.index + match[0].length);
    const named = /^["']/.test(written) ? undefined : literalNamed(written);
    const isBare = !named && !/^["']/.test(written);
    if ((!mark && GOES_ON.test(rest.replace(/^\s*\n\s*/, " "))) || (isBare && !marked && !isValue(written, rest, old)))
      return [];
    return [
      {
        start: start + from,
        end: start + to,
        written,
        literal: named ?? { type: "string", value: isBare ? written : written.slice(1, -1) },
        isBare,
        after: rest.split(/\.(?:\s|$)|\n\s*\n/)[0] ?? "",
        mark: mark && { start: start + mark[0], end: start + mark[1] },
      },
    ];
  });
}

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
    return stated.type === "string" && !/\\/.test(stated.value) ? false : stated.type === "none" ? false : undefined;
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
    if (EXPLAINS.test(after)) throw new Unmendable("the sentence goes on to say what the old default does");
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

/** An entry is at fault only if none of the defaults that it states is one that the code has. */
export function defaultFaults(unit: Unit, doc: Doc, before: Unit | undefined): Fault[] {
  return doc.entries.flatMap((entry): Fault[] => {
    const [first] = entry.names;
    const defaults = [...new Set(entry.names.map(({ name }) => name))].flatMap(doc.defaultsOf);
    const [node] = defaults;
    const had = before && parametersOf(before.syntax).find(({ name }) => name === first?.name)?.default;
    const statements = /default/i.test(entry.text) ? statementsIn(entry, had && literalOf(had)) : [];
    const [statement] = statements;
    if (!first || !statement || node === undefined) return [];
    // In an entry that lists the choices, a word with no quotes may be about one of them.
    const isListed = node?.type === "string" && entry.text.includes(node.value);
    if (statement.isBare && isListed && statement.written !== had?.value) return [];
    const verdicts = statements.flatMap((one) => defaults.map((value) => !!value && agrees(one, value, unit)));
    if (verdicts.some((verdict) => verdict !== false)) return [];
    // Another function's default lies in another file's text.
    const own = nodesOf(unit.syntax).find((other) => defaults.includes(other)) ?? null;
    if (node && !own) return [];
    // A helper often repeats the words of the public function that hands it every argument.
    const isPlain = !statement.isBare && !statement.after.replace(")", "").trim() && unit.file.language.isPublic(unit);
    if (!own && !had && !isPlain) return [];

    const actual = own ? `it is ${code(shorten(oneLine(unit.file.source, own), 60))}` : "it has none";
    return [
      {
        kind: "stale",
        text: `Gives the default of ${code(first.name)} as ${code(statement.written)}, and ${actual}`,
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
