import type { DocEdit, DocFinding, StaleDocs, Words } from "../docstrings/report.js";
import { confined, type FilePatch, joinPatches } from "../git/patch.js";
import type { OfferedTests, Report } from "../review/report.js";
import { list } from "../text.js";
import { codeSpan, fenced, isVerbatim, prose } from "./escape.js";
import { findingLine, withSharedObstacles } from "./findings.js";
import { folded, type Links, link, paragraphs, shortList } from "./markup.js";
import { caveatOf, offerOf, testsIn } from "./offered-tests.js";

/** Why there is no suggested commit. */
export type Obstacle = "fork" | "denied" | "taken" | "offered" | "failed";

/** How what is in no suggestion reaches the author. */
export type Route =
  { by: "branch"; name: string; commit: string; url: string } | { by: "patch"; obstacle?: Obstacle } | { by: "flags" };

export interface Delivery {
  /** The addresses of suggestions, by a test file's path or an edit's id. */
  suggested: ReadonlyMap<string, string | null>;
  route: Route;
}

const MOST_NAMES = 4;
const BY_MODEL = "A model wrote any new sentence, so read it.";
export function staleHeading(findings: DocFinding[]): string {
  return `Documentation that this change ${findings.some(({ kind }) => kind === "question") ? "may make" : "makes"} false`;
}
export const TESTS_BY_FLAGS = "Add them with `codegloss review --write`, or save them with `--patch FILE`.";

const OBSTACLES: Record<Obstacle, string> = {
  fork: "A fork's commits are never put on a branch of this repository.",
  denied: "To get a commit instead, let the token push: `contents: write` on GitHub, or the Developer role on GitLab.",
  taken: "The branch for them holds someone else's work, so it was left alone.",
  offered: "The branch for them holds what the summary offers, so it was left alone.",
  failed: "They could not be pushed to a branch. The log of the run says why.",
};

export function offeredBy({ route }: Delivery): string | undefined {
  return route.by === "branch" ? route.commit : undefined;
}

/** A file's mends stay together, so one that is in no suggestion brings the others along. */
function mendsLeftBy(suggested: Delivery["suggested"], docs: StaleDocs | null): FilePatch[] {
  return confined(docs?.files ?? []).filter(({ edits }) => edits.some(({ id }) => !suggested.has(id)));
}

export function patchesLeftBy(suggested: Delivery["suggested"], { docs, tests }: Report): FilePatch[] {
  return [...mendsLeftBy(suggested, docs), ...confined(tests).filter(({ path }) => !suggested.has(path))];
}

export function mendsByFlags({ base, docs }: Report): string | undefined {
  return docs?.findings.some(({ mended }) => mended) ? `Fix it with \`${mendCommand(base)}\`.` : undefined;
}

function mendCommand(base: string): string {
  return `codegloss docs --write --no-missing --base ${base.slice(0, 12)}`;
}

function hasWords(words: Words): boolean {
  return Object.values(words).some(Boolean);
}

export function testsLead(offers: OfferedTests[]): string {
  return `**${offerOf(offers)}** ${caveatOf(offers)}`;
}

export function mendLead({ reasons }: DocEdit, words: Words): string {
  const isWorded = hasWords(words) && reasons.some((reason) => /^(Does not|Says that it returns nothing)/.test(reason));
  return [
    `**Stale documentation.**`,
    ...reasons.map((reason) => prose(`${reason}.`)),
    ...(isWorded ? [BY_MODEL] : []),
  ].join(" ");
}

export function renderSuggestion(lead: string, lines: string[], info: string): string {
  // An empty block deletes its lines, where one with an empty line would leave that.
  return paragraphs(lead, lines.length > 0 ? fenced(`${lines.join("\n")}\n`, info) : `\`\`\`${info}\n\`\`\``);
}

function docsPart({ docs }: Report, { suggested }: Delivery, links: Links | undefined): string {
  if (!docs || docs.findings.length === 0) return "";
  const { findings, notes } = withSharedObstacles(docs.findings);
  const lines = findings.map((finding) => {
    const edits = docs.files.find(({ path }) => path === finding.path)?.edits ?? [];
    const edit = edits.find(({ id, reasons }) => suggested.has(id) && reasons.includes(finding.text));
    return findingLine(finding, links) + (edit ? ` (${link("suggestion", suggested.get(edit.id))})` : "");
  });
  return paragraphs(`**${staleHeading(findings)}**`, shortList(lines), ...notes.map(prose));
}

function testsPart({ tests }: Report, { suggested }: Delivery): string {
  const offers = confined(tests);
  const files = offers.map((offer) => {
    const suggestion = suggested.has(offer.path) ? `, in ${link("a suggestion", suggested.get(offer.path))}` : "";
    return prose(testsIn(offer)) + suggestion;
  });
  return offers.length > 0 ? paragraphs(testsLead(offers), shortList(files)) : "";
}

/** The summary's part on mends and tests. A patch longer than `room` gives way to the command that writes it. */
export function renderOffer(report: Report, delivery: Delivery, room: number, links?: Links): string {
  const [docs, tests] = [docsPart(report, delivery, links), testsPart(report, delivery)];
  if (delivery.route.by === "flags") return paragraphs(docs, mendsByFlags(report), tests, tests && TESTS_BY_FLAGS);
  return paragraphs(docs, tests, howToTake(report, delivery, room));
}

function howToTake(report: Report, { suggested, route }: Delivery, room: number): string {
  const patches = patchesLeftBy(suggested, report);
  if (patches.length === 0 || route.by === "flags") return "";
  const mends = mendsLeftBy(suggested, report.docs);
  const tests = patches.slice(mends.length);
  const named = (files: FilePatch[]): string =>
    list(
      files.map(({ path }) => codeSpan(path)),
      MOST_NAMES,
    );
  const credit = mends.length > 0 && hasWords(report.docs?.words ?? {}) && BY_MODEL;
  if (route.by === "branch") {
    const deeds = [
      mends.length > 0 && `fixes ${named(mends)}`,
      tests.length > 0 && `adds the tests in ${named(tests)}`,
    ];
    return paragraphs(
      `One commit on ${link(codeSpan(route.name), route.url)} ${deeds.filter(Boolean).join(", and ")}. To take it, on your branch:`,
      fenced(`git fetch origin ${route.name} && git cherry-pick ${route.commit}`, "sh"),
      credit,
    );
  }
  const patch = joinPatches(patches);
  const commands = [
    ...(mends.length > 0 ? [mendCommand(report.base)] : []),
    ...(tests.length > 0 ? [`codegloss review --base ${report.base} --head ${report.head} --patch tests.patch`] : []),
  ];
  return paragraphs(
    route.obstacle && OBSTACLES[route.obstacle],
    patch.length <= room && isVerbatim(patch)
      ? folded("The patch, for <code>git apply</code>", paragraphs(fenced(patch, "diff"), credit))
      : `The patch for ${named(patches)} cannot be shown here. To get it, run ${list(commands.map(codeSpan))}.`,
  );
}
