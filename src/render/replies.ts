import type { DocFinding } from "../docstrings/report.js";
import { additionOf } from "../explain/outcome.js";
import type { Change, Report } from "../review/report.js";
import { nameOf } from "../review/report.js";
import { causeNamerFor } from "../review/results.js";
import { count } from "../text.js";
import { runHeadline } from "../wording/verdict.js";
import { italic, provenance } from "./comment.js";
import { codeSpan, prose } from "./escape.js";
import { exampleTable } from "./example-markdown.js";
import { evidenceOf, lostCallsOf } from "./example-wording.js";
import { findingLine } from "./findings.js";
import { bullets, type Links, paragraphs, shortList } from "./markup.js";
import { type Delivery, renderOffer } from "./offers.js";
import { renderResults } from "./results.js";
import { detailsOf } from "./wording.js";

const MOST_UNITS = 5;
const MOST_RESULT_ROWS = 100;

export const HELP = paragraphs(
  [
    "- `/gloss explain [NAME]`, `why [NAME]`, `usage [NAME]`: about a changed function or block",
    "- `/gloss examples [NAME]`: runs the code before and after, and offers tests",
    "- `/gloss results`: runs the analysis before and after, and says which results change",
    "- `/gloss apply`: puts the offered commit on this branch",
    "- `/gloss docs [NAME]`: missing and stale documentation",
    "- `/gloss ignore [NAME]`, `resume [NAME]`: stops and restarts comments. `NAME` may be a file or a folder",
  ].join("\n"),
  "In a thread of codegloss's, leave out the name, or put a question after `/gloss`. Commands take no options.",
);

function titleOf(change: Change): string {
  return `**${codeSpan(nameOf(change))}**`;
}

function quoted(warning: string): string {
  return `> ${prose(warning)}`;
}

/** The facts stand in for an answer that is missing. */
export function renderAnswer(change: Change, options: { withFacts: boolean; warning?: string; links: Links }): string {
  const { explanation, withheld } = change;
  const hasFacts = options.withFacts || !explanation;
  // With no sentence by rule beside it, all of the answer is news.
  const told = hasFacts ? change : { ...change, explanation: { ...explanation, adds: undefined } };
  return paragraphs(
    titleOf(change),
    italic(additionOf(told)),
    hasFacts && change.sentence && prose(change.sentence),
    hasFacts && bullets(detailsOf(change)),
    withheld && quoted(`No answer: ${withheld}.`),
    options.warning && quoted(options.warning),
    provenance(told, evidenceOf(change), options.links),
  );
}

export function renderExamples(
  report: Report,
  delivery: Delivery,
  { links, maxLength }: { links: Links; maxLength: number },
): string {
  const differs = (change: Change): number => Number(change.examples.some((example) => example.differs));
  const units = report.changes.filter(({ examples }) => examples.length > 0).sort((a, b) => differs(b) - differs(a));
  const within = (most: number): string =>
    paragraphs(
      ...units.slice(0, most).flatMap((unit) => {
        const evidence = evidenceOf(unit);
        return [titleOf(unit), exampleTable(evidence), provenance(unit, evidence, links)];
      }),
      units.length > most && `Ask for the rest by name: ${count(units.length - most, "more change")} had examples.`,
      shortList(lostCallsOf(report.changes).map(prose)),
      renderOffer(report, delivery, maxLength / 2),
      delivery.route.by === "branch" && "Or comment `/gloss apply`.",
      ...report.warnings.slice(0, MOST_UNITS).map(quoted),
    );
  let most = MOST_UNITS;
  while (most > 0 && within(most).length > maxLength) most--;
  return within(most) || "There is no changed code here that examples can run.";
}

export function renderResultsReply(
  report: Pick<Report, "results" | "changes" | "warnings">,
  maxLength: number,
): string {
  const { results, changes, warnings } = report;
  const headline = results?.ran.length
    ? runHeadline(results, causeNamerFor(changes))
    : results?.items.some(({ source }) => source === "run")
      ? "The analysis was not run."
      : "This request changes nothing that an analysis could depend on, so none was run.";
  const within = (most: number): string =>
    paragraphs(prose(headline), renderResults(report, most), ...warnings.slice(0, MOST_UNITS).map(quoted));
  let most = MOST_RESULT_ROWS;
  while (most > 0 && within(most).length > maxLength) most >>= 1;
  return within(most);
}

export function renderDocFindings(findings: DocFinding[], checked: number, links: Links): string {
  if (checked === 0) return "There is no changed function to check.";
  const scope = count(checked, "changed function");
  if (findings.length === 0) return `Found no missing or stale documentation in ${scope}.`;
  return paragraphs(
    `Documentation to fix in ${scope}:`,
    shortList(findings.map((finding) => findingLine(finding, links))),
  );
}
