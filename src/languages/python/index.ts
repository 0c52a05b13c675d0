import { firstParagraph, summariseComments } from "../comments.js";
import type { Language, Unit, Unread } from "../language.js";
import { calleeName, childrenOfType, type Syntax } from "../syntax.js";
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

const DATA_LIBRARY =
  /\b(numpy|pandas|polars|pyspark|xarray|scipy|statsmodels|pingouin|sklearn|xgboost|torch|tensorflow|keras|matplotlib|seaborn)\b/;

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

/** A base class may call a method that overrides one of its own. */
function isCalledUnnamed({ owner, file }: Unit): boolean {
  const home = file.units.find(({ form, name }) => form === "class" && name === owner);
  return home !== undefined && childrenOfType(home.syntax, "argument").length > 0;
}

/** It imports a library for data or models, and nothing in it is for a test runner. */
function isAnalysis(text: string): boolean {
  const imports = text.match(/^\s*(import|from) .*/gm)?.join("\n") ?? "";
  const isForRunner =
    /\b(pytest|unittest|doctest|nose|\w*TestCase)\b/.test(imports) ||
    /\bdef test\w*\((self)?\)/.test(text) ||
    (/\bdef test/.test(text) && /\bassert/.test(text));
  return !isForRunner && DATA_LIBRARY.test(imports);
}

/** docopt takes the options and their defaults from the module's docstring. */
function directivesIn(text: string): Unread | undefined {
  const usage = text.includes("docopt(__doc__") ? /("""|''')[\s\S]*?\1/.exec(text)?.[0] : undefined;
  return usage ? { what: "docstring for docopt", text: usage } : undefined;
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
  testFiles: ["**/conftest.py", "**/{test,tests}/**/*.py"],
  likelyTests: { files: ["**/test_*.py", "**/*_test.py"], isAnalysis },
  directivesIn,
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
  isCalledUnnamed,
  readsAnnotation,
};
