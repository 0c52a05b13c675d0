import { additionOf } from "../explain/outcome.js";
import { readTemplate } from "../package-files.js";
import { isChange, type ResultItem } from "../results/result.js";
import { inReadingOrder } from "../review/reading-order.js";
import { nameOf, type Report } from "../review/report.js";
import { causeNamerFor } from "../review/results.js";
import { code, count, spansOf } from "../text.js";
import { titleOf } from "../wording/results.js";
import { resultNotes } from "../wording/verdict.js";
import { breakagesOf, risksOf } from "./breakages.js";
import { htmlText } from "./escape.js";
import { estimatesPlot } from "./estimates.js";
import { evidenceOf, plainExamples } from "./example-wording.js";
import { findingText } from "./findings.js";
import { openingOf } from "./opening.js";
import { COMMITTED, type Row, ranText, sectionsOf } from "./results.js";
import { asidesOf, detailsOf, leftOutOf, locationOf } from "./wording.js";

// The report as one page, which loads nothing and runs no script.

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

function words(text: string): string {
  return spansOf(text)
    .map((span) => (span.isCode ? `<code>${htmlText(span.text)}</code>` : htmlText(span.text)))
    .join("");
}

const items = (lines: string[]): string =>
  lines.length > 0 ? `<ul>${lines.map((line) => `<li>${words(line)}</li>`).join("\n")}</ul>` : "";

function section(title: string, ...parts: string[]): string {
  return parts.some(Boolean) ? `<section><h2>${title}</h2>\n${parts.join("\n")}</section>` : "";
}

function table(rows: Row[]): string {
  const width = rows.some(({ because }) => because) ? 4 : 3;
  const line = (tag: string, cells: string[]): string =>
    `<tr>${cells
      .slice(0, width)
      .map((cell) => `<${tag}>${words(cell)}</${tag}>`)
      .join("")}</tr>`;
  const body = rows.map(({ label, before, after, because }) => line("td", [label, before, after, because]));
  return rows.length > 0
    ? `<table>${line("th", ["Result", "Before", "After", "Because of"])}\n${body.join("\n")}</table>`
    : "";
}

const headingOf = (item: ResultItem): string =>
  `<h3>${words(titleOf(item))} <small>${htmlText(item.source === "committed" ? "committed" : item.line ? `${item.path}:${item.line}` : "")}</small></h3>`;

function sideBySide(item: ResultItem): string {
  if (!item.pictures) return "";
  const sides = (["before", "after"] as const).map((side) => {
    const picture = item.pictures?.[side];
    const shown = picture ? `<img alt="${htmlText(item.name)}, ${side}" src="${picture}">` : "<p>None</p>";
    return `<figure><figcaption class="${side}">${side}</figcaption>${shown}</figure>`;
  });
  return `${headingOf(item)}<div class="pair">${sides.join("")}</div>`;
}

export function renderPage(report: Report): string {
  const { results, changes } = report;
  const changed = results?.items.filter(isChange) ?? [];
  const same = results?.items.filter(({ status, source }) => status === "same" && source === "run") ?? [];
  const { run, committed } = sectionsOf(report);
  const plots = changed.flatMap((item) => {
    const plot = item.kind === "model" || item.kind === "test" ? estimatesPlot(item) : "";
    return plot ? headingOf(item) + plot : [];
  });
  const legend = `<p><span class="before">● before</span> <span class="after">● after</span> with 95% intervals. Each term has its own scale, and the dashed line is zero.</p>`;
  const edits = inReadingOrder(report).map(({ lead, others }) => {
    const lines = [...detailsOf(lead), ...plainExamples(evidenceOf(lead, others))];
    const addition = additionOf(lead) && ` <em>${words(additionOf(lead))}</em>`;
    return `<h3>${words(code(nameOf(lead)))} <small>${htmlText(locationOf(lead))}</small></h3><p>${words(lead.sentence ?? "")}${addition}</p>${items(lines)}`;
  });
  const range = `${report.base.slice(0, 7)} → ${report.workingTree ? "working tree" : report.head.slice(0, 7)}`;
  return [
    `<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
    `<meta name="viewport" content="width=device-width"><title>codegloss: ${range}</title>`,
    `<style>${readTemplate("report.css")}</style></head><body>`,
    `<header><small>codegloss · ${range}</small><h1>${words(openingOf(report))}</h1></header>`,
    section("What this breaks", items(breakagesOf(report))),
    section("What this may break", items(risksOf(report))),
    section(
      "Results",
      table(run),
      items(results ? [...resultNotes(results, causeNamerFor(changes)), ranText(results)].filter(Boolean) : []),
      same.length > 0
        ? `<details><summary>${count(same.length, "unchanged result")}</summary>${items(same.map(titleOf))}</details>`
        : "",
    ),
    section(COMMITTED, table(committed)),
    section("Estimates", plots.length > 0 ? legend : "", ...plots),
    section("Figures", ...changed.map(sideBySide)),
    section("The edits", ...edits),
    section("Documentation that is now false", items(report.docs?.findings.map(findingText) ?? [])),
    section("Also", items([...asidesOf(report), ...leftOutOf(report), ...report.warnings])),
    "</body></html>",
  ]
    .filter(Boolean)
    .join("\n");
}
