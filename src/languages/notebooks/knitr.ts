import { languageNamed } from "../index.js";
import type { Chunk, Document, Unread } from "../language.js";
import { foreignCode } from "./magics.js";

/** How a kind of document marks its code. */
export interface Format {
  /** Undefined for a line that opens no chunk. */
  opening(line: string): { margin: string; engine: string; options: string; ends(line: string): boolean } | undefined;
  inline: RegExp;
}

/** As in knitr, only a fence with an engine in braces opens a chunk. A plain fence is prose. */
const FENCE = /^([\s>]*)(`{3,})\s*\{\s*(\w+)([\s,].*)?\}\s*$/;
const CLOSING_FENCE = /^[\s>]*(`{3,})\s*$/;
const NOWEB = /^\s*<<(.*)>>=/;

/** R Markdown and Quarto. */
export const MARKDOWN: Format = {
  opening(line) {
    const [, margin = "", fence, engine = "", options = ""] = line.match(FENCE) ?? [];
    if (!fence) return undefined;
    const ends = (other: string): boolean =>
      (other.match(CLOSING_FENCE)?.[1]?.length ?? 0) >= fence.length || other.match(FENCE)?.[2] === fence;
    return { margin, engine, options, ends };
  },
  inline: /`(?:r|\{r\}|\{python\})\s[^`]+`/g,
};

export const SWEAVE: Format = {
  opening(line) {
    const options = line.match(NOWEB)?.[1];
    if (options === undefined) return undefined;
    const engine = /\bengine\s*=\s*["']?(\w+)/.exec(options)?.[1] ?? "r";
    return { margin: "", engine, options, ends: (other) => /^\s*@(\s|%|$)/.test(other) || NOWEB.test(other) };
  },
  inline: /\\Sexpr\{[^}]*\}/g,
};

const NOT_RUN = /\beval\s*=\s*(F(ALSE)?|false)\b|#\|\s*eval\s*:\s*["']?(false|no)\b/i;
/** `<<label>>` stands for the code of another chunk. */
const REFERENCE = /^\s*<<[^<>]+>>\s*$/;
const PARAMETERS = /^params\s*:.*(?:\n(?:[ \t].*)?$)*/m;

/** The chunks of a document for knitr or Quarto. Prose becomes blank lines, so the code keeps its line numbers. */
export function knitrCode(text: string, format: Format): Omit<Document, "path"> {
  const written = text.split("\n");
  const lines = written.map(() => "");
  const chunks: Chunk[] = [];
  const unread: Unread[] = [];
  const prose: string[] = [];
  for (let index = 0; index < written.length; index++) {
    const opening = format.opening(written[index] ?? "");
    if (!opening) {
      prose.push(written[index] ?? "");
      continue;
    }
    const { margin, engine, options, ends } = opening;
    let end = index + 1;
    while (end < written.length && !ends(written[end] ?? "")) end++;
    const language = languageNamed(engine);
    const body = written.slice(index + 1, end);
    if (!language) unread.push(...foreignCode(engine, body.join("\n")));
    else if (body.length > 0) {
      for (const [offset, line] of body.entries()) {
        const code = line.startsWith(margin) ? line.slice(margin.length) : line.replace(/^[\s>]*$/, "");
        lines[index + 1 + offset] = REFERENCE.test(code) ? "" : code;
      }
      const runs = !NOT_RUN.test([options, ...body.filter((line) => line.includes("#|"))].join("\n"));
      chunks.push({ language, startLine: index + 2, endLine: end, form: "chunk", runs });
    }
    index = end - 1;
  }
  for (const [code] of prose.join("\n").matchAll(format.inline)) unread.push({ what: "inline code", text: code });
  const parameters = frontMatterOf(text).match(PARAMETERS)?.[0];
  if (parameters) unread.push({ what: "parameters", text: parameters });
  return { lines, chunks, unread };
}

export function frontMatterOf(text: string): string {
  return /^\s*---[ \t]*\r?\n([\s\S]*?)\n(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/.exec(text)?.[1] ?? "";
}
