import { additionOf, UNBACKED } from "../explain/outcome.js";
import { verdictOf } from "../review/gist.js";
import { inReadingOrder, themeOf } from "../review/reading-order.js";
import {
  type Change,
  type ChangeGroup,
  changeGroupsOf,
  type ExplainReport,
  nameOf,
  type Report,
} from "../review/report.js";
import { mainOf } from "../review/salience.js";
import { groupBy } from "../sets.js";
import { code, count } from "../text.js";
import { breakagesOf, risksOf } from "./breakages.js";
import { italic, provenance, renderComment } from "./comment.js";
import { creditOf, shownOf, unbackedOf } from "./credit.js";
import { codeSpan, inCell, prose } from "./escape.js";
import { exampleCell, exampleTable } from "./example-markdown.js";
import { evidenceOf, lostCallsOf } from "./example-wording.js";
import { bullets, folded, type Links, link, paragraphs } from "./markup.js";
import { unofferedOf } from "./offered-tests.js";
import { type Delivery, renderOffer } from "./offers.js";
import { openingOf } from "./opening.js";
import { renderResults } from "./results.js";
import { renderStageMap } from "./stage-map.js";
import {
  asidesByKind,
  detailsBesideDiff,
  leftOutOf,
  locationOf,
  othersOf,
  resultsReachedBy,
  staleOutputsOf,
  THEME_TITLES,
  TRIMMED_NOTE,
  tagOf,
} from "./wording.js";

/** Up to this many changes need no headings by theme. */
const FEW_ROWS = 4;
const MOST_ROWS = 200;
const MOST_MAPS = 10;

export interface SummaryOptions {
  links?: Links;
  /** The groups that have an inline comment, with its address. Any other is told in full here. */
  commented: ReadonlyMap<string, string | null>;
  maxLength: number;
  /** What differs from the last review. */
  news?: string;
  /** By default, all tests are given as a patch. */
  delivery?: Delivery;
  /** Where the forge keeps a picture, given as its `data:` address. */
  pictures?: (picture: string) => string | undefined;
}

function urlOf(change: Change, links: Links | undefined): string | undefined {
  return links?.(change.status === "removed" ? "base" : "head", change.path, change.fileLine ?? change.startLine);
}

/** What a row says beside its sentence. What breaks stands above the table, and a comment has room for the rest. */
function detailsIn({ lead, scope }: ChangeGroup, { commented }: SummaryOptions): ReturnType<typeof detailsBesideDiff> {
  const inline = commented.has(lead.id) && !scope;
  const facts = lead.facts.filter(({ kind }) =>
    inline ? /^(hazard|output)$/.test(kind) : !/^(caller|interface|risk)$/.test(kind),
  );
  const { shown, folded } = detailsBesideDiff({
    ...lead,
    facts: lead.facts.map((fact) => (facts.includes(fact) ? fact : { ...fact, said: true })),
  });
  return { shown, folded: inline ? [] : folded };
}

function linkTo({ lead }: ChangeGroup, { links, commented }: SummaryOptions): string {
  return link(codeSpan(nameOf(lead)), commented.get(lead.id) ?? urlOf(lead, links));
}

const placeOf = ({ path, cell }: Change): string => codeSpan(path) + (cell ? `, cell ${cell}` : "");

function row(group: ChangeGroup, options: SummaryOptions): string {
  const { lead, others, scope } = group;
  const inline = options.commented.has(lead.id) && !group.scope;
  const name = linkTo(group, options);
  const details = detailsIn(group, options);
  const facts = [lead.sentence ?? [], details.shown].flat().map(prose);
  const more =
    details.folded.length > 0
      ? ` <details><summary>More</summary>${details.folded.map(prose).join("<br>")}</details>`
      : "";
  const explanation = italic(additionOf(lead) + (lead.explanation?.trimmed ? ` ${TRIMMED_NOTE}` : ""));
  const same = others.length > 0 && prose(othersOf(group, 10));
  const what = inline ? [...facts, lead.status === "added" && explanation] : [...facts, explanation, same];
  const title = [
    name,
    tagOf(lead, scope) && `(${prose(tagOf(lead, scope))})`,
    others.length > 0 && `and ${others.length} more`,
  ];
  const cells = [
    title.filter(Boolean).join(" "),
    placeOf(lead),
    [...what, ...exampleCell(evidenceOf(lead, others), inline)].filter(Boolean).join("<br>") + more,
  ];
  return `| ${cells.map(inCell).join(" | ")} |`;
}

export function renderSummary(report: Report, options: SummaryOptions): string {
  const groups = inReadingOrder(report);
  const leads = groups.map(({ lead }) => lead);
  const explanations = shownOf(leads.filter(({ id, status }) => status === "added" || !options.commented.has(id)));
  const withheld = leads.flatMap((lead) =>
    lead.withheld && lead.withheld !== UNBACKED ? `No explanation of ${codeSpan(nameOf(lead))}: ${lead.withheld}` : [],
  );
  const leftOut = [
    ...withheld,
    ...unbackedOf(leads),
    ...lostCallsOf(report.changes),
    ...unofferedOf(report),
    ...leftOutOf(report),
  ];
  const { delivery = { suggested: new Map(), route: { by: "patch" } } } = options;
  const offer = renderOffer(report, delivery, options.maxLength / 2, options.links);
  const opening = openingOf(report);
  const verdict = `**codegloss** · ${prose(opening)}`;
  const tally =
    report.skipped.some(({ mended }) => !mended) && !report.gist.includes(verdictOf(report)) ? [verdictOf(report)] : [];
  // A row that only says again what the gist does is folded away.
  const isSaid = (group: ChangeGroup): boolean =>
    report.inGist.includes(group.lead.id) &&
    (options.commented.has(group.lead.id) || (!additionOf(group.lead) && group.lead.examples.length === 0));
  const isSame = report.results?.verdict === "same" && report.results.ran.length > 0 && report.inGist.length === 0;
  const open = new Set([...mainOf(groups, report.changes)].filter((group) => !isSaid(group) && !isSame));
  const compared = new Set(report.results?.items.map(({ path }) => path));
  const beside = groups.filter(isSaid).flatMap((group) => {
    const lead = report.inGist.length > 1 ? `${code(nameOf(group.lead))}: ` : "";
    // The table of results says more of a committed output.
    const facts = group.lead.facts.filter(
      (fact) =>
        !(fact.type === "output" && compared.has(fact.path)) &&
        !(fact.kind === "hazard" && opening.includes(fact.text)),
    );
    return detailsIn({ ...group, lead: { ...group.lead, facts } }, options).shown.map((detail) => lead + detail);
  });
  const isQuiet = report.gist === verdictOf(report);
  const { chores, others } = asidesByKind(report);
  // What a run has shown needs no guess.
  const wasRun = !!report.results?.ran.length && report.results.items.every(({ status }) => status !== "failed");
  const reach = wasRun ? "" : resultsReachedBy(leads);
  const [breakages, risks] = [breakagesOf(report), risksOf(report)];
  const maps = report.stageMaps.map(renderStageMap).filter(Boolean);

  const within = (most: number): string => {
    const some = (lines: string[]): string =>
      bullets(lines.length > most ? [...lines.slice(0, most), `… and ${lines.length - most} more`] : lines);
    const table = (shown: ChangeGroup[]): string =>
      [...groupBy(shown, ({ lead }) => (shown.length > FEW_ROWS ? THEME_TITLES[themeOf(lead)] : "Changed"))]
        .map(([title, own]) =>
          [`| ${title} | In | What |`, "|---|---|---|", ...own.map((group) => row(group, options))].join("\n"),
        )
        .join("\n\n");
    const listed = groups.slice(0, most);
    const [first = [], rest = []] = [true, false].map((is) => listed.filter((group) => open.has(group) === is));
    return paragraphs(
      verdict,
      some([...beside, ...staleOutputsOf(leads)]),
      reach && prose(`${reach}.`),
      options.news && prose(options.news),
      breakages.length > 0 && `**What this breaks**\n\n${some(breakages)}`,
      risks.length > 0 && `**What this may break**\n\n${some(risks)}`,
      renderResults(report, most, options.pictures),
      first.length > 0 && table(first),
      rest.length > 0 && folded(first.length > 0 ? count(rest.length, "more change") : "Each change", table(rest)),
      groups.length > most &&
        `${count(groups.length - most, "more change")} did not fit here. \`codegloss review\` lists them all.`,
      prose(creditOf("Text in italics", explanations)),
      offer,
      maps.length > 0 &&
        folded(`Stages of ${count(maps.length, "script")}`, maps.slice(0, Math.min(most, MOST_MAPS)).join("\n\n")),
      some([...tally, ...(isQuiet ? chores : []), ...others]),
      !isQuiet && chores.length > 0 && folded("Housekeeping and tests", some(chores)),
      ...report.warnings.slice(-Math.max(most, 1)).map((warning) => `> ${prose(warning)}`),
      leftOut.length > 0 && folded("Left out", some(leftOut)),
    );
  };
  for (let most = MOST_ROWS; most > 0; most >>= 1) {
    const summary = within(most);
    if (summary.length <= options.maxLength) return summary;
  }
  return paragraphs(verdict, "The rest is too long to show here. `codegloss review` prints it.");
}

/** The summary, then what would be posted inline. */
export function renderMarkdown(report: Report): string {
  const groups = changeGroupsOf(report, "inline");
  const commented = new Map(groups.map(({ lead }) => [lead.id, null]));
  const delivery: Delivery = { suggested: new Map(), route: { by: "flags" } };
  return paragraphs(
    renderSummary(report, { commented, delivery, maxLength: Number.POSITIVE_INFINITY }),
    ...groups.flatMap((group) => ["---", codeSpan(locationOf(group.lead)), renderComment(group)]),
  );
}

export function renderUnitsMarkdown(report: ExplainReport): string {
  return paragraphs(
    ...report.units.flatMap((unit) => [
      `**${codeSpan(nameOf(unit))}** · ${codeSpan(locationOf(unit))}`,
      unit.sentence && prose(unit.sentence),
      italic(additionOf(unit)),
      unit.withheld && prose(`No explanation: ${unit.withheld}.`),
      exampleTable(evidenceOf(unit)),
      provenance(unit, evidenceOf(unit)),
    ]),
    bullets(lostCallsOf(report.units)),
    report.skipped.map((file) => `- Skipped ${codeSpan(file.path)}: ${prose(file.reason)}`).join("\n"),
    ...report.warnings.map((warning) => `> ${prose(warning)}`),
  );
}
