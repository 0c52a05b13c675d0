import { count, list } from "../../text.js";
import { codeSpan, fenced, inCell, printableLines, prose } from "../escape.js";
import { paragraphs } from "../markup.js";
import { placeOf, renderSegmentDiagram } from "../stage-map.js";
import type { Feed, Guide, GuidePage, GuideUnit } from "./content.js";
import { addressOf, fileLink, indexPathIn, pagePathIn } from "./links.js";

const MOST_ITEMS = 30;
const MOST_CALLS = 3;
const BY_MODEL = "†";

export function table(header: string[], rows: string[][]): string {
  const isUsed = header.map((_, column) => rows.some((row) => row[column]));
  const line = (cells: string[]): string =>
    `| ${cells
      .filter((_, column) => isUsed[column])
      .map(inCell)
      .join(" | ")} |`;
  return rows.length > 0 ? [header, header.map(() => "---"), ...rows].map(line).join("\n") : "";
}

export function atMost(items: string[], most: number): string[] {
  return items.length > most + 1 ? [...items.slice(0, most), `${items.length - most} more`] : items;
}

function section(title: string, ...parts: string[]): string {
  return parts.some(Boolean) ? paragraphs(`## ${title}`, ...parts) : "";
}

function connectionsOf({ path, reads, writes, packages }: GuidePage, { folder, feeds }: Guide): string {
  const here = pagePathIn(folder, path);
  const other = ({ from, to }: Feed): string => {
    const source = from === path ? to : from;
    return fileLink(source, pagePathIn(folder, source), here);
  };
  const withData = (feed: Feed): string => `${other(feed)}, through ${list(feed.through.map(codeSpan), 3)}`;
  const named = (name: string | null): string =>
    name === null ? "files that are named only as it runs" : codeSpan(name);
  const among = (end: "from" | "to", isData: boolean): Feed[] =>
    feeds.filter((feed) => feed[end] === path && feed.through.length > 0 === isData);
  const rows: [string, string[]][] = [
    ["Reads", reads.map(named)],
    ["Gets data from", among("to", true).map(withData)],
    ["Uses code from", among("to", false).map(other)],
    ["Packages", packages.length > 0 ? [atMost(packages.map(codeSpan), MOST_ITEMS).join(", ")] : []],
    ["Writes", writes.map(named)],
    ["Gives data to", among("from", true).map(withData)],
    ["Is used by", among("from", false).map(other)],
  ];
  const lines = rows.flatMap(([label, items]) =>
    items.length > 1
      ? [`- **${label}**`, ...atMost(items, MOST_ITEMS).map((item) => `  - ${item}`)]
      : items.map((item) => `- **${label}** ${item}`),
  );
  return lines.join("\n");
}

function placeLink({ place }: GuideUnit, path: string, here: string): string {
  // A forge shows these as documents, which have no lines, unless it is asked for the text.
  const view = /\.(rmd|rmarkdown|qmd)$/i.test(path) ? "?plain=1" : "";
  return `[${placeOf(place)}](${addressOf(path, here)}${place.cell ? "" : `${view}#L${place.startLine}`})`;
}

function explanationOf({ explanation }: GuideUnit): string {
  if (!explanation) return "";
  return `${prose(explanation.text)} ${BY_MODEL}${explanation.outdated ? " *(The code has changed since this was written.)*" : ""}`;
}

function exampleOf({ example, language }: GuideUnit): string {
  const info = example[0]?.startsWith(">>>") ? "pycon" : language;
  return example.length > 0 ? fenced(printableLines(example.join("\n")).join("\n"), info) : "";
}

function stepName({ name, step }: GuideUnit): string {
  const calls = (step?.calls ?? []).map((call) => codeSpan(`${call}()`));
  const through = [...calls.slice(0, MOST_CALLS), ...(calls.length > MOST_CALLS ? ["…"] : [])].join(", ");
  return [step?.makes && codeSpan(step.makes), through].filter(Boolean).join(" from ") || codeSpan(name);
}

function blockList(blocks: GuideUnit[], place: (unit: GuideUnit) => string): string {
  const rows = blocks.map((unit) => [
    place(unit).replaceAll(" ", "&nbsp;"),
    unit.stage ?? "",
    stepName(unit),
    [prose(unit.summary), explanationOf(unit)].filter(Boolean).join("<br>"),
  ]);
  return table(["Where", "Stage", "Step", "What it does"], rows);
}

function definitionOf(unit: GuideUnit, place: string): string {
  const { name, parameters, form, stage, summary } = unit;
  return paragraphs(
    `### ${codeSpan(parameters === null ? name : `${name}(${parameters})`)}`,
    [form === "class" && "class", place, form === "function" && stage].filter(Boolean).join(" · "),
    prose(summary),
    explanationOf(unit),
    exampleOf(unit),
  );
}

function creditsOf(units: GuideUnit[]): string {
  const models = [...new Set(units.flatMap(({ explanation }) => explanation?.model ?? []))];
  const examples = units.filter(({ example }) => example.length > 0).length;
  const lines = [
    models.length > 0 &&
      (units.every(({ explanation }) => explanation?.checked !== false)
        ? `${BY_MODEL} From a model, ${list(models.map(codeSpan))}, and backed by the code or its documentation.`
        : `${BY_MODEL} Written by a model, ${list(models.map(codeSpan))}, in its own words, and may be wrong.`),
    units.some(({ summary }) => summary) &&
      `${models.length > 0 ? "Other descriptions" : "Descriptions"} are the code's own.`,
    examples > 0 && `The ${examples > 1 ? `${count(examples, "example")} were` : "example was"} really run.`,
  ].filter(Boolean);
  return lines.length > 0 ? `---\n\n${lines.join(" ")}` : "";
}

export function renderGuidePage(page: GuidePage, guide: Guide): string {
  const { path, units } = page;
  const here = pagePathIn(guide.folder, path);
  const place = (unit: GuideUnit): string => placeLink(unit, path, here);
  const definitions = units.filter(({ form }) => form !== "statements");
  return paragraphs(
    `# ${codeSpan(path)}`,
    `[Source](${addressOf(path, here)}) · [All files](${addressOf(indexPathIn(guide.folder), here)})`,
    prose(page.summary),
    section("Inputs and outputs", connectionsOf(page, guide)),
    section("Stages", renderSegmentDiagram(page.segments)),
    section(
      "Steps",
      blockList(
        units.filter(({ form }) => form === "statements"),
        place,
      ),
    ),
    section(
      definitions.some(({ form }) => form === "class") ? "Classes and functions" : "Functions",
      ...definitions.map((unit) => definitionOf(unit, place(unit))),
    ),
    creditsOf(units),
  );
}
