import { prose } from "./escape.js";

export type Links = (side: "base" | "head", path: string, line: number) => string;

export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

export function bullets(lines: string[]): string {
  return lines.map((line) => `- ${prose(line)}`).join("\n");
}

export function link(label: string, url: string | null | undefined): string {
  return url
    ? `[${label}](${url.replace(/[\s()<>|\\]/g, (character) => `%${character.charCodeAt(0).toString(16).padStart(2, "0")}`)})`
    : label;
}

export function folded(title: string, body: string): string {
  return `<details><summary>${title}</summary>\n\n${body}\n\n</details>`;
}

const MOST_LINES = 20;

/** Takes lines of Markdown. */
export function shortList(lines: string[]): string {
  const more = lines.length > MOST_LINES ? [`… and ${lines.length - MOST_LINES} more`] : [];
  return [...lines.slice(0, MOST_LINES), ...more].map((line) => `- ${line}`).join("\n");
}
