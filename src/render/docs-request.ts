import type { DocFinding } from "../docstrings/report.js";
import { code, count, list, shorten } from "../text.js";
import { prose } from "./escape.js";
import { bullets, folded, paragraphs } from "./markup.js";

export const TITLE = "Bring the documentation up to date";

export const WITHDRAWN = "codegloss closed this request, since the default branch no longer needs any of it.";

export const PAUSED =
  "**Someone has changed this branch, so codegloss has stopped updating it.** " +
  "It starts again once the request is merged or the branch is deleted.";

const UPKEEP =
  "codegloss rewrites this text and the branch as the default branch moves, and closes the request when nothing is " +
  "left to fix. Push to the branch, and it leaves the branch to you. Close the request, and it opens no other until " +
  "a push calls for a new fix.";

const MOST_WARNINGS = 10;
const LONGEST_LINE = 500;

/** What a documentation request holds. */
export interface DocsOffer {
  findings: DocFinding[];
  /** The paths of what was made anew in `man/`, and in the code guide. */
  manPages: string[];
  guidePages: string[];
  /** Those that wrote any of its words. */
  models: string[];
  isChecked: boolean;
  warnings: string[];
}

/** It names no line and no commit, so that a push which changes no finding changes no word of it. */
export function renderDocsRequest(offer: DocsOffer, maxLength: number): string {
  for (let most = 200; ; most = Math.floor(most / 2)) {
    const text = withAtMost(most, offer);
    if (text.length <= maxLength || most === 0) return text;
  }
}

function withAtMost(most: number, offer: DocsOffer): string {
  const { findings, manPages, guidePages, warnings } = offer;
  const mended = findings.filter((finding) => finding.mended);
  const left = findings.filter((finding) => !finding.mended);
  const listing = (lines: string[], limit: number = most): string =>
    bullets([
      ...lines.slice(0, limit).map((line) => shorten(line, LONGEST_LINE)),
      ...(lines.length > limit ? [`… and ${lines.length - limit} more`] : []),
    ]);
  const section = (title: string, lines: string[]): string | false =>
    lines.length > 0 && paragraphs(`### ${title}`, listing(lines));
  const pages = (where: string, paths: string[]): string | false =>
    paths.length > 0 && folded(`${count(paths.length, "page")} ${where}`, listing(paths.map(code)));
  const ofKind = (kind: DocFinding["kind"]): string[] => mended.filter((one) => one.kind === kind).map(lineOf);
  const staleFirst = [...left].sort((a, b) => Number(a.kind === "missing") - Number(b.kind === "missing"));

  return paragraphs(
    "This changes documentation and no code.",
    prose(creditOf(offer)),
    section("Fixed", ofKind("stale")),
    section("Written", ofKind("missing")),
    pages("from roxygen2", manPages),
    pages("of the code guide", guidePages),
    (left.length > 0 || warnings.length > 0) && "### Left to do",
    listing(warnings, Math.min(most, MOST_WARNINGS)),
    left.length > 0 && folded(`${count(left.length, "finding")} not fixed`, listing(staleFirst.map(lineOf))),
    "---",
    UPKEEP,
  );
}

function creditOf({ models, isChecked }: DocsOffer): string {
  if (models.length === 0) return "No language model wrote any of it.";
  const author = `A language model, ${list(models.map(code))}, wrote the new words`;
  return isChecked
    ? `${author}, and only those that the code or its documentation backs were kept.`
    : `${author}. They are its own, and unchecked, so read them before you merge.`;
}

function lineOf({ path, name, text, obstacle }: DocFinding): string {
  return `${code(name)} in ${code(path)}: ${text}${obstacle ? ` (${obstacle.replace(/\.$/, "")})` : ""}`;
}
