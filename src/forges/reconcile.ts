import type { Links } from "../render/markdown.js";
import type { Report } from "../review/report.js";
import type { Forge, Note } from "./forge.js";
import { commentedIn, type Plan, planThreads } from "./plan.js";
import { type Posted, readPosted, readThreads } from "./posted.js";
import { summaryBody } from "./summary.js";

export interface ReconcileSettings {
  links: Links;
  /** The branch that the report was made against. */
  targetBranch: string;
  maxComments: number;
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

interface Write {
  what: string;
  run(): Promise<unknown>;
}

/** Makes the request's comments say what the report says, with as few writes as it can. Safe to run again. */
export async function reconcile(forge: Forge, report: Report, settings: ReconcileSettings): Promise<Published> {
  const posted = await readPosted(forge);
  const [summary, ...twins] = posted.summaries;
  const seenBefore = summary?.marker.head === report.head && summary.marker.base === report.base;
  // An earlier run has said at least this much, and to say "explanations will follow" again would be a write.
  if (seenBefore && !report.complete) return publishedIn(report, posted);

  const refused = seenBefore ? [...summary.marker.refused] : [];
  const layout = { ...settings, maxBodyLength: forge.maxBodyLength, refused };
  const plan = planThreads(report, posted.threads, { ...layout, diff: await forge.diff() });
  const inline = threadWrites(forge, report.head, plan, (topic) => refused.push(topic));
  await perform(forge, report, inline, settings);
  if (inline.length > 0) posted.threads = await readThreads(forge);

  const published = publishedIn(report, posted);
  const body = summaryBody(report, posted.threads, layout);
  const writes = twins.map(
    ({ id }): Write => ({ what: "delete a second summary", run: () => forge.deleteComment(id) }),
  );
  if (summary && (!isSameText(summary.body, body) || (settings.dryRun && inline.length > 0))) {
    writes.push({ what: "edit the summary", run: () => forge.editComment(summary.id, body) });
  } else if (!summary && report.changes.length + report.skipped.length > 0) {
    const run = async (): Promise<void> => {
      published.summaryUrl = (await forge.addComment(body)).url;
    };
    writes.push({ what: "post the summary", run });
  }
  await perform(forge, report, writes, settings);
  return published;
}

function threadWrites(forge: Forge, head: string, plan: Plan, onRefused: (topic: string) => void): Write[] {
  const open = async (): Promise<void> => {
    const refused = await forge.openThreads(head, plan.open);
    for (const draft of plan.open) if (refused.includes(draft)) onRefused(draft.topic);
  };
  const places = plan.open.map(({ anchor }) => `${anchor.path}:${anchor.line}`);
  return [
    ...(places.length > 0 ? [{ what: `comment on ${places.join(", ")}`, run: open }] : []),
    ...plan.edit.map(({ thread, body }) => ({
      what: `edit the comment on ${thread.marker.id}`,
      run: () => forge.editThread(thread.id, body),
    })),
    ...plan.remove.map((thread) => ({
      what: `delete the comment on ${thread.marker.id}`,
      run: () => forge.deleteThread(thread.id),
    })),
  ];
}

async function perform(forge: Forge, report: Report, writes: Write[], settings: ReconcileSettings): Promise<void> {
  if (writes.length === 0) return;
  const request = await forge.request();
  if (!request.open || request.head !== report.head || request.targetBranch !== settings.targetBranch) {
    throw new Superseded();
  }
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
