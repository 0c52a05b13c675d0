import { withoutCredentials } from "../credentials/text.js";
import { code, spansOf } from "../text.js";

const ZERO_WIDTH_SPACE = "\u200B";
/** Control characters, those that reorder what is shown, and half a character, which a forge would store as another. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;
/** GitHub reads no code span whose delimiter has over 80 backticks, and lets 255 close any fence. */
const MANY_BACKTICKS = /`{64}(?=`)/g;

/** One line that a terminal or a CI log shows and does not obey. */
export function printable(text: string): string {
  return withoutCredentials(text)
    .replace(/[\t\r\n]+/g, " ")
    .replace(UNPRINTABLE, "\uFFFD")
    .replace(/##(?=\w*\[)/g, `##${ZERO_WIDTH_SPACE}`)
    .replace(/^(\s*:):/, `$1${ZERO_WIDTH_SPACE}:`);
}

export function logLine(text: string): string {
  return `codegloss: ${printable(text)}`;
}

/** Markdown that shows the text and its code spans, and holds no markup, link, mention, reference or quick action. */
export function prose(text: string): string {
  return spansOf(printable(text).trim())
    .map((span) => (span.isCode ? codeSpan(span.text) : literal(span.text)))
    .join("")
    .replace(/^([/=+-])|^(\d+)([.)])(?=\s|$)/, (_, mark, digits, stop) => (mark ? `\\${mark}` : `${digits}\\${stop}`));
}

function literal(text: string): string {
  return text
    .replace(/[@#!~%$&](?=[\p{L}\d"_])|GH-(?=\d)|\/(?=\/)|:(?=[\w+-]+:)|www(?=\.)/giu, `$&${ZERO_WIDTH_SPACE}`)
    .replace(/(?<=\S)@/g, `${ZERO_WIDTH_SPACE}@`)
    .replace(/[\\`*_[\]<>|~#$&]/g, "\\$&");
}

export function codeSpan(text: string): string {
  return code(withShortRuns(printable(text)));
}

function withShortRuns(text: string): string {
  return text.replace(MANY_BACKTICKS, `$&${ZERO_WIDTH_SPACE}`);
}

/** A fenced block that no content can close. The text is not altered, so it must be `printableLines` or `isVerbatim`. */
export function fenced(text: string, info: string): string {
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}${info}\n${text.replace(/\n$/, "")}\n${fence}`;
}

/** Code to be read, with its indentation, and with no line that a log or a forge would obey. */
export function printableLines(text: string): string[] {
  return withShortRuns(text)
    .split(/\r\n?|\n/)
    .map((line) => printable(line.replaceAll("\t", "    ")).replace(/^\//, `${ZERO_WIDTH_SPACE}/`));
}

/** Whether code to be applied survives a comment byte for byte, and hides nothing from its reader. */
export function isVerbatim(text: string): boolean {
  return (
    text.replace(/[\t\n]/g, "").search(UNPRINTABLE) < 0 && text.search(MANY_BACKTICKS) < 0 && !/^\u2060*\//m.test(text)
  );
}

/**
 * Markdown from `prose` or `codeSpan`, made fit for a table's cell, where even a pipe inside a code span ends the cell.
 * Parsers disagree on a backslash before an escaped pipe, so the two are kept apart.
 */
export function inCell(markdown: string): string {
  return markdown.replace(/\\.|(`+).+?(?<!`)\1(?!`)/g, (span, fence) =>
    fence ? span.replaceAll("\\|", `\\${ZERO_WIDTH_SPACE}|`).replaceAll("|", "\\|") : span,
  );
}

/**
 * For a label in quotes. Mermaid reads one as Markdown, so what would start emphasis, a list or a link is a code too.
 * It also takes any line that holds `direction LR` for that statement.
 */
export function mermaidText(text: string): string {
  return printable(text).replace(
    /[^\p{L}\d ./_,-]|(?<![\p{L}\d])_|_(?![\p{L}\d])|^[ -]|(?<=^\d+)\.(?= |$)|(?<=www)\.|(?<=direction) /giu,
    (character) => `#${character.codePointAt(0)};`,
  );
}

/** JSON that parses to the same data, with what `pattern` matches written as `\uXXXX`. It must match only in strings. */
export function jsonWithout(pattern: RegExp, json: string): string {
  return json.replace(pattern, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Makes JSON as safe to print as `printable` text. */
export function printableJsonText(json: string): string {
  return jsonWithout(/[\u007F-\u009F\u2028-\u202E\u2066-\u2069]|#(?=#\w*\[)/g, withoutCredentials(json));
}

export function printableJson(data: unknown): string {
  return printableJsonText(JSON.stringify(data, null, 2));
}

/** One line of JSON that cannot end the HTML comment that it stands in. */
export function commentJson(data: unknown): string {
  return jsonWithout(/[<>]|-(?=-)/g, printableJsonText(JSON.stringify(data)));
}

/** For an element's content, or an attribute in double quotes. */
export function htmlText(text: string): string {
  return printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
