import { languageOf } from "./index.js";
import type { Chunk, Document } from "./language.js";
import { jupyterCode } from "./notebooks/jupyter.js";
import { markdownCode } from "./notebooks/markdown.js";
import { ParseFailure } from "./parser.js";

const MARKDOWN = /\.(rmd|qmd)$/i;

export function isJupyter(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

export function holdsCode(path: string): boolean {
  return languageOf(path) !== undefined || MARKDOWN.test(path) || isJupyter(path);
}

/** The code in a script or a notebook. Throws a `ParseFailure` if it cannot be told from the rest. */
export function documentOf(path: string, content: string): Document {
  if (isJupyter(path)) return { path, ...jupyterCode(content) };
  const text = content.replace(/\r\n?/g, "\n");
  if (MARKDOWN.test(path)) return { path, ...markdownCode(text) };
  const language = languageOf(path);
  if (!language) throw new ParseFailure("not R or Python");
  const lines = text.split("\n");
  const whole: Chunk = { language, startLine: 1, endLine: lines.length, form: "script", runs: true };
  return { path, lines, chunks: [whole] };
}
