import { code, spansOf } from "../text.js";

const ZERO_WIDTH_SPACE = "\u200B";
/** Control characters, and those that reorder what is shown. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

/** One line that a terminal or a CI log shows and does not obey. */
export function printable(text: string): string {
  return text
    .replace(/[\t\r\n]+/g, " ")
    .replace(UNPRINTABLE, "\uFFFD")
    .replaceAll("##[", `##${ZERO_WIDTH_SPACE}[`)
    .replace(/^(\s*:):/, `$1${ZERO_WIDTH_SPACE}:`);
}

/** Markdown that shows the text and its code spans, and holds no markup, link, mention, reference or quick action. */
export function prose(text: string): string {
  return spansOf(printable(text).trim())
    .map((span) => (span.isCode ? code(span.text) : literal(span.text)))
    .join("")
    .replace(/^([/=+-])|^(\d+)([.)])/, (_, mark, digits, stop) => (mark ? `\\${mark}` : `${digits}\\${stop}`));
}

function literal(text: string): string {
  return text
    .replace(/[@#!~%$&](?=[\p{L}\d"_])|GH-(?=\d)|\/(?=\/)|:(?=[\w+-]+:)|\bwww(?=\.)/giu, `$&${ZERO_WIDTH_SPACE}`)
    .replace(/(?<=\S)@/g, `${ZERO_WIDTH_SPACE}@`)
    .replace(/[\\`*_[\]<>|~#$&]/g, "\\$&");
}

export function codeSpan(text: string): string {
  return code(printable(text));
}

/** A fenced block that no content can close. The text is not altered, so it must be `printableLines` or `isVerbatim`. */
export function fenced(text: string, info: string): string {
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}${info}\n${text.replace(/\n$/, "")}\n${fence}`;
}

/** Code to be read, with its indentation, and with no line that a log or a forge would obey. */
export function printableLines(text: string): string[] {
  return text
    .split(/\r\n?|\n/)
    .map((line) => printable(line.replaceAll("\t", "    ")).replace(/^\//, `${ZERO_WIDTH_SPACE}/`));
}

/** Whether code to be applied survives a comment byte for byte, and hides nothing from its reader. */
export function isVerbatim(text: string): boolean {
  return text.replace(/[\t\n]/g, "").search(UNPRINTABLE) < 0 && !/^\//m.test(text);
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

/** JSON that is as safe to print as `printable` text, and parses to the same data. */
export function printableJson(data: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(data, null, 2).replace(/[\u007F-\u009F\u2028-\u202E\u2066-\u2069]|#(?=#\[)/g, escaped);
}
