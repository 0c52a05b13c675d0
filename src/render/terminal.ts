import picocolors from "picocolors";
import wrapAnsi from "wrap-ansi";
import { additionOf, UNBACKED } from "../explain/outcome.js";
import { confined } from "../git/patch.js";
import { verdictOf } from "../review/gist.js";
import { inReadingOrder } from "../review/reading-order.js";
import type { ChangeGroup, ExplainedUnit, ExplainReport, Report } from "../review/report.js";
import { nameOf } from "../review/report.js";
import { without } from "../sets.js";
import { code, list, spansOf } from "../text.js";
import { breakagesOf, risksOf } from "./breakages.js";
import { creditOf, shownOf, unbackedOf } from "./credit.js";
import { printable, printableLines } from "./escape.js";
import {
  type Evidence,
  evidenceOf,
  FAILS_NOW,
  lostCallsOf,
  observationsOf,
  originOf,
  resultOf,
  scriptOf,
} from "./example-wording.js";
import { findingText, withSharedObstacles } from "./findings.js";
import { caveatOf, offerOf, testsIn, unofferedOf } from "./offered-tests.js";
import { mendsByFlags, staleHeading, TESTS_BY_FLAGS } from "./offers.js";
import { openingOf } from "./opening.js";
import { resultLines } from "./results.js";
import { asidesOf, detailsOf, leftOutOf, locationOf, othersOf, sourcesOf, TRIMMED_NOTE, tagOf } from "./wording.js";

export interface Terminal {
  colour: boolean;
  width: number;
}

export interface Pen {
  colours: ReturnType<typeof picocolors.createColors>;
  /** Wraps text with code spans, hanging under its lead. */
  line(lead: string, text: string, style?: (text: string) => string): string;
}

export function penFor({ colour, width }: Terminal): Pen {
  const colours = picocolors.createColors(colour);
  const line: Pen["line"] = (lead, text, style = String) => {
    const spans = spansOf(printable(text)).map((span) =>
      !span.isCode ? span.text : colour ? colours.cyan(span.text) : code(span.text),
    );
    const wrapped = wrapAnsi(style(spans.join("")), Math.max(width - lead.length, 20)).split("\n");
    // A line that began with `::` would be a command in a CI log.
    return wrapped
      .map((part, index) => (index === 0 ? lead : " ".repeat(lead.length)) + part.replace(/^(\s*:):/, "$1 :"))
      .join("\n");
  };
  return { colours, line };
}

export function sections(...parts: string[][]): string {
  return parts
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}

function heading({ colours }: Pen, unit: ExplainedUnit, scope?: string): string {
  const tag = printable(tagOf(unit, scope));
  const place = printable(locationOf(unit));
  return [colours.bold(printable(nameOf(unit))), tag && colours.yellow(tag), colours.dim(place)]
    .filter(Boolean)
    .join("  ");
}

function sentenceLines({ line }: Pen, { sentence }: ExplainedUnit): string[] {
  return sentence ? [line("  ", sentence)] : [];
}

function explanationLines({ colours, line }: Pen, unit: ExplainedUnit): string[] {
  const { withheld, explanation } = unit;
  return [
    ...(withheld && withheld !== UNBACKED ? [line("  ", `No explanation: ${withheld}.`, colours.dim)] : []),
    ...(additionOf(unit) ? [line("  > ", additionOf(unit))] : []),
    ...(explanation?.trimmed ? [line("  ", TRIMMED_NOTE, colours.dim)] : []),
  ];
}

function exampleLines({ colours, line }: Pen, { shown, noDifference }: Evidence): string[] {
  const rows = shown.flatMap((example) => {
    const { verdict, before, after, differs } = example;
    const script = printableLines(scriptOf(example));
    return [
      ...(verdict === "fails" ? [line("  ✗ ", `${FAILS_NOW}:`, (text) => colours.red(colours.bold(text)))] : []),
      ...script.map((text, index) => `${index === 0 ? "  Ran    " : "         "}${colours.cyan(text)}`),
      ...(verdict === "new" ? [] : [line("  Before ", resultOf(before))]),
      line(verdict === "new" ? "  Result " : "  After  ", resultOf(after), differs ? colours.bold : String),
      ...[...observationsOf(example), `The call ${originOf(example)}.`].map((text) =>
        line("         ", text, colours.dim),
      ),
    ];
  });
  return [...(noDifference ? [line("  ", noDifference)] : []), ...rows];
}

function groupLines(pen: Pen, group: ChangeGroup, above: ChangeGroup | undefined): string[] {
  const { lead, others, scope } = group;
  return [
    heading(pen, lead, scope),
    ...sentenceLines(pen, lead),
    ...explanationLines(pen, lead),
    ...detailsOf(lead, undefined, above?.lead).map((fact) => pen.line("  • ", fact)),
    ...(others.length > 0 ? [pen.line("  ", othersOf(group))] : []),
    ...exampleLines(pen, evidenceOf(lead, others)),
  ];
}

function offerLines({ colours, line }: Pen, report: Report): string[] {
  const offers = confined(report.tests);
  if (offers.length === 0) return [];
  return [
    `${colours.bold(offerOf(offers))} ${caveatOf(offers)}`,
    ...offers.map((offer) => line("  + ", testsIn(offer))),
    line("  ", TESTS_BY_FLAGS),
  ];
}

function staleLines({ colours, line }: Pen, report: Report): string[] {
  const { findings, notes } = withSharedObstacles(report.docs?.findings ?? []);
  if (findings.length === 0) return [];
  return [
    colours.bold(staleHeading(findings)),
    ...findings.map((finding) => line("  • ", findingText(finding))),
    ...[...notes, mendsByFlags(report)].flatMap((note) => (note ? line("  ", note) : [])),
  ];
}

function footer({ colours, line }: Pen, units: ExplainedUnit[], warnings: string[]): string[] {
  const credit = creditOf('Text after ">"', shownOf(units));
  return [
    ...unbackedOf(units).map((text) => line("· ", text, colours.dim)),
    ...warnings.map((warning) => line("! ", warning, colours.yellow)),
    ...(credit ? [line("", credit, colours.dim)] : []),
  ];
}

function dangerLines({ colours, line }: Pen, breakages: string[], risks: string[]): string[][] {
  return [
    breakages.length > 0
      ? [colours.red(colours.bold("What this breaks")), ...breakages.map((text) => line("  ✗ ", text))]
      : [],
    risks.length > 0
      ? [colours.yellow(colours.bold("What this may break")), ...risks.map((text) => line("  ? ", text))]
      : [],
  ];
}

/** What a model and the examples add to a unit that was printed without them. */
function laterLines(pen: Pen, unit: ExplainedUnit, evidence: Evidence, scope?: string): string[] {
  const lines = [...explanationLines(pen, unit), ...exampleLines(pen, evidence)];
  return lines.length > 0 ? [heading(pen, unit, scope), ...lines] : [];
}

function notesOf(report: Report): string[] {
  return [...asidesOf(report), ...lostCallsOf(report.changes), ...unofferedOf(report), ...leftOutOf(report)];
}

/** The rest of a report whose `facts` were printed while the model worked. */
export function renderRest(report: Report, facts: Report, terminal: Terminal): string {
  const pen = penFor(terminal);
  const since = (of: (one: Report) => string[]): string[] => without(of(report), of(facts));
  const warnings = since((one) => one.warnings);
  return sections(
    report.gist === facts.gist ? [] : [pen.line("", openingOf(report), pen.colours.bold)],
    ...dangerLines(pen, since(breakagesOf), since(risksOf)),
    report.results?.items.length === facts.results?.items.length ? [] : resultLines(pen, report),
    ...inReadingOrder(report).map(({ lead, others, scope }) => laterLines(pen, lead, evidenceOf(lead, others), scope)),
    staleLines(pen, report),
    offerLines(pen, report),
    since(notesOf).map((text) => pen.line("· ", text, pen.colours.dim)),
    footer(pen, report.changes, warnings),
  );
}

export function renderUnitsRest(report: ExplainReport, facts: ExplainReport, terminal: Terminal): string {
  const pen = penFor(terminal);
  return sections(
    ...report.units.map((unit) => laterLines(pen, unit, evidenceOf(unit))),
    lostCallsOf(report.units).map((text) => pen.line("· ", text, pen.colours.dim)),
    footer(pen, report.units, without(report.warnings, facts.warnings)),
  );
}

export function renderTerminal(report: Report, terminal: Terminal): string {
  const pen = penFor(terminal);
  const { colours, line } = pen;
  const verdict = verdictOf(report);
  const range = `${report.base.slice(0, 7)} → ${report.workingTree ? "working tree" : report.head.slice(0, 7)}`;
  return sections(
    report.gist === verdict
      ? [`${colours.bold(verdict)} ${colours.dim(`(${range})`)}`]
      : [line("", openingOf(report), colours.bold), colours.dim(`${verdict} (${range})`)],
    ...dangerLines(pen, breakagesOf(report), risksOf(report)),
    resultLines(pen, report),
    ...inReadingOrder(report).map((group, at, all) => groupLines(pen, group, all[at - 1])),
    staleLines(pen, report),
    offerLines(pen, report),
    notesOf(report).map((text) => line("· ", text, colours.dim)),
    footer(pen, report.changes, report.warnings),
  );
}

export function renderUnitsTerminal(report: ExplainReport, terminal: Terminal): string {
  const pen = penFor(terminal);
  const similar = (unit: ExplainedUnit): string[] => {
    const { shots, shared } = sourcesOf(unit);
    const text = `Most like ${list(shots.map((shot) => code(shot.name)))}${shared && ` (in common: ${shared})`}.`;
    return shots.length > 0 ? [pen.line("  ", text, pen.colours.dim)] : [];
  };
  return sections(
    ...report.units.map((unit) => [
      heading(pen, unit),
      ...sentenceLines(pen, unit),
      ...explanationLines(pen, unit),
      ...similar(unit),
      ...exampleLines(pen, evidenceOf(unit)),
    ]),
    lostCallsOf(report.units).map((text) => pen.line("· ", text, pen.colours.dim)),
    report.skipped.map((file) => pen.line("· ", `Skipped ${code(file.path)}: ${file.reason}`)),
    footer(pen, report.units, report.warnings),
  );
}
