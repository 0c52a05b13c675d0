import { confined, joinPatches } from "../git/patch.js";
import type { OfferedTests, Report } from "../review/report.js";
import { code, count, list } from "../text.js";
import { codeSpan, fenced, isVerbatim, prose } from "./escape.js";
import { folded, link, paragraphs } from "./markup.js";

/** Why tests are not on a branch. */
export type Obstacle = "fork" | "denied" | "taken" | "offered" | "failed";

/** How the tests that are in no suggestion reach the author. */
export type Route =
  { by: "branch"; name: string; commit: string; url: string } | { by: "patch"; obstacle?: Obstacle } | { by: "flags" };

export interface Delivery {
  /** The addresses of suggestions, by the test file's path. */
  suggested: ReadonlyMap<string, string | null>;
  route: Route;
}

const MOST_NAMES = 4;
const MOST_FILES = 20;
const CAVEAT = "They record what the code does today, not what is right.";
export const BY_FLAGS = "Add them with `codegloss review --write`, or save them with `--patch FILE`.";

const OBSTACLES: Record<Obstacle, string> = {
  fork: "A fork's commits are never put on a branch of this repository.",
  denied: "To get a commit instead, give the token the permission `contents: write`.",
  taken: "The branch for them holds someone else's work, so it was left alone.",
  offered: "The branch for them holds the tests that the summary offers, so it was left alone.",
  failed: "They could not be pushed to a branch. The log of the run says why.",
};

export function offeredBy({ route }: Delivery): string | undefined {
  return route.by === "branch" ? route.commit : undefined;
}

export function testCount(offers: OfferedTests[]): number {
  return offers.reduce((sum, { names }) => sum + names.length, 0);
}

export function offerOf(offers: OfferedTests[]): string {
  return `${count(testCount(offers), "test")} on offer.`;
}

export function testsIn({ path, framework, names }: OfferedTests): string {
  return `${code(path)} (${framework}): ${list(names.map(code), MOST_NAMES)}`;
}

export function caveatOf(offers: OfferedTests[]): string {
  return testCount(offers) === 1 ? CAVEAT.replace("They record", "It records") : CAVEAT;
}

export function unofferedOf({ tests }: Report): string[] {
  const paths = tests.filter((offer) => confined([offer]).length === 0).map(({ path }) => code(path));
  const reason = "only a patch to one regular file at a plain path, outside `.git` and `.github`, is taken";
  return paths.length > 0 ? [`Tests for ${list(paths, MOST_NAMES)}: ${reason}`] : [];
}

/** The summary's part on tests. A patch longer than `room` gives way to the command that writes it. */
export function renderOffer(report: Report, { suggested, route }: Delivery, room: number): string {
  const offers = confined(report.tests);
  if (offers.length === 0) return "";
  const files = offers.slice(0, MOST_FILES).map((offer) => {
    const suggestion = suggested.has(offer.path) ? `, in ${link("a suggestion", suggested.get(offer.path))}` : "";
    return `- ${prose(testsIn(offer))}${suggestion}`;
  });
  const rest = offers.filter(({ path }) => !suggested.has(path));
  return paragraphs(
    `**${offerOf(offers)}** ${caveatOf(offers)}`,
    [...files, ...(offers.length > MOST_FILES ? [`- … and ${offers.length - MOST_FILES} more files`] : [])].join("\n"),
    rest.length > 0 && howToTake(report, rest, route, room),
  );
}

function howToTake(report: Report, offers: OfferedTests[], route: Route, room: number): string {
  if (route.by === "flags") return BY_FLAGS;
  const files = list(
    offers.map(({ path }) => codeSpan(path)),
    MOST_NAMES,
  );
  if (route.by === "branch") {
    return paragraphs(
      `One commit on ${link(codeSpan(route.name), route.url)} adds the tests in ${files}. To take it, on your branch:`,
      fenced(`git fetch origin ${route.name} && git cherry-pick ${route.commit}`, "sh"),
    );
  }
  const patch = joinPatches(offers);
  const command = `codegloss review --base ${report.base} --head ${report.head} --patch tests.patch`;
  return paragraphs(
    route.obstacle && OBSTACLES[route.obstacle],
    patch.length <= room && isVerbatim(patch)
      ? folded("The patch, for <code>git apply</code>", fenced(patch, "diff"))
      : `The patch for ${files} cannot be shown here. To get it, run ${codeSpan(command)}.`,
  );
}

/** A suggestion replaces the line that it is on, so that line is repeated. Null if a comment cannot carry it. */
export function renderSuggestion(offer: OfferedTests, info = "suggestion"): string | null {
  const lines = offer.insertion && `${offer.insertion.lineText}\n${offer.insertion.text}`;
  if (!lines || !isVerbatim(lines)) return null;
  return paragraphs(`**${offerOf([offer])}** ${caveatOf([offer])}`, fenced(lines, info));
}
