import { messageOf } from "../errors.js";
import { commitPatches } from "../git/own-commit.js";
import type { Links } from "../render/markup.js";
import { type Delivery, patchesLeftBy } from "../render/offers.js";
import type { ResultItem } from "../results/result.js";
import { isTold } from "../review/placement.js";
import { hasNews, type Report } from "../review/report.js";
import { count } from "../text.js";
import { diffFor } from "./diff.js";
import type { Comment, Forge, Note, Request, Write } from "./forge.js";
import { type Kept, picturesIn } from "./pictures.js";
import { commentedIn, type Plan, planThreads } from "./plan.js";
import { type Posted, readInline, readPosted } from "./posted.js";
import { ensureSideBranch, type SideBranch } from "./side-branch.js";
import { planSuggestions, suggestedIn, suggestionsIn } from "./suggestions.js";
import { summaryBody } from "./summary.js";

export interface ReconcileSettings {
  links: Links;
  /** The branch that the report was made against. */
  targetBranch: string;
  maxComments: number;
  /** Without it, no branch is read or written, and only the forge's diff is used. */
  sideBranch?: SideBranch;
  /** By default it does. */
  runsExamples?: boolean;
  /** The complete report will have a run of the analysis. */
  runsAnalysis?: boolean;
  /** The results whose pictures may be uploaded. By default, none. */
  picturesOf?: ResultItem["source"][];
  /** Notes the writes and makes none. */
  dryRun: boolean;
  note: Note;
}

export interface Published {
  /** Topics that have an inline comment. */
  comments: number;
  summaryUrl: string | null;
}

/** The request was pushed to, retargeted or closed, so the report no longer describes it. */
export class Superseded extends Error {}

/** Makes the request's comments say what the report says, with as few writes as it can. Safe to run again. */
export async function reconcile(forge: Forge, report: Report, settings: ReconcileSettings): Promise<Published> {
  const posted = await readPosted(forge);
  const [summary, ...twins] = posted.summaries;
  const seenBefore = summary?.marker.head === report.head && summary.marker.base === report.base;
  // An earlier run has said at least this much, and to say "explanations will follow" again would be a write.
  if (seenBefore && !summary.marker.partial && !report.complete) return publishedIn(report, posted);

  const refused = seenBefore ? [...summary.marker.refused] : [];
  const diff = await diffFor(forge, report, settings.sideBranch?.repo, settings.note);
  const layout = { ...settings, maxBodyLength: forge.maxBodyLength, refused, diff };
  const comments = planThreads(report, posted.threads, layout);
  const room = { ...layout, maxComments: settings.maxComments - comments.size, suggestionFence: forge.suggestionFence };
  const settled = posted.suggestions.filter(({ marker }) =>
    marker.of === "docs" ? report.complete : settlesTests(report),
  );
  const suggestions = planSuggestions(suggestionsIn(report), settled, room);
  const inline = threadWrites(forge, report.head, [comments, suggestions], (topic) => refused.push(topic));
  await perform(forge, report, inline, settings);
  if (inline.length > 0) Object.assign(posted, await readInline(forge));

  const published = publishedIn(report, posted);
  const delivery = await deliver(forge, report, posted, suggestions, settings);
  const bodyWith = (pictures?: Kept): string =>
    summaryBody(report, posted.threads, { ...layout, delivery, posted: summary?.marker, pictures });
  const writes = twins.map(
    ({ id }): Write => ({ what: "delete a second summary", run: () => forge.deleteComment(id) }),
  );
  let standing: Comment | undefined = summary;
  if (!summary && hasNews(report)) {
    const body = bodyWith();
    const run = async (): Promise<void> => {
      standing = { ...(await forge.addComment(body)), body };
      published.summaryUrl = standing.url;
    };
    writes.push({ what: "post the summary", run });
  }
  await perform(forge, report, writes, settings);

  // Gitea attaches a picture to a comment, so the summary comes first.
  const body = bodyWith(await keepPictures(forge, report, standing?.id, summary?.marker.pictures ?? {}, settings));
  if (standing && (!isSameText(standing.body, body) || (settings.dryRun && inline.length > 0))) {
    const { id } = standing;
    await perform(forge, report, [{ what: "edit the summary", run: () => forge.editComment(id, body) }], settings);
  }
  return published;
}

/** Whatever goes wrong here costs only the pictures, and the next run tries again. */
async function keepPictures(
  forge: Forge,
  report: Report,
  comment: string | undefined,
  earlier: Kept,
  settings: ReconcileSettings,
): Promise<Kept> {
  if (!report.complete) return earlier;
  const pictures = picturesIn(report, settings.picturesOf ?? []);
  if (settings.dryRun) {
    const fresh = pictures.filter(({ name }) => !earlier[name]);
    if (fresh.length > 0) settings.note(`Would upload ${count(fresh.length, "picture")}.`);
    return earlier;
  }
  const kept: Kept = {};
  let left: [string, string][] = [];
  if (!comment || pictures.length + Object.keys(earlier).length === 0) return kept;
  const { fromFork } = await currentRequest(forge, report, settings);
  try {
    await forge.keepPictures(pictures, {
      comment,
      earlier,
      mirror: settings.sideBranch && !fromFork ? settings.sideBranch : undefined,
      perform: (write) => perform(forge, report, [write], settings),
      onKept: (name, url) => Object.assign(kept, { [name]: url }),
    });
  } catch (error) {
    if (error instanceof Superseded) throw error;
    settings.note(`The summary's pictures are not up to date: ${messageOf(error)}`);
    // The marker keeps the old ones, so that the next run takes them away.
    left = Object.entries(earlier).filter(([old]) => !pictures.some(({ name }) => name === old));
  }
  // In one order, whichever were uploaded just now.
  return Object.fromEntries([...pictures.flatMap(({ name }) => (kept[name] ? [[name, kept[name]]] : [])), ...left]);
}

/** Offers a report's tests beside those that are on offer already, and takes none of those away. */
export async function addTests(forge: Forge, report: Report, settings: ReconcileSettings): Promise<Delivery> {
  const posted = await readPosted(forge);
  const offers = suggestionsIn(report);
  const { maxBodyLength, suggestionFence } = forge;
  const maxComments = settings.maxComments - posted.threads.length;
  const diff = await diffFor(forge, report, settings.sideBranch?.repo, settings.note);
  const room = { ...settings, maxComments, maxBodyLength, suggestionFence, refused: [], diff };
  const plan = { ...planSuggestions(offers, posted.suggestions, room), edit: [], remove: [] };
  const writes = threadWrites(forge, report.head, [plan], () => {});
  await perform(forge, report, writes, settings);
  if (plan.open.length > 0) Object.assign(posted, await readInline(forge));

  const suggested = suggestedIn(offers, posted.suggestions);
  const rest = patchesLeftBy(suggested, report);
  if (rest.length === 0 || !settings.sideBranch) return { suggested, route: { by: "patch" } };
  const standing = posted.summaries.find(({ marker }) => marker.head === report.head)?.marker.offered;
  if (standing && standing !== (await commitPatches(settings.sideBranch.repo, report.head, rest))) {
    return { suggested, route: { by: "patch", obstacle: "offered" } };
  }
  return deliver(forge, report, posted, plan, settings);
}

/** A report with no tests retires the earlier ones only if it looked for examples, or has no code to run. */
function settlesTests({ complete, changes, tests }: Report): boolean {
  const runnable = changes.some((change) => isTold(change) && change.status !== "removed");
  return complete && (tests.length > 0 || !runnable || changes.some(({ trial }) => trial));
}

/** Finds a way for what ended up in no suggestion. */
async function deliver(
  forge: Forge,
  report: Report,
  posted: Posted,
  plan: Plan,
  settings: ReconcileSettings,
): Promise<Delivery> {
  const offers = suggestionsIn(report);
  const suggested = suggestedIn(offers, posted.suggestions);
  if (settings.dryRun) {
    for (const { marker } of offers)
      if (plan.open.some(({ topic }) => topic === marker.digest)) suggested.set(marker.id, null);
    for (const { thread } of plan.edit) suggested.set(thread.marker.id, thread.url);
  }
  const rest = patchesLeftBy(suggested, report);
  // With no examples, the branch is looked at only to offer a mend, or to take back one that the summary offered.
  const hasOffered = posted.summaries.some(({ marker }) => marker.offered);
  const settles = settings.runsExamples === false ? report.complete && hasOffered : settlesTests(report);
  if (!settings.sideBranch || !(settles || rest.length > 0)) return { suggested, route: { by: "patch" } };
  const route = await ensureSideBranch(settings.sideBranch, rest, {
    request: await currentRequest(forge, report, settings),
    perform: (writes) => perform(forge, report, writes, settings),
    note: settings.note,
  });
  return { suggested, route };
}

function threadWrites(forge: Forge, head: string, plans: Plan[], onRefused: (topic: string) => void): Write[] {
  const drafts = plans.flatMap((plan) => plan.open);
  const open = async (): Promise<void> => {
    const refused = await forge.openThreads(head, drafts);
    for (const draft of drafts) if (refused.includes(draft)) onRefused(draft.topic);
  };
  const places = drafts.map(({ anchor }) => `${anchor.path}:${anchor.line}`);
  return [
    ...(places.length > 0 ? [{ what: `comment on ${places.join(", ")}`, run: open }] : []),
    ...plans
      .flatMap((plan) => plan.edit)
      .map(({ thread, body }) => ({
        what: `edit the comment on ${thread.marker.id}`,
        run: () => forge.editThread(thread.id, body),
      })),
    ...plans
      .flatMap((plan) => plan.remove)
      .map((thread) => ({
        what: `delete the comment on ${thread.marker.id}`,
        run: () => forge.deleteThread(thread.id),
      })),
  ];
}

async function currentRequest(forge: Forge, report: Report, settings: ReconcileSettings): Promise<Request> {
  const request = await forge.request();
  if (!request.open || request.head !== report.head || request.targetBranch !== settings.targetBranch) {
    throw new Superseded();
  }
  return request;
}

async function perform(forge: Forge, report: Report, writes: Write[], settings: ReconcileSettings): Promise<void> {
  if (writes.length === 0) return;
  await currentRequest(forge, report, settings);
  for (const { what, run } of writes) {
    settings.note(`${settings.dryRun ? "Would" : "About to"} ${what}.`);
    if (!settings.dryRun) await run();
  }
}

function publishedIn(report: Report, { threads, summaries }: Posted): Published {
  return { comments: commentedIn(report, threads).size, summaryUrl: summaries[0]?.url ?? null };
}

/** Forges trim a body, and their editors change its line ends. */
function isSameText(posted: string, wanted: string): boolean {
  return posted.replaceAll("\r\n", "\n").trim() === wanted.trim();
}
