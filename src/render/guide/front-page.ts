import { posix } from "node:path";
import { groupBy } from "../../sets.js";
import { count, sentencesOf, shorten } from "../../text.js";
import { codeSpan, prose } from "../escape.js";
import { paragraphs } from "../markup.js";
import type { Guide, GuidePage } from "./content.js";
import { renderFeeds } from "./diagram.js";
import { fileLink, indexPathIn, pagePathIn } from "./links.js";
import { atMost, table } from "./page.js";

const MOST = { names: 3, alike: 2, skipped: 50, nameLength: 40 };

/** Its authors' words, or else what it defines, or else its stages. */
function aboutOf({ summary, units }: GuidePage, pages: GuidePage[]): string {
  // What many files say is left over from a template.
  const isOwn = summary !== "" && pages.filter((page) => page.summary === summary).length <= MOST.alike;
  if (isOwn) return prose(sentencesOf(summary)[0] ?? summary);
  const defined = units
    .filter(({ form, name }) => form !== "statements" && !/(^|\.)_|^\./.test(name))
    .map(({ name, form }) => (form === "class" ? name : `${name}()`));
  const stages = units.flatMap(({ form, stage }) =>
    form === "statements" && stage && stage !== "library" ? [stage] : [],
  );
  if (defined.length * 2 < units.length && stages.length > 0) return [...new Set(stages)].join(", ");
  return defined.length > 0 ? `Defines ${atMost([...new Set(defined)].map(codeSpan), MOST.names).join(", ")}` : "";
}

function briefly(names: (string | null)[]): string {
  const short = names.flatMap((name) =>
    name === null ? [] : [codeSpan(shorten(name.endsWith("*") ? name : posix.basename(name), MOST.nameLength))],
  );
  return atMost([...new Set(short)], MOST.names).join(", ");
}

export function renderGuideIndex({ folder, pages, feeds, skipped, omitted }: Guide): string {
  const here = indexPathIn(folder);
  const pageLink = (path: string, label = path): string => fileLink(label, pagePathIn(folder, path), here);
  const folders = [...groupBy(pages, ({ path }) => posix.dirname(path))].sort(([a], [b]) => (a < b ? -1 : 1));
  // A heading for every second file would hide the files.
  const isGrouped = folders.length > 1 && pages.length > 5 * folders.length;
  const listing = (own: GuidePage[]): string =>
    table(
      ["File", "About", "Reads", "Writes"],
      own.map((page) => [
        pageLink(page.path, isGrouped ? posix.basename(page.path) : page.path),
        aboutOf(page, pages),
        briefly(page.reads),
        briefly(page.writes),
      ]),
    );
  const lacking = skipped.map(({ path, reason, kept }) =>
    kept ? `${pageLink(path)} keeps an older page: ${prose(reason)}` : `${codeSpan(path)}: ${prose(reason)}`,
  );
  const notes = [
    ...atMost(lacking, MOST.skipped),
    ...(omitted > 0 ? [`${count(omitted, "file")} past the guide's limit`] : []),
  ];
  return paragraphs(
    "# Code guide",
    "A page for each R and Python file: what it reads and writes, its stages, and what each part does. `codegloss docs` writes these pages from the code, and stops updating one that you edit.",
    "## What feeds what",
    renderFeeds(feeds),
    "## Files",
    pages.length === 0 && "There are none.",
    ...(isGrouped
      ? folders.flatMap(([name, own]) => [`### ${name === "." ? "Top folder" : codeSpan(`${name}/`)}`, listing(own)])
      : [listing(pages)]),
    notes.length > 0 && `## Not covered\n\n${notes.map((note) => `- ${note}`).join("\n")}`,
  );
}
