import { prose } from "./escape.js";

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
