import type { Replacement } from "../docstrings/report.js";
import { confined } from "../git/patch.js";
import { isVerbatim } from "../render/escape.js";
import { mendLead, renderSuggestion, testsLead } from "../render/offers.js";
import type { Report } from "../review/report.js";
import { digest } from "../text.js";
import { rangeAnchor } from "./anchor.js";
import type { Forge } from "./forge.js";
import { type SuggestionMarker, writeMarker } from "./marker.js";
import { isHeld, type Plan, type PlanSettings } from "./plan.js";
import type { PostedSuggestion } from "./posted.js";

type SuggestionSettings = PlanSettings & Pick<Forge, "suggestionFence">;

export interface Suggestion {
  marker: SuggestionMarker;
  path: string;
  /** Markdown that says what it is for. */
  lead: string;
  /** The first that the forge takes is used. */
  ways: Replacement[];
}

/** Mends come first, under the cap: a false sentence costs more than a missing test. */
export function suggestionsIn({ docs, tests }: Report): Suggestion[] {
  const mends = confined(docs?.files ?? []).flatMap(({ path, edits }) =>
    edits.map((edit): Suggestion => {
      const marker = { id: edit.id, of: "docs", digest: digest(edit.id) } as const;
      return { marker, path, lead: mendLead(edit, docs?.words ?? {}), ways: edit.ways };
    }),
  );
  const offers = confined(tests).map((offer): Suggestion => {
    const { path, insertion } = offer;
    const marker = {
      id: path,
      of: "tests",
      digest: digest(JSON.stringify([path, insertion?.lineText, insertion?.text])),
    } as const;
    // A suggestion replaces the line that it is on, so that line is repeated.
    const lines = insertion && [insertion.lineText, insertion.text.replace(/\n$/, "")];
    const ways = insertion && lines ? [{ startLine: insertion.line, endLine: insertion.line, lines }] : [];
    return { marker, path, lead: testsLead([offer]), ways };
  });
  return [...mends, ...offers];
}

function says(thread: PostedSuggestion, { marker }: Suggestion): boolean {
  return thread.marker.digest === marker.digest;
}

function isInPlace(thread: PostedSuggestion, { marker, ways }: Suggestion): boolean {
  return thread.marker.id === marker.id && !thread.outdated && ways.some(({ endLine }) => endLine === thread.line);
}

/** The writes that leave one comment for each suggestion that can have one, within `maxComments`. */
export function planSuggestions(all: Suggestion[], threads: PostedSuggestion[], settings: SuggestionSettings): Plan {
  const plan: Plan = { open: [], edit: [], remove: [], size: 0 };
  const kept = new Set<PostedSuggestion>();
  const { suggestionFence = () => "suggestion" } = settings;
  for (const suggestion of all) {
    const { marker, path, lead, ways } = suggestion;
    if (threads.some((thread) => isHeld(thread) && says(thread, suggestion))) continue;
    const earlier = threads.find((thread) => !isHeld(thread) && isInPlace(thread, suggestion));
    const file = settings.diff.find((other) => other.path === path);
    const [placed] = ways.flatMap((way) => {
      const anchor = file && isVerbatim(way.lines.join("\n")) && rangeAnchor(file, way);
      const fence = suggestionFence?.(way.endLine - way.startLine);
      return anchor && fence && (!earlier || earlier.line === way.endLine) ? [{ way, anchor, fence }] : [];
    });
    if (!placed || plan.size >= settings.maxComments) continue;
    const { way, anchor, fence } = placed;
    const text = renderSuggestion(lead, way.lines, fence);
    const body = `${writeMarker("suggestion", marker)}\n${text}`;
    if (body.length > settings.maxBodyLength) continue;

    if (earlier) {
      kept.add(earlier);
      if (!says(earlier, suggestion)) plan.edit.push({ thread: earlier, body });
    } else if (!settings.refused.includes(marker.digest)) plan.open.push({ anchor, body, topic: marker.digest });
    plan.size++;
  }
  plan.remove = threads.filter((thread) => !kept.has(thread) && !isHeld(thread));
  return plan;
}

/** The URLs, by id, of the suggestions that can be applied as they stand. */
export function suggestedIn(all: Suggestion[], threads: PostedSuggestion[]): Map<string, string | null> {
  return new Map(
    all.flatMap((suggestion) => {
      const thread = threads.find((candidate) => says(candidate, suggestion) && isInPlace(candidate, suggestion));
      return thread ? [[suggestion.marker.id, thread.url] as const] : [];
    }),
  );
}
