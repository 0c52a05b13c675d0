import type { DocEntry, DocName } from "../../docs.js";
import type { Unit } from "../../language.js";
import type { Span } from "../../parser.js";
import { lineAt, type Source } from "../../source.js";

export type Style = "numpy" | "google" | "sphinx";
export type SectionKind = "parameters" | "returns" | "yields" | "raises" | "examples" | "type" | "rtype" | "other";

export interface Entry extends DocEntry {
  /** It has, or is followed by, lines that may or may not be about it. */
  isOpenEnded: boolean;
  /** It may be prose that only looks like an entry, as `Source: the 2019 protocol` does. */
  mayBeProse: boolean;
}

/** A section with its heading, or one Sphinx field. */
export interface Part extends Span {
  kind: SectionKind;
  style: Style;
  entries: Entry[];
  /** It holds lines that are no entry, which may describe anything. */
  vague: boolean;
}

/** The span is what lies between the quotes. */
export interface Docstring extends Span {
  source: Source;
  margin: string;
  parts: Part[];
  /** Text is put in when the module loads. */
  isTemplate: boolean;
}

interface Line extends Span {
  indent: number;
  text: string;
  followsBlank: boolean;
}

const TITLES: [RegExp, SectionKind][] = [
  [/^((keyword|other|optional|required|additional) )?(args?|arguments?|parameters?|params|kwargs)$/i, "parameters"],
  [/^returns?$/i, "returns"],
  [/^yields?$/i, "yields"],
  [/^(raises?|exceptions?)$/i, "raises"],
  [/^(examples?|usage)$/i, "examples"],
  [/^(notes?|attributes|see also|references?|warnings?|warns|todo|methods)$/i, "other"],
];
const FIELDS: [RegExp, SectionKind][] = [
  [/^(param|parameter|arg|argument|key|keyword)$/, "parameters"],
  [/^returns?$/, "returns"],
  [/^yields?$/, "yields"],
  [/^(raises?|except|exception)$/, "raises"],
  [/^(type|kwtype)$/, "type"],
  [/^[ry]type$/, "rtype"],
];
/** What a closing note starts with. A parameter's name is seldom capitalised. */
const PROSE_LABEL =
  /^(\p{Lu}\p{Ll}{2,}|[A-Z]{4,}|notes?|nb|NB|refs?|references?|warning|caveat|todo|authors?|examples?|see|returns?|usage)$/u;
/** The end of a line that announces a list, or stops in the middle of a sentence. */
const UNFINISHED = /(:|\b(of|are|is|be|either|following|form|keys|as|like|the|a|with|or|and))$/;
const UNDERLINE = /^[-=]{3,}$/;
const FIELD = /^:(\w+)(?: .*?)?:(?!`)/;
const PLACEHOLDER = /^(\{\w+\}|%\(\w+\)s|%s|\$\{?\w+\}?)\\?$/m;

const NAME = String.raw`[\\*\x60]*[\p{L}_][\p{L}\d_]*[\\*\x60]*`;
const NAMES = `${NAME}(?: *, *${NAME})*`;
const ERROR = String.raw`(?::\w+:)?[\x60~]*(?:\w+\.)*[A-Z]\w*\x60*`;
const ERRORS = `${ERROR}(?:(?:, *| or | *[|/] *)${ERROR})*`;
const pattern = (text: string): RegExp => new RegExp(text, "du");
/** How an entry's first line starts: with its names as the group, and its description after the match. */
const HEADS: Record<Style, Partial<Record<SectionKind, RegExp>>> = {
  numpy: { parameters: pattern(`^(${NAMES}) *(?::.*)?$`), raises: pattern(`^(${ERRORS}) *(?::|$)`) },
  google: {
    parameters: pattern(String.raw`^(?:- )?(${NAMES}) *(?:\(.*?\) *:|:|\([^)]*$)`),
    raises: pattern(`^(${ERRORS}) *:`),
  },
  sphinx: {
    parameters: pattern(`^:\\w+ +(?:.*? )??(${NAMES}) *:(?!\`)`),
    type: pattern(`^:\\w+ +(${NAMES}) *:`),
    raises: pattern(`^:\\w+:? +(${ERRORS}) *(?::|$|(?= ))`),
  },
};
/** Words that open a line of an entry which its author did not indent. */
const ASIDE = /^(Notes?|Defaults?|Examples?|Options|See|Warning|TODO|NOTE|https?)$/;

function kindOfTitle(title: string, table: [RegExp, SectionKind][]): SectionKind | undefined {
  return table.find(([test]) => test.test(title))?.[1];
}

/** Undefined unless the docstring is one string. */
export function docstringOf({ syntax, file: { source } }: Unit): Docstring | undefined {
  const whole = syntax.docstring;
  const [opening, quotes] =
    (whole && /^[ru]?("""|'''|"|')/i.exec(source.text.slice(whole.start, whole.start + 4))) ?? [];
  if (!whole || !opening || !quotes) return undefined;
  const [start, end] = [whole.start + opening.length, whole.end - quotes.length];
  const text = source.text.slice(start, end);
  if (text.replace(/\\./gs, "").includes(quotes)) return undefined;

  const margin = marginAt(source, start);
  // A backslash at a line's end joins it to the next.
  const lines = [...text.matchAll(/^([ \t]*)(\S.*(?:(?<=\\)\n.*)*)/gm)].map((match): Line => {
    const [indent, words] = [match[1] ?? "", match[2]?.trimEnd() ?? ""];
    const from = start + match.index + indent.length;
    const columns = (match.index === 0 ? margin : indent).replaceAll("\t", "    ").length;
    const followsBlank = /\n[ \t]*\n$/.test(text.slice(Math.max(0, match.index - 200), match.index));
    return {
      start: from,
      end: from + words.length,
      indent: columns,
      text: words.replaceAll("\\\n", "  "),
      followsBlank,
    };
  });
  const isTemplate = lines.some((line) => PLACEHOLDER.test(line.text));
  return { source, start, end, margin, parts: partsOf(lines, source), isTemplate };
}

/** The indentation of the line that holds this offset. */
export function marginAt(source: Source, offset: number): string {
  return source.lines[lineAt(source, offset) - 1]?.match(/^[ \t]*/)?.[0] ?? "";
}

function partsOf(lines: Line[], source: Source): Part[] {
  const isUnderlined = (index: number): boolean =>
    UNDERLINE.test(lines[index + 1]?.text ?? "") && /^[A-Za-z][\w ]*:?$/.test(lines[index]?.text ?? "");
  const parts: Part[] = [];
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as Line;
    const until = (from: number, ends: (other: Line, at: number) => boolean): Line[] => {
      for (index = from; index + 1 < lines.length && !ends(lines[index + 1] as Line, index + 1); ) index++;
      return lines.slice(from + 1, index + 1);
    };
    const deeper = (): Line[] => until(index, (other) => other.indent <= line.indent);
    const add = (style: Style, kind: SectionKind, body: Line[]): void => {
      const own = /^(returns|yields)$/.test(kind) && style === "numpy" ? resultLinesIn(body) : body;
      const { entries, vague } = entriesOf(own, style, kind, source);
      const [last, next] = [entries.at(-1), lines[index + 1]];
      // A field's text often goes on without its indentation.
      if (last && style === "sphinx" && next && !next.followsBlank && !/^(:|>>>|\.\. )/.test(next.text))
        last.isOpenEnded = true;
      parts.push({
        start: line.start,
        end: (own === body ? lines[index] : own.at(-1))?.end ?? 0,
        kind,
        style,
        entries,
        vague,
      });
    };
    const [, title = "", rest = ""] = /^([\w ]+?) ?(?::\s*(.*))?$/.exec(line.text) ?? [];
    const kind = kindOfTitle(title, TITLES);
    const field = FIELD.exec(line.text)?.[1];

    if (isUnderlined(index)) {
      const ends = (other: Line, at: number): boolean => other.indent < line.indent || isUnderlined(at);
      add("numpy", kind ?? "other", until(index + 1, ends));
    } else if (field) add("sphinx", kindOfTitle(field, FIELDS) ?? "other", [line, ...deeper()]);
    else if (kind && /^[A-Z][^:]*:/.test(line.text)) {
      const inline = rest ? [{ ...line, start: line.end - rest.length, text: rest, indent: 0 }] : [];
      add("google", kind, [...inline, ...deeper()]);
    }
  }
  return parts;
}

/** NumPy's sections have no end but the next one's start, so a docstring's closing words stand in its last. */
function resultLinesIn(body: Line[]): Line[] {
  const level = body[0]?.indent ?? 0;
  const end = body.findIndex((line, at) => {
    if (at === 0 || line.indent > level) return false;
    const isEntry = (body[at + 1]?.indent ?? 0) > level && !/[.:!?]$|^(>>>|\.\. |[-*] )/.test(line.text);
    return line.text.startsWith(">>>") || (!isEntry && (line.followsBlank || (body[at - 1]?.indent ?? 0) > level));
  });
  return end < 0 ? body : body.slice(0, end);
}

function entriesOf(body: Line[], style: Style, kind: SectionKind, source: Source): Pick<Part, "entries" | "vague"> {
  const head = HEADS[style][kind];
  const groups: { lines: Line[]; names: DocName[]; from: number; isOpenEnded: boolean; followsProse: boolean }[] = [];
  let vague = body.length === 0 || (style === "google" && body[0]?.indent === 0 && body.length > 1);
  let inProse = false;
  for (const line of body) {
    const current = groups.at(-1);
    const isLevel = line.indent <= (body[0]?.indent ?? 0);
    const opens = isLevel && (!!head || style === "numpy" || !current);
    const match = opens ? head?.exec(line.text) : undefined;
    const names = match ? namesIn(match, line.start) : [];
    const isAside = names.some(({ name }) => ASIDE.test(name));
    if (opens && line.text === "None" && head) continue;
    if (opens && (!head || (match && !isAside))) {
      const from = line.start + (match?.[0].length ?? 0);
      const above = current ? source.text.slice(current.from, current.lines.at(-1)?.end) : "";
      const isItem =
        UNFINISHED.test(above) || (line.text.startsWith("- ") && !!current && !body[0]?.text.startsWith("- "));
      groups.push({ lines: [line], names, from, isOpenEnded: false, followsProse: inProse || isItem });
      inProse = false;
      continue;
    }
    vague ||= opens;
    inProse ||= opens && (line.followsBlank || line.text.startsWith(">>>"));
    if (!current || inProse) continue;
    current.lines.push(line);
    current.isOpenEnded ||= opens || line.text.startsWith(">>>") || (!head && line.followsBlank && style !== "numpy");
  }
  const entries = groups.map(({ lines, names, from, isOpenEnded, followsProse }): Entry => {
    const [{ start, followsBlank, text }, { end }] = [lines[0] as Line, lines.at(-1) as Line];
    const isBare =
      style === "numpy"
        ? !/^[^:]* : /.test(text) && (lines.length === 1 || text.endsWith(":"))
        : !/^[^:]*\(/.test(text);
    const isLoose = followsBlank && isBare;
    return {
      start,
      end,
      names,
      text: source.text.slice(start, end),
      description: source.text.slice(from, end).replace(/\s+/g, " ").trim(),
      isOpenEnded,
      mayBeProse: style !== "sphinx" && (followsProse || isLoose || names.some(({ name }) => PROSE_LABEL.test(name))),
    };
  });
  return { entries, vague };
}

function namesIn(match: RegExpExecArray, offset: number): DocName[] {
  const from = offset + (match.indices?.[1]?.[0] ?? 0);
  return [...(match[1] ?? "").matchAll(/(?<![\p{L}\d_])(?!or\b)[\p{L}_][\p{L}\d_]*(?![\p{L}\d_.]|:[`\w])/gu)].map(
    ({ 0: name, index }) => ({ name, start: from + index, end: from + index + name.length }),
  );
}
