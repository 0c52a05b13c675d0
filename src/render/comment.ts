import { additionOf } from "../explain/outcome.js";
import type { ChangeGroup, ExplainedUnit } from "../review/report.js";
import { nameOf } from "../review/report.js";
import { list, spansOf } from "../text.js";
import { creditOf, shownOf } from "./credit.js";
import { codeSpan, printable, prose } from "./escape.js";
import { exampleNotes, exampleTable } from "./example-markdown.js";
import { type Evidence, evidenceOf, plainExamples } from "./example-wording.js";
import { bullets, folded, type Links, link, paragraphs } from "./markup.js";
import { renderEffects, rowText } from "./results.js";
import { detailsBesideDiff, detailsOf, othersOf, sourcesOf, TRIMMED_NOTE, tagOf } from "./wording.js";

export function renderComment(group: ChangeGroup, links?: Links): string {
  const { lead, others } = group;
  const evidence = evidenceOf(lead, others);
  const details = detailsBesideDiff(lead);
  const title = [
    `**${codeSpan(nameOf(lead))}**${others.length > 0 ? ` and ${others.length} more` : ""}`,
    prose(tagOf(lead)),
  ];
  return paragraphs(
    title.filter(Boolean).join(" · "),
    lead.sentence && prose(lead.sentence),
    italic(additionOf(lead)),
    bullets(details.shown),
    others.length > 0 && prose(othersOf(group)),
    renderEffects([lead, ...others]),
    exampleTable(evidence),
    details.folded.length > 0 && folded("More", bullets(details.folded)),
    provenance(lead, evidence, links),
  );
}

export function italic(words: string): string {
  return words && `*${prose(words)}*`;
}

export function provenance(unit: ExplainedUnit, evidence: Evidence, links?: Links): string {
  const { title, notes } = exampleNotes(evidence);
  const body = paragraphs(notes, credit(unit, links));
  return body && folded(title, body);
}

function credit(unit: ExplainedUnit, links: Links | undefined): string {
  if (!unit.explanation || !additionOf(unit)) return "";
  const { shots, shared } = sourcesOf(unit);
  const named = list(
    shots.map((shot) => link(codeSpan(shot.name), links?.("base", shot.path, shot.fileLine ?? shot.startLine))),
  );
  const sources =
    named && ` The most similar documented code is ${named}${shared && ` (in common: ${prose(shared)})`}.`;
  const trimmed = unit.explanation.trimmed ? ` ${TRIMMED_NOTE}` : "";
  return `${prose(creditOf("The text in italics", [unit.explanation]))}${sources}${trimmed}`;
}

/** For places that show no Markdown, such as annotations. */
export function plainComment(group: ChangeGroup): { title: string; text: string } {
  const { lead, others } = group;
  const lines = [
    ...(lead.sentence ? [lead.sentence] : []),
    ...shownOf([lead]).map(({ checked }) => (checked ? "" : "In the model's own words: ") + additionOf(lead)),
    ...detailsOf(lead).map((line) => `- ${line}`),
    ...(others.length > 0 ? [othersOf(group)] : []),
    ...[lead, ...others].flatMap(({ alters = [] }) => alters.map((row) => `- ${rowText(row)}`)),
    ...plainExamples(evidenceOf(lead, others)),
  ];
  const plain = (line: string): string =>
    printable(
      spansOf(line)
        .map((span) => span.text)
        .join(""),
    );
  return {
    title: printable([nameOf(lead), tagOf(lead)].filter(Boolean).join(" · ")),
    text: lines.map(plain).join("\n"),
  };
}
