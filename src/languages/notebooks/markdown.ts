import { languageNamed } from "../index.js";
import type { Chunk, Document } from "../language.js";

/** As in knitr, only a fence with an engine in braces opens a chunk. A plain fence is prose. */
const OPENING = /^([\s>]*)(`{3,})\s*\{\s*(\w+)([\s,].*)?\}\s*$/;
const CLOSING = /^[\s>]*(`{3,})\s*$/;
const NOT_RUN = /\beval\s*=\s*F(ALSE)?\b|#\|\s*eval\s*:\s*["']?(false|no)\b/i;
/** `<<label>>` stands for the code of another chunk. */
const REFERENCE = /^\s*<<[^<>]+>>\s*$/;

/** The chunks of an R Markdown or Quarto file. Prose becomes blank lines, so the code keeps its line numbers. */
export function markdownCode(text: string): Omit<Document, "path"> {
  const written = text.split("\n");
  const lines = written.map(() => "");
  const chunks: Chunk[] = [];
  for (let index = 0; index < written.length; index++) {
    const [, margin = "", fence, engine = "", options = ""] = written[index]?.match(OPENING) ?? [];
    if (!fence) continue;
    const ends = (line: string): boolean =>
      (line.match(CLOSING)?.[1]?.length ?? 0) >= fence.length || line.match(OPENING)?.[2] === fence;
    let end = index + 1;
    while (end < written.length && !ends(written[end] ?? "")) end++;
    const language = languageNamed(engine);
    if (language && end > index + 1) {
      const body = written.slice(index + 1, end);
      for (const [offset, line] of body.entries()) {
        const code = line.startsWith(margin) ? line.slice(margin.length) : line.replace(/^[\s>]*$/, "");
        lines[index + 1 + offset] = REFERENCE.test(code) ? "" : code;
      }
      const runs = !NOT_RUN.test([options, ...body.filter((line) => line.includes("#|"))].join("\n"));
      chunks.push({ language, startLine: index + 2, endLine: end, form: "chunk", runs });
    }
    index = end - 1;
  }
  return { lines, chunks };
}
