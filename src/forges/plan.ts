import { type Prose, proseOf } from "../explain/outcome.js";
import { renderComment } from "../render/comment.js";
import type { Links } from "../render/markup.js";
import { type ChangeGroup, changeGroupsOf, type Report } from "../review/report.js";
import { outlastsSameResults } from "../review/results.js";
import { anchorOf } from "./anchor.js";
import type { Draft, FileDiff, Thread } from "./forge.js";
import { NO_RESULTS, type ThreadMarker, threadMarkerOf, writeMarker } from "./marker.js";
import type { PostedSuggestion, PostedThread } from "./posted.js";

/** The writes that bring a request's inline comments in line with a report. */
export interface Plan {
  open: (Draft & { topic: string })[];
  edit: { thread: PostedThread | PostedSuggestion; body: string }[];
  remove: (PostedThread | PostedSuggestion)[];
  /** How many comments will then count towards the cap. */
  size: number;
}

export interface PlanSettings {
  links: Links;
  maxComments: number;
  maxBodyLength: number;
  diff: FileDiff[];
  refused: string[];
  /** The complete report will have a run of the analysis. */
  runsAnalysis?: boolean;
}

interface Candidate {
  group: ChangeGroup;
  marker: ThreadMarker;
  prose: Prose;
  isComplete: boolean;
  /** A posted comment on exactly this code. */
  current: PostedThread | undefined;
}

/** Someone has dealt with the thread, so its words stay as they read them. */
export function isHeld(thread: Thread): boolean {
  return thread.resolved || thread.answered;
}

/**
 * Posted examples are out of date only by the word of a report that looked for some. Results depend on other code and on
 * data too, so they stay only while each complete report has them.
 */
function isBehind({ marker: posted }: PostedThread, { group, marker, prose, isComplete }: Candidate): boolean {
  const looked = [group.lead, ...group.others].some(({ trial }) => trial);
  return (
    marker.layers.some((layer) => !posted.layers.includes(layer)) ||
    posted.facts !== marker.facts ||
    // What was posted under another `prose` goes, even if no model is there to write something else.
    (posted.outcome !== null && proseOf(posted.outcome) !== prose) ||
    (looked && posted.examples !== marker.examples) ||
    (isComplete && (posted.results ?? NO_RESULTS) !== (marker.results ?? NO_RESULTS))
  );
}

/** Topics below the cap are candidates too, so that a comment outlives a shift in the ranking. */
function candidatesOf(report: Report, threads: PostedThread[]): Candidate[] {
  return [...changeGroupsOf(report, "inline"), ...changeGroupsOf(report, "summary")].map((group) => {
    const marker = threadMarkerOf(group, !!report.results?.ran.length);
    const { partOf } = group.lead;
    // Someone dealt with a comment on the whole plan or server, and so with one on each of its parts.
    const isOnWhole = (thread: PostedThread): boolean =>
      thread.marker.id === partOf?.id && thread.marker.head === partOf.headHash && isHeld(thread);
    const equal = threads.filter((thread) => thread.marker.topic === marker.topic || isOnWhole(thread));
    return { group, marker, prose: report.prose, isComplete: report.complete, current: equal.find(isHeld) ?? equal[0] };
  });
}

export function planThreads(report: Report, threads: PostedThread[], settings: PlanSettings): Plan {
  const candidates = candidatesOf(report, threads);
  const plan: Plan = { open: [], edit: [], remove: [], size: 0 };
  const kept = new Set(candidates.flatMap(({ current }) => (current && isHeld(current) ? [current] : [])));
  // A refused comment keeps the place that it had when it was tried, or a second run would fill that.
  let refused = 0;
  const size = (): number => kept.size + plan.open.length + refused;
  const hasRoom = (): boolean => size() < settings.maxComments;
  const awaitsRun = !report.complete && !!settings.runsAnalysis;
  const bodyOf = ({ group, marker }: Candidate): string | null => {
    const body = `${writeMarker("thread", marker)}\n${renderComment(group, settings.links)}`;
    return body.length <= settings.maxBodyLength ? body : null;
  };

  for (const candidate of candidates) {
    const { current } = candidate;
    if (!current || isHeld(current) || !hasRoom()) continue;
    kept.add(current);
    // An edit now would take away examples or results that the complete report is likely to bring back.
    const waits = !report.complete && (current.marker.layers.includes("examples") || !!current.marker.results);
    const body = !waits && isBehind(current, candidate) && bodyOf(candidate);
    if (body) plan.edit.push({ thread: current, body });
  }

  for (const candidate of candidates) {
    const { group, current, marker } = candidate;
    const body = !current && group.lead.placement === "inline" && hasRoom() && bodyOf(candidate);
    if (!body) continue;
    const earlier = threads.find(
      (thread) =>
        [marker.id, group.lead.partOf?.id].includes(thread.marker.id) &&
        !thread.outdated &&
        !isHeld(thread) &&
        !kept.has(thread),
    );
    const anchor = anchorOf(group.lead, settings.diff);
    if (earlier) {
      kept.add(earlier);
      plan.edit.push({ thread: earlier, body });
    } else if (settings.refused.includes(marker.topic)) refused++;
    // If the results turn out the same, most changes need no comment, and one that was sent by mail cannot be taken back.
    else if (anchor && (!awaitsRun || outlastsSameResults(group.lead)))
      plan.open.push({ anchor, body, topic: marker.topic });
  }

  const stillChanged = new Set(
    report.changes.filter(({ status }) => status !== "cosmetic").flatMap(({ id, partOf }) => [id, partOf?.id]),
  );
  // Only a run tells whether an edit that looks like housekeeping still changes a result.
  const mayStay = ({ resolved, outdated, marker }: PostedThread): boolean =>
    resolved || (!report.complete && !outdated && marker.layers.includes("results"));
  plan.remove = threads.filter(
    (thread) => !kept.has(thread) && !thread.answered && !(mayStay(thread) && stillChanged.has(thread.marker.id)),
  );
  plan.size = size();
  return plan;
}

/** The URLs, by lead id, of the comments that say all there is to say of their group. The summary tells the rest. */
export function commentedIn(report: Report, threads: PostedThread[]): Map<string, string | null> {
  return new Map(
    candidatesOf(report, threads).flatMap((candidate) => {
      const { marker, current } = candidate;
      return current && !isBehind(current, candidate) ? [[marker.id, current.url] as const] : [];
    }),
  );
}
