import type { DocFinding } from "../docstrings/report.js";
import { nameOf } from "../review/report.js";
import { groupBy } from "../sets.js";
import { code, list } from "../text.js";
import { codeSpan, prose } from "./escape.js";
import { type Links, link } from "./markup.js";

const MOST_NAMES = 6;

export function titleOf({ name, isBlock }: DocFinding): string {
  return nameOf({ name, kind: isBlock ? "block" : "function" });
}

export function wordsOf({ text, obstacle }: DocFinding): string {
  return obstacle ? `${text}. Left as it is: ${obstacle}` : text;
}

/** An obstacle that several findings have is told once, in a note, and not after each. */
export function withSharedObstacles(all: DocFinding[]): { findings: DocFinding[]; notes: string[] } {
  const shared = new Map([...groupBy(all, ({ obstacle }) => obstacle)].filter(([why, same]) => why && same.length > 1));
  const names = (same: DocFinding[]): string => list([...new Set(same.map(titleOf))].map(code), MOST_NAMES);
  return {
    findings: all.map((finding) => (shared.has(finding.obstacle) ? { ...finding, obstacle: null } : finding)),
    notes: [...shared].map(([why, same]) => `The documentation of ${names(same)} is left as it is: ${why}.`),
  };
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
