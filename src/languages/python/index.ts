import { firstParagraph, summariseComments } from "../comments.js";
import type { Language, Unit } from "../language.js";
import { calleeName, type Syntax } from "../syntax.js";
import { analysis } from "./analysis.js";
import { callRules } from "./calls.js";
import { definitionsIn, readsAnnotation } from "./definitions.js";
import { docs } from "./docs/index.js";
import { examples } from "./examples/index.js";
import { importRules } from "./imports.js";
import { normalise } from "./normalise.js";
import { packages } from "./packages/index.js";
import { program } from "./program/index.js";
import { partsIn } from "./program/parts.js";
import { quirks } from "./quirks.js";
import { vocabulary } from "./vocabulary.js";

/** Where a Google, NumPy or Sphinx docstring leaves its prose. */
const SECTION = /^(>>>|:\w+.*:|(Args|Arguments|Parameters|Returns|Yields|Raises|Examples?|Notes?):?$|-{3,})/;

function summarise(documentation: string): string {
  if (documentation.startsWith("#")) return summariseComments(documentation);
  const lines = documentation.split("\n").map((line) => line.trim());
  return firstParagraph(lines, SECTION)
    .join(" ")
    .replace(/:\w+:(?=`)/g, "")
    .replaceAll("``", "`");
}

function classMadeBy(call: Syntax): string | undefined {
  return calleeName(call)?.match(/^\p{Lu}.*/u)?.[0];
}

function isPublic(unit: Unit): boolean {
  return !unit.name.split(".").some((part) => part.startsWith("_") && !part.endsWith("__"));
}

export const python: Language = {
  name: "python",
  title: "Python",
  extension: /\.pyw?$/i,
  interpreters: /^(i?python|pypy)[\d.]*$|^(uv|pipx)$/,
  grammar: "tree-sitter-python/tree-sitter-python.wasm",
  quirks,
  normalise,
  identifier: "(?<!\\d)[\\p{L}_][\\p{L}\\d_]*",
  testFiles: ["**/test_*.py", "**/*_test.py", "**/conftest.py", "**/{test,tests}/**/*.py"],
  starterFile: "analysis.py",
  vocabulary,
  packages,
  program,
  examples,
  analysis,
  docs,
  ...importRules,
  ...callRules,
  definitionsIn,
  partsIn,
  classMadeBy,
  summarise,
  isPublic,
  readsAnnotation,
};
