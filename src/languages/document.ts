import { posix } from "node:path";
import { languageOf, languageOfScript, languages } from "./index.js";
import type { Chunk, Document } from "./language.js";
import { jupyterCode } from "./notebooks/jupyter.js";
import { isJupytext, jupytextCode } from "./notebooks/jupytext.js";
import { knitrCode, MARKDOWN, SWEAVE } from "./notebooks/knitr.js";
import { cellScriptCode, interludesIn } from "./notebooks/magics.js";
import { ParseFailure } from "./parser.js";
import { python } from "./python/index.js";
import { isSnakefile, snakefileCode } from "./python/snakefile.js";

const KNITR = [
  { extension: /\.(rmd|rmarkdown|qmd)$/i, format: MARKDOWN },
  { extension: /\.[rs]nw$/i, format: SWEAVE },
];
const PLAIN_MARKDOWN = /\.(md|myst|mystnb)$/i;
const NO_EXTENSION = /(^|\/)[^./]+$|\.(cgi|rscript)$/i;

export function isJupyter(path: string): boolean {
  return /\.ipynb$/i.test(path);
}

/** Whether it is the script that nbconvert writes for this notebook. */
export function isExportOf(notebook: string, { path, lines }: Document): boolean {
  const isNamesake = !isJupyter(path) && posix.parse(path).name === posix.parse(notebook).name;
  return isNamesake && lines.some((line) => /^# In\[[ \d]*\]:/.test(line));
}

/** By its extension. These are the files that a pass over the whole repository reads. */
export function holdsCode(path: string): boolean {
  return languageOf(path) !== undefined || KNITR.some(({ extension }) => extension.test(path)) || isJupyter(path);
}

/** A search for what a change reaches reads workflows too. */
export function isSearched(path: string): boolean {
  return holdsCode(path) || isSnakefile(path);
}

/** It has no extension that says so, and `showsCode` has to tell. */
export function mayHoldCode(path: string): boolean {
  return (
    PLAIN_MARKDOWN.test(path) ||
    NO_EXTENSION.test(path) ||
    isSnakefile(path) ||
    languages.some(({ startupFiles }) => startupFiles?.test(path))
  );
}

export function showsCode(path: string, content: string): boolean {
  if (isSnakefile(path)) return true;
  return PLAIN_MARKDOWN.test(path) ? isJupytext(content) : languageOfScript(path, content) !== undefined;
}

/** The code in a script or a notebook. Throws a `ParseFailure` if it cannot be told from the rest. */
export function documentOf(path: string, content: string): Document {
  const document = codeIn(path, content);
  const hasMagics = document.chunks[0]?.form !== "script" || document.unread !== undefined;
  if (hasMagics) return { ...document, interludes: [...(document.interludes ?? []), ...interludesIn(document)] };
  const directives = document.chunks[0]?.language.directivesIn(content);
  return directives ? { ...document, unread: [directives] } : document;
}

function codeIn(path: string, content: string): Document {
  if (isJupyter(path)) return { path, ...jupyterCode(content) };
  const text = content.replace(/\r\n?/g, "\n");
  const knitr = KNITR.find(({ extension }) => extension.test(path));
  if (knitr) return { path, ...knitrCode(text, knitr.format) };
  if (PLAIN_MARKDOWN.test(path) && isJupytext(text)) return { path, ...jupytextCode(text) };
  if (isSnakefile(path)) return { path, ...snakefileCode(text, python) };
  const language = languageOf(path) ?? languageOfScript(path, text);
  if (!language) throw new ParseFailure("not R or Python");
  const { lines, unread } = (language.name === "python" && cellScriptCode(text)) || { lines: text.split("\n") };
  const whole: Chunk = { language, startLine: 1, endLine: lines.length, form: "script", runs: true };
  return { path, lines, chunks: [whole], unread };
}
