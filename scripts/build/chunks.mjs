// esbuild cuts code into a module for each set of dynamic imports that share it, some 70 for a review, and only as
// ES modules, whose compiled code Node cannot keep whole. Here they become functions, in one file for each import.
import { createHash } from "node:crypto";
import { basename } from "node:path";
import { transform } from "esbuild";

const idOf = (path) => `./${basename(path)}`;
/** Eight capitals and digits, as in esbuild's own names. */
const digestOf = (text) =>
  createHash("sha256").update(text).digest().readBigUInt64BE().toString(36).toUpperCase().padStart(8, "0").slice(-8);

/**
 * The chunks, each as `{ file, ids, text }`. A module goes to the first import that needs it: those of the sources in
 * `first`, and then the smallest, so that a light command never opens the chunk of a heavy one.
 */
export async function chunksOf({ metafile: { outputs }, outputFiles }, first, options) {
  const texts = new Map(outputFiles.map(({ path, text }) => [idOf(path), text]));
  const needs = (path, found = new Set()) => {
    found.add(path);
    for (const { path: next, kind, external } of outputs[path].imports) {
      if (!external && kind === "import-statement" && !found.has(next)) needs(next, found);
    }
    return found;
  };
  const imports = Object.entries(outputs).flatMap(([path, { entryPoint }]) => {
    if (!entryPoint) return [];
    const paths = [...needs(path)];
    const bytes = paths.reduce((sum, each) => sum + outputs[each].bytes, 0);
    return {
      source: entryPoint,
      paths,
      rank: first.includes(entryPoint) ? first.indexOf(entryPoint) - first.length : bytes,
    };
  });

  const placed = new Set();
  const chunks = [];
  for (const { source, paths } of imports.sort((a, b) => a.rank - b.rank)) {
    const ids = paths.map(idOf).filter((id) => !placed.has(id) && placed.add(id));
    if (ids.length === 0) continue;
    const functions = await Promise.all(ids.map((id) => asFunction(id, texts.get(id), options)));
    const text = inAscii(`"use strict";({\n${functions.join(",\n")}\n})\n`);
    const name = source.replace(/^src\/|^.*node_modules\/|\.\w+$/g, "").replace(/\W+/g, "-");
    chunks.push({ file: `${name}-${digestOf(text)}.js`, ids, text });
  }
  return chunks;
}

/** esbuild leaves other characters in regular expressions, and one of them doubles the size of the text in memory. */
function inAscii(code) {
  return code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** The parameters are those that src/launch passes. */
async function asFunction(id, text, options) {
  const { code } = await transform(text, {
    ...options,
    format: "cjs",
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "__url" },
  });
  return `${JSON.stringify(id)}(module,require,__dirname,__url){${code}}`;
}
