import { createHash } from "node:crypto";

/** A Markdown code span that no content can close early. */
export function code(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const fence = "`".repeat(longest + 1);
  const pad = longest > 0 || text === "" ? " " : "";
  return `${fence}${pad}${text.replace(/[\r\n]+/g, " ")}${pad}${fence}`;
}

/** Cuts text at its code spans. */
export function spansOf(text: string): { text: string; isCode: boolean }[] {
  const spans = [];
  let position = 0;
  for (const match of text.matchAll(/(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/gs)) {
    spans.push({ text: text.slice(position, match.index), isCode: false });
    spans.push({ text: (match[2] ?? "").replace(/^ (.+) $/s, "$1"), isCode: true });
    position = match.index + match[0].length;
  }
  return [...spans, { text: text.slice(position), isCode: false }];
}

export function shorten(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, most - 1).replace(/[\s\uD800-\uDBFF]+$/, "")}…`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Neither this nor `list` uses Intl, whose first call is slow enough to show in a small review. */
export function count(n: number, noun: string): string {
  return `${`${n}`.replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ",")} ${noun}${n === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function list(items: string[], most = Number.POSITIVE_INFINITY): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return [...(shown.length > 1 ? [shown.slice(0, -1).join(", ")] : []), ...shown.slice(-1)].join(" and ");
}

/** A full stop inside a code span, or one that no capital follows, ends no sentence. */
export function sentencesOf(text: string): string[] {
  const masked = text.replace(/`[^`]*`/g, (span) => "X".repeat(span.length));
  const ends = [...masked.matchAll(/(?<!\b(?:e\.g|i\.e|vs))[.!?]["')]?\s+(?=\p{Lu})/gu)].map(
    (match) => match.index + match[0].length,
  );
  return [0, ...ends].map((start, index) => text.slice(start, ends[index]).trim()).filter(Boolean);
}

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 24);
}

export function words(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}
