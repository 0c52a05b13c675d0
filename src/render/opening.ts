import { isTold } from "../review/placement.js";
import type { Report } from "../review/report.js";
import { count } from "../text.js";

/** The gist, and a hazard if there is one: a reader who stops after the first line must not miss it. */
export function openingOf({ gist, changes }: Pick<Report, "gist" | "changes">): string {
  const hazards = changes.filter(isTold).flatMap(({ facts }) => facts.filter(({ kind }) => kind === "hazard"));
  const texts = [...new Set(hazards.map(({ text }) => text))];
  const [first] = texts.filter((text) => !gist.includes(text));
  if (!first) return gist;
  return `${gist} ${texts.length > 1 ? `${count(texts.length, "hazard")}, such as` : "Hazard"}: ${first}.`;
}
