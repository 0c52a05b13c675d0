import { readFileSync } from "node:fs";
import { documentOf } from "../../src/languages/document.js";
import { packagePath } from "../../src/package-files.js";
import { outlineOf } from "../../src/stages/outline.js";

export const outline = (path, text) => outlineOf(documentOf(path, text));

export const sample = (name) => readFileSync(packagePath("fixtures", "stages", name), "utf8");

export const spelt = (segments) => segments.map(({ startLine, endLine, stage }) => `${startLine}-${endLine} ${stage}`);

/** Code cells, and Markdown cells where the text starts with "md:". */
export function notebook(cells, { language = "python", outputs = [] as unknown[] } = {}) {
  const cellOf = (text) =>
    text.startsWith("md:")
      ? { cell_type: "markdown", source: text.slice(3) }
      : { cell_type: "code", source: text.split(/(?<=\n)/), outputs };
  return JSON.stringify({ nbformat: 4, metadata: { kernelspec: { language } }, cells: cells.map(cellOf) }, null, 1);
}
