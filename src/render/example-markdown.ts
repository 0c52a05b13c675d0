import type { Example } from "../review/report.js";
import { codeSpan, fenced, inCell, printableLines, prose } from "./escape.js";
import {
  briefly,
  CALL_LENGTH,
  type Evidence,
  FAILS_NOW,
  observationsOf,
  oneLineOf,
  originOf,
  resultOf,
  scriptOf,
} from "./example-wording.js";
import { bullets, paragraphs } from "./markup.js";

const MOST_INLINE_STATEMENTS = 2;
/** A longer one would crowd the summary, and its comment shows it. */
const LONGEST_REPEATED_CALL = 50;
const FAILURE = `⚠️ **${FAILS_NOW}:**`;

function fitsCell({ setup, call }: Example): boolean {
  const fits = (source: string): boolean => source.length <= CALL_LENGTH && !/[\r\n]/.test(source);
  return setup.length <= MOST_INLINE_STATEMENTS && [...setup, call].every(fits);
}

function ranCell(example: Example): string {
  const { setup, call } = example;
  if (fitsCell(example)) return [...setup, call].map(codeSpan).join("<br>");
  return `${prose(briefly(call))} (${setup.length > 0 ? "set-up" : "in full"} below)`;
}

export function exampleTable({ shown, noDifference }: Evidence): string {
  const compared = shown.some(({ verdict }) => verdict !== "new");
  const rows = shown.map((example) => {
    const before = example.verdict === "new" ? "" : prose(resultOf(example.before));
    const after = prose(resultOf(example.after));
    const cells = [ranCell(example), ...(compared ? [before] : []), example.differs ? `**${after}**` : after];
    return `| ${cells.map(inCell).join(" | ")} |`;
  });
  const header = compared ? "| Ran | Before | After |\n|---|---|---|" : "| Ran | Result |\n|---|---|";
  const failing = new Set(shown.filter(({ verdict }) => verdict === "fails").map(({ call }) => briefly(call)));
  return paragraphs(
    failing.size > 0 && `${FAILURE} ${prose([...failing].join(", "))}`,
    noDifference,
    rows.length > 0 && [header, ...rows].join("\n"),
  );
}

/** What goes in a comment's folded part, and the title that it earns. */
export function exampleNotes({ shown }: Evidence): { title: string; notes: string } {
  const notes = shown.flatMap((example, index) => [
    prose(`The call ${shown.length > 1 ? `in row ${index + 1} ` : ""}${originOf(example)}.`),
    !fitsCell(example) && fenced(printableLines(scriptOf(example)).join("\n"), example.unit.language),
    bullets(observationsOf(example)),
  ]);
  const contents = [
    ...(shown.every(fitsCell) ? [] : ["the code that ran"]),
    ...(shown.some(({ probes }) => probes.length > 0) ? ["values on the changed lines"] : []),
  ];
  const title = contents.length > 0 ? `${contents.join(", ")}, and sources` : "sources";
  return { title: title.charAt(0).toUpperCase() + title.slice(1), notes: paragraphs(...notes) };
}

/** The lines for a row of the summary. Where a comment shows the rest, only a difference earns one: a failure stands above the table. */
export function exampleCell({ shown: [first], noDifference }: Evidence, hasComment: boolean): string[] {
  if (hasComment && (!first || /^(same|new|fails)$/.test(first.verdict))) return [];
  const isLong = hasComment && first && (first.setup.length > 0 || first.call.length > LONGEST_REPEATED_CALL);
  const told = isLong ? `an example: ${resultOf(first.before)} → ${resultOf(first.after)}` : first && oneLineOf(first);
  const lines = first && told ? [`${first.verdict === "fails" ? FAILURE : "Ran"} ${prose(told)}`] : [];
  return noDifference ? [noDifference, ...lines] : lines;
}
