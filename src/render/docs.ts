import type { DocsReport } from "../docstrings/report.js";
import type { Prose } from "../explain/outcome.js";
import { code, count } from "../text.js";
import { printable, prose } from "./escape.js";
import { findingLine, titleOf, wordsOf } from "./findings.js";
import { bullets, paragraphs } from "./markup.js";
import { penFor, sections, type Terminal } from "./terminal.js";

export interface ShownDocs extends DocsReport {
  /** With `--write`: the files that were changed, and the model that was asked. */
  written?: string[];
  model?: string | null;
  prose?: Prose;
}

function verdictOf({ findings, checked, written, model, prose: mode }: ShownDocs): string {
  const [stale = 0, missing = 0, questions = 0] = ["stale", "missing", "question"].map(
    (wanted) => findings.filter(({ kind }) => kind === wanted).length,
  );
  const scope = count(checked, "function") + (questions > 0 ? `, and ${count(questions, "question")}` : "");
  const isFaulty = stale + missing > 0;
  const found = isFaulty
    ? `${stale} stale and ${missing} missing`
    : `Nothing ${questions > 0 ? "surely " : ""}missing or stale`;
  if (!written) return `${found} in ${scope}.${isFaulty ? " To fix them: `codegloss docs --write`" : ""}`;
  const mended = isFaulty ? ` Fixed ${findings.filter((finding) => finding.mended).length}.` : "";
  const source =
    mode === "checked"
      ? " New sentences say only what the code shows, or what is documented of the same parameter elsewhere."
      : ` New sentences are the model's own words, by ${model}, and can be wrong, so read them.`;
  const credit = model && written.length > 0 ? source : "";
  return `${found} in ${scope}.${mended} Wrote ${count(written.length, "file")}.${credit}`;
}

function notesOf({ skipped, warnings }: DocsReport): string[] {
  return [...skipped.map(({ path, reason }) => `Skipped ${code(path)}: ${reason}`), ...warnings];
}

/** One line for each finding, as editors and CI logs expect. */
export function renderDocsTerminal(report: ShownDocs, terminal: Terminal): string {
  const { colours, line } = penFor(terminal);
  const unwrapped = penFor({ ...terminal, width: Number.POSITIVE_INFINITY });
  const lines = report.findings.map((finding) => {
    const { path, cell, mended, kind } = finding;
    const place = printable(cell ? `${path}: cell ${cell}:` : `${path}:${finding.line}:`);
    const state = mended ? colours.green("fixed") : kind === "stale" ? colours.red(kind) : colours.yellow(kind);
    return `${place} ${state} ${colours.bold(printable(titleOf(finding)))}: ${unwrapped.line("", wordsOf(finding))}`;
  });
  return sections(
    lines,
    notesOf(report).map((note) => line("", note, colours.dim)),
    [line("", verdictOf(report))],
  );
}

export function renderDocsMarkdown(report: ShownDocs): string {
  const lines = report.findings.map((finding) => `- ${finding.mended ? "Fixed: " : ""}${findingLine(finding)}`);
  return paragraphs(prose(verdictOf(report)), lines.join("\n"), bullets(notesOf(report)));
}
