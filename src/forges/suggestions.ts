import { renderSuggestion } from "../render/offered-tests.js";
import type { OfferedTests } from "../review/report.js";
import type { Forge } from "./forge.js";
import { suggestionMarkerOf, writeMarker } from "./marker.js";
import { isHeld, type Plan, type PlanSettings } from "./plan.js";
import type { PostedSuggestion } from "./posted.js";

type SuggestionSettings = PlanSettings & Pick<Forge, "suggestionFence">;

function says(thread: PostedSuggestion, offer: OfferedTests): boolean {
  return thread.marker.tests === suggestionMarkerOf(offer).tests;
}

function isInPlace(thread: PostedSuggestion, { path, insertion }: OfferedTests): boolean {
  return thread.marker.id === path && !thread.outdated && thread.line === insertion?.line;
}

/** The writes that leave one suggestion for each offer that can have one, within `maxComments`. */
export function planSuggestions(
  offers: OfferedTests[],
  threads: PostedSuggestion[],
  settings: SuggestionSettings,
): Plan {
  const plan: Plan = { open: [], edit: [], remove: [], size: 0 };
  const kept = new Set<PostedSuggestion>();
  for (const offer of offers) {
    if (threads.some((thread) => isHeld(thread) && says(thread, offer))) continue;
    const marker = suggestionMarkerOf(offer);
    const text = settings.suggestionFence !== null && renderSuggestion(offer, settings.suggestionFence);
    const body = `${writeMarker("tests", marker)}\n${text}`;
    const file = settings.diff.find(({ path }) => path === offer.path);
    const line = file?.added.find((added) => added === offer.insertion?.line);
    if (!file || !line || !text || body.length > settings.maxBodyLength || plan.size >= settings.maxComments) continue;

    const earlier = threads.find((thread) => !isHeld(thread) && isInPlace(thread, offer));
    if (earlier) {
      kept.add(earlier);
      if (!says(earlier, offer)) plan.edit.push({ thread: earlier, body });
    } else if (!settings.refused.includes(marker.tests)) {
      plan.open.push({
        anchor: { path: file.path, basePath: file.basePath, side: "head", line },
        body,
        topic: marker.tests,
      });
    }
    plan.size = kept.size + plan.open.length;
  }
  plan.remove = threads.filter((thread) => !kept.has(thread) && !isHeld(thread));
  return plan;
}

/** The URLs, by path, of the suggestions that can be applied as they stand. */
export function suggestedIn(offers: OfferedTests[], threads: PostedSuggestion[]): Map<string, string | null> {
  return new Map(
    offers.flatMap((offer) => {
      const thread = threads.find((candidate) => says(candidate, offer) && isInPlace(candidate, offer));
      return thread ? [[offer.path, thread.url] as const] : [];
    }),
  );
}
