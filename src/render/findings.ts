import type { DocFinding } from "../docstrings/report.js";
import { code } from "../text.js";
import { codeSpan, prose } from "./escape.js";
import type { Links } from "./markdown.js";
import { link } from "./markup.js";
import { nameOf } from "./wording.js";

export function titleOf({ name, isBlock }: DocFinding): string {
  return nameOf({ name, kind: isBlock ? "block" : "function" });
}

export function wordsOf({ text, obstacle }: DocFinding): string {
  return obstacle ? `${text}. Left as it is: ${obstacle}` : text;
}

/** An item of a Markdown list, without its bullet. */
export function findingLine(finding: DocFinding, links?: Links): string {
  const { path, line, cell } = finding;
  const label = link(codeSpan(titleOf(finding)), cell ? null : links?.("head", path, line));
  const place = cell ? `${code(path)}, cell ${cell}` : code(links ? path : `${path}:${line}`);
  return `${label} ${prose(`in ${place}: ${wordsOf(finding)}`)}`;
}

/** The same as plain text with code spans. */
export function findingText(finding: DocFinding): string {
  const { path, line, cell } = finding;
  return `${code(titleOf(finding))} in ${cell ? `${path}, cell ${cell}` : `${path}:${line}`}: ${wordsOf(finding)}`;
}
