import { type Links, renderComment } from "../render/markdown.js";
import { type Report, type Topic, topicsOf } from "../review/report.js";
import { anchorOf } from "./anchor.js";
import type { Draft, FileDiff } from "./forge.js";
import { type ThreadMarker, threadMarkerOf, writeMarker } from "./marker.js";
import type { PostedThread } from "./posted.js";

/** The writes that bring a request's inline comments in line with a report. */
export interface Plan {
  open: (Draft & { topic: string })[];
  edit: { thread: PostedThread; body: string }[];
  remove: PostedThread[];
}

export interface PlanSettings {
  links: Links;
  maxComments: number;
  maxBodyLength: number;
  diff: FileDiff[];
  refused: string[];
}

interface Candidate {
  topic: Topic;
  marker: ThreadMarker;
  /** A posted comment on exactly this code. */
  current: PostedThread | undefined;
}

/** Someone has dealt with the thread, so its words stay as they read them. */
function isHeld(thread: PostedThread): boolean {
  return thread.resolved || thread.answered;
}

function lacksLayer(thread: PostedThread, wanted: ThreadMarker): boolean {
  return wanted.layers.some((layer) => !thread.marker.layers.includes(layer));
}

/** Topics below the cap are candidates too, so that a comment outlives a shift in the ranking. */
function candidatesOf(report: Report, threads: PostedThread[]): Candidate[] {
  return [...topicsOf(report, "inline"), ...topicsOf(report, "summary")].map((topic) => {
    const marker = threadMarkerOf(topic);
    const equal = threads.filter((thread) => thread.marker.topic === marker.topic);
    return { topic, marker, current: equal.find(isHeld) ?? equal[0] };
  });
}

export function planThreads(report: Report, threads: PostedThread[], settings: PlanSettings): Plan {
  const candidates = candidatesOf(report, threads);
  const plan: Plan = { open: [], edit: [], remove: [] };
  const kept = new Set(candidates.flatMap(({ current }) => (current && isHeld(current) ? [current] : [])));
  const hasRoom = (): boolean => kept.size + plan.open.length < settings.maxComments;
  const bodyOf = ({ topic, marker }: Candidate): string | null => {
    const body = `${writeMarker("thread", marker)}\n${renderComment(topic, settings.links)}`;
    return body.length <= settings.maxBodyLength ? body : null;
  };

  for (const candidate of candidates) {
    const { current, marker } = candidate;
    if (!current || isHeld(current) || !hasRoom()) continue;
    kept.add(current);
    const body = (lacksLayer(current, marker) || current.marker.facts !== marker.facts) && bodyOf(candidate);
    if (body) plan.edit.push({ thread: current, body });
  }

  for (const candidate of candidates) {
    const { topic, current, marker } = candidate;
    const body = !current && topic.lead.placement === "inline" && hasRoom() && bodyOf(candidate);
    if (!body) continue;
    const earlier = threads.find(
      (thread) => thread.marker.id === marker.id && !thread.outdated && !isHeld(thread) && !kept.has(thread),
    );
    const anchor = anchorOf(topic.lead, settings.diff);
    if (earlier) {
      kept.add(earlier);
      plan.edit.push({ thread: earlier, body });
    } else if (anchor && !settings.refused.includes(marker.topic)) {
      plan.open.push({ anchor, body, topic: marker.topic });
    }
  }

  const stillChanged = new Set(report.changes.filter(({ status }) => status !== "cosmetic").map(({ id }) => id));
  plan.remove = threads.filter(
    (thread) => !kept.has(thread) && !thread.answered && !(thread.resolved && stillChanged.has(thread.marker.id)),
  );
  return plan;
}

/** The URLs, by lead id, of the comments that say all there is to say of their topic. The summary tells the rest. */
export function commentedIn(report: Report, threads: PostedThread[]): Map<string, string | null> {
  return new Map(
    candidatesOf(report, threads).flatMap(({ marker, current }) =>
      current && !lacksLayer(current, marker) && current.marker.facts === marker.facts
        ? [[marker.id, current.url] as const]
        : [],
    ),
  );
}
