import type { DocEntry } from "../languages/docs.js";
import type { Span } from "../languages/parser.js";
import { CONTRAST, OTHER_CODE, POSSESSIVE, THE_PAST } from "./attribution.js";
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
  /** It is surely about this parameter. Those that are surely about something else are left out. */
  isSure: boolean;
  /** All of the words that state it. */
  whole: Span;
  /** It is the default that the code had before a change. */
  wasTrue: boolean;
  /** The next sentence goes on about the value. */
  isExplained: boolean;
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
/** The text ends inside a list's item that has a name of its own, such as a key of the parameter. */
const NAMED_ITEM =
  /(?:\\item\{|\n[ \t]*(?:[-*] +(?![Dd]efault)\S+ ?[:(]|(?!default)[a-z_]+(?: \([^)\n]*\))?: ))(?:(?!\n[ \t]*\n|\n[ \t]*[-*] |\n[ \t]*\}).)*$/s;
/** Past this, an entry tells of other things than its default. */
const LONGEST_ENTRY = 2000;

/** A word with no quotes or markup counts if it is the `old` default, or if it is no English and ends its clause. */
function isValue(word: string, rest: string, old: Literal | undefined): boolean {
  return word === old?.value || (/^\w.*[A-Z\d_]/.test(word) && /^\s*([.,;)]|$)/.test(rest));
}

/** All that may stand in the clause before "default", or before a value "by default". */
const OWN_SUBJECT =
  /^(?:\W|_|\b(?:and|with|a|the|its?|this|by|is|set|to|uses?|we|optional|current|parameter|argument|option|value|has|int|float|bool|str|numeric|integer|logical|character)\b)*$/i;
const CONDITION = /^\W*(?:if|when|for|with|in|on|under|otherwise|unless)\b/i;

/** Whose default it is, given the entry's words before and after the statement. */
function ownerOf(
  earlier: string,
  statement: string,
  after: string,
  { names }: DocEntry,
  isMark: boolean,
): "own" | "other" | "unclear" {
  const words = earlier.replace(/^@param\s+\S+|^:\w+[^:]*:|^[^\n]*? : [^\n]*\n|^[^:\n]*:/, "");
  const sentence = words.split(/(?<!\b(?:e\.g|i\.e))[.!?]\s|\n\s*\n/).at(-1) ?? "";
  const startsAnew = statement.startsWith("D") && !POSSESSIVE.test(sentence.slice(-4));
  const lead = startsAnew ? "" : (sentence.split(/[,;[]|\((?!\))|\s-+\s|:\s/).at(-1) ?? "");
  const clause = names.reduce(
    (text, { name }) =>
      text
        .split(/([\w.]+)/)
        .filter((word) => word !== name)
        .join(""),
    lead,
  );
  const near = after.split(/[;)]/)[0] ?? "";
  if (POSSESSIVE.test(clause) || OTHER_CODE.test(clause) || THE_PAST.test(clause)) return "other";
  if (/^\s*(?:in|there|upstream|on|under|with|before|until)\b/.test(near))
    return OTHER_CODE.test(near) ? "other" : "unclear";
  const isAside = /[([]\s*$/.test(sentence);
  if (
    !startsAnew &&
    (OTHER_CODE.test(sentence) || CONTRAST.test(sentence)) &&
    !(isAside && !/(?:\(\)|[A-Z]\w*|\.\w+)\W*$/.test(sentence))
  ) {
    return /\b(?:which|where)\b/.test(clause) ? "other" : "unclear";
  }
  if (isMark) return "own";
  if (/\b(?:its?|this)\b/i.test(clause) && OTHER_CODE.test(words)) return "unclear";
  // "If negative, it defaults to 10" tells what the body does.
  const isFallback =
    !startsAnew &&
    !isAside &&
    CONDITION.test(sentence) &&
    /^defaults? to/.test(statement) &&
    !/\b(?:not|omitted|missing|unspecified)\b/.test(sentence);
  return OWN_SUBJECT.test(clause) && !isFallback ? "own" : "unclear";
}

export function statementsIn(entry: DocEntry, old: Literal | undefined): Statement[] {
  const { text, start } = entry;
  // An entry that is indented too far reads as a part of the one above. A note on a version is about that version.
  const [own = ""] = text.slice(0, LONGEST_ENTRY).split(/\n[ \t]*(?:\w+ : |\.\. (?:version\w+|deprecated)::)/);
  // In "By default, `k = 3`", the name is only a way to give the value.
  const unnamed = own.replace(/(?<=[Dd]efault[\w ,:]{0,8}\s)(`*)([\w.]+) ?= ?/g, (all, mark: string, name: string) =>
    entry.names.length === 1 && name === entry.names[0]?.name ? mark.padStart(all.length) : all,
  );
  return STATEMENTS.flatMap((pattern) => [...unnamed.matchAll(pattern)]).flatMap((match): Statement[] => {
    const { marked, plain, mark } = match.indices?.groups ?? {};
    const [from = 0, to = 0] = marked ?? plain ?? [];
    // A parameter can be called `default`.
    if (entry.names.some(({ end }) => start + match.index < end)) return [];
    const written = text.slice(from, to);
    const rest = text.slice(match.index + match[0].length);
    const named = /^["']/.test(written) ? undefined : literalNamed(written);
    const isBare = !named && !/^["']/.test(written);
    if ((!mark && GOES_ON.test(rest.replace(/^\s*\n\s*/, " "))) || (isBare && !marked && !isValue(written, rest, old)))
      return [];
    const [after = "", next = ""] = rest.split(/\.(?:\s+|$)|\n\s*\n/);
    const owner = ownerOf(own.slice(0, match.index), match[0], after, entry, !!mark);
    if (owner === "other" || (!mark && NAMED_ITEM.test(own.slice(0, match.index)))) return [];
    const literal: Literal = named ?? { type: "string", value: isBare ? written : written.slice(1, -1) };
    return [
      {
        start: start + from,
        end: start + to,
        written,
        literal,
        whole: { start: start + match.index, end: start + match.index + match[0].length },
        wasTrue: literal.value === old?.value,
        isBare,
        after,
        isSure: owner === "own",
        isExplained:
          /^(?:(?:This|That|Which) (?!argument|parameter|option|is (?:only|ignored|passed|used))|I\.e|In other words|In th(?:is|at) case|Then\b|(?!If|When).*\bthen$)/.test(
            next,
          ),
        mark: mark && { start: start + mark[0], end: start + mark[1] },
      },
    ];
  });
}
