import type { Change, Outcome } from "../review/report.js";
import type { Comment, Forge, Thread } from "./forge.js";
import { type Ignored, ignoredIn } from "./ignored.js";
import {
  changeKey,
  outcomeOf,
  readSuggestionMarker,
  readSummaryMarker,
  readThreadMarker,
  type SuggestionMarker,
  type SummaryMarker,
  type ThreadMarker,
} from "./marker.js";

export type PostedThread = Thread & { marker: ThreadMarker };
export type PostedSuggestion = Thread & { marker: SuggestionMarker };
export type PostedSummary = Comment & { marker: SummaryMarker };

/** What is ours on a request: written by our account, and marked on its first line. */
export interface Posted {
  threads: PostedThread[];
  suggestions: PostedSuggestion[];
  /** More than one only where two runs raced. */
  summaries: PostedSummary[];
  ignored: Ignored;
}

function marked<C extends Comment, M>(comments: C[], read: (body: string) => M | null): (C & { marker: M })[] {
  return comments.flatMap((comment) => {
    const marker = read(comment.body);
    return marker ? [{ ...comment, marker }] : [];
  });
}

export async function readInline(forge: Forge): Promise<Pick<Posted, "threads" | "suggestions">> {
  const all = await forge.threads();
  return { threads: marked(all, readThreadMarker), suggestions: marked(all, readSuggestionMarker) };
}

export async function readPosted(forge: Forge): Promise<Posted> {
  const inline = await readInline(forge);
  const comments = await forge.comments();
  return { ...inline, summaries: marked(comments, readSummaryMarker), ignored: ignoredIn(comments) };
}

export function threadOutcomes(threads: PostedThread[]): Map<string, Outcome> {
  return new Map(
    threads.flatMap(({ marker: { id, base, head, outcome } }) =>
      outcome ? [[changeKey({ id, baseHash: base, headHash: head }), outcome] as const] : [],
    ),
  );
}

/** Finds what the model already said of a change, so that it is not asked again. */
export function settledBy({ threads, summaries }: Posted): (change: Change) => Outcome | undefined {
  const outcomes = new Map([
    ...summaries.flatMap((summary) => Object.entries(summary.marker.outcomes)),
    ...threadOutcomes(threads),
  ]);
  return (change) => {
    const outcome = outcomes.get(changeKey(change));
    return (outcome && outcomeOf(outcome)) ?? undefined;
  };
}
