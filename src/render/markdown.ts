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
import { groupBy } from "../sets.js";
import { count } from "../text.js";
import { breakagesOf, risksOf } from "./breakages.js";
import { italic, provenance, renderComment } from "./comment.js";
import { creditOf, shownOf, unbackedOf } from "./credit.js";
import { codeSpan, inCell, prose } from "./escape.js";
import { exampleCell, exampleTable } from "./example-markdown.js";
import { evidenceOf, lostCallsOf } from "./example-wording.js";
import { bullets, folded, type Links, link, paragraphs } from "./markup.js";
import { unofferedOf } from "./offered-tests.js";
import { type Delivery, renderOffer } from "./offers.js";
import { renderStageMap } from "./stage-map.js";
import { asidesOf, detailsOf, leftOutOf, locationOf, othersOf, THEME_TITLES, TRIMMED_NOTE, tagOf } from "./wording.js";

const OPEN_ROWS = 15;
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
}

function urlOf(change: Change, links: Links | undefined): string | undefined {
  return links?.(change.status === "removed" ? "base" : "head", change.path, change.startLine);
}

function row(group: ChangeGroup, above: Change | undefined, { links, commented }: SummaryOptions): string {
  const { lead, others, scope } = group;
  const inline = commented.has(lead.id) && !group.scope;
  const name = link(codeSpan(nameOf(lead)), commented.get(lead.id) ?? urlOf(lead, links));
  // What breaks stands above the table, and a comment has room for the rest.
  const left = lead.facts.filter(({ kind }) =>
    inline ? /^(hazard|output)$/.test(kind) : !/^(caller|interface)$/.test(kind),
  );
  const facts = [
    lead.sentence ?? [],
    detailsOf(
      {
        ...lead,
        facts: lead.facts.map((fact) => (left.includes(fact) ? fact : { ...fact, said: true })),
        downstream: inline ? [] : lead.downstream,
      },
      2,
      above,
    ),
  ]
    .flat()
    .map(prose);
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
    codeSpan(lead.path) + (lead.cell ? `, cell ${lead.cell}` : ""),
    [...what, ...exampleCell(evidenceOf(lead, others), inline)].filter(Boolean).join("<br>"),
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
  const verdict = `**codegloss** · ${prose(report.gist)}`;
  const isPlain = report.gist === verdictOf(report) || (groups.length <= OPEN_ROWS && report.skipped.length === 0);
  const tally = isPlain ? [] : [verdictOf(report)];
  const [breakages, risks] = [breakagesOf(report), risksOf(report)];
  const maps = report.stageMaps.map(renderStageMap).filter(Boolean);

  const within = (most: number): string => {
    const some = (lines: string[]): string =>
      bullets(lines.length > most ? [...lines.slice(0, most), `… and ${lines.length - most} more`] : lines);
    const table = (shown: ChangeGroup[]): string =>
      [...groupBy(shown, ({ lead }) => (groups.length > FEW_ROWS ? THEME_TITLES[themeOf(lead)] : "Changed"))]
        .map(([title, own]) =>
          [
            `| ${title} | In | What |`,
            "|---|---|---|",
            ...own.map((group, at) => row(group, own[at - 1]?.lead, options)),
          ].join("\n"),
        )
        .join("\n\n");
    const [first, rest] = [groups.slice(0, Math.min(most, OPEN_ROWS)), groups.slice(OPEN_ROWS, most)];
    return paragraphs(
      verdict,
      options.news && prose(options.news),
      breakages.length > 0 && `**What this breaks**\n\n${some(breakages)}`,
      risks.length > 0 && `**What this may break**\n\n${some(risks)}`,
      first.length > 0 && table(first),
      rest.length > 0 && folded(count(rest.length, "more change"), table(rest)),
      groups.length > most &&
        `${count(groups.length - most, "more change")} did not fit here. \`codegloss review\` lists them all.`,
      prose(creditOf("Text in italics", explanations)),
      offer,
      maps.length > 0 &&
        folded(`Stages of ${count(maps.length, "script")}`, maps.slice(0, Math.min(most, MOST_MAPS)).join("\n\n")),
      some([...tally, ...asidesOf(report)]),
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
