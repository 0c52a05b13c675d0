import type { DocEntry } from "../languages/docs.js";
import type { Span } from "../languages/parser.js";
import { type Literal, literalNamed } from "./literals.js";

/** Where an entry says what the default is. The span is the value's, without its markup. */
export interface Statement extends Span {
  written: string;
  literal: Literal;
  /** A word without quotes, which may be a string or a name. */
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
/** Past this, an entry tells of other things than its default. */
const LONGEST_ENTRY = 2000;

/** A word with no quotes or markup counts if it is the `old` default, or if it is no English and ends its clause. */
function isValue(word: string, rest: string, old: Literal | undefined): boolean {
  return word === old?.value || (/^\w.*[A-Z\d_]/.test(word) && /^\s*([.,;)]|$)/.test(rest));
}

export function statementsIn({ text, start }: DocEntry, old: Literal | undefined): Statement[] {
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
