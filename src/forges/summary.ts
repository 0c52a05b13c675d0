import { renderSummary } from "../render/markdown.js";
import type { Links } from "../render/markup.js";
import { type Delivery, offeredBy } from "../render/offers.js";
import type { Report } from "../review/report.js";
import { changeKey, outcomeOf, type SummaryMarker, writeMarker } from "./marker.js";
import { type Kept, pictureName } from "./pictures.js";
import { commentedIn } from "./plan.js";
import { type PostedThread, threadOutcomes } from "./posted.js";
import { earlierOf, newsSince, toldIn } from "./since.js";

export interface SummarySettings {
  links: Links;
  maxBodyLength: number;
  refused: string[];
  delivery: Delivery;
  /** The marker of the summary that this one replaces. */
  posted?: SummaryMarker;
  /** A partial report shows none, and only passes them on. */
  pictures?: Kept;
}

/** Takes at most half of the body. The least important outcomes are left out, and cost a model call next time. */
function markerOf(report: Report, threads: PostedThread[], settings: SummarySettings): string {
  const { refused, maxBodyLength, delivery } = settings;
  // A partial report leaves the branch alone, so the complete one must still learn of it.
  const offered = report.complete ? offeredBy(delivery) : settings.posted?.offered;
  const inThreads = threadOutcomes(threads);
  const partial = report.complete ? undefined : true;
  const data: SummaryMarker = { base: report.base, head: report.head, partial, refused, outcomes: {}, offered };
  Object.assign(data, { told: toldIn(report), earlier: earlierOf(report, settings.posted) });
  const words = report.docs?.words ?? {};
  if (Object.keys(words).length > 0 && JSON.stringify(words).length < maxBodyLength / 8) data.words = words;
  if (Object.keys(settings.pictures ?? {}).length > 0) data.pictures = settings.pictures;
  let marker = writeMarker("summary", data);
  for (const change of report.changes) {
    const outcome = outcomeOf(change);
    if (!outcome || inThreads.has(changeKey(change))) continue;
    data.outcomes[changeKey(change)] = outcome;
    const longer = writeMarker("summary", data);
    if (longer.length > maxBodyLength / 2) break;
    marker = longer;
  }
  return marker;
}

export function summaryBody(report: Report, threads: PostedThread[], settings: SummarySettings): string {
  const marker = `${markerOf(report, threads, settings)}\n`;
  const commented = commentedIn(report, threads);
  const maxLength = settings.maxBodyLength - marker.length;
  const news = newsSince(earlierOf(report, settings.posted), report);
  const { links, delivery } = settings;
  const pictures = (address: string): string | undefined =>
    report.complete ? settings.pictures?.[pictureName(address) ?? ""] : undefined;
  return marker + renderSummary(report, { news, links, commented, maxLength, delivery, pictures });
}
