import { firstParagraph, summariseComments } from "../comments.js";
import type { Language, Unit } from "../language.js";
import { calleeName, dottedName, type Syntax } from "../syntax.js";
import { analysis } from "./analysis.js";
import { callRules } from "./calls.js";
import { CLASS_MAKERS, definitionsIn } from "./definitions.js";
import { docs } from "./docs/index.js";
import { examples } from "./examples/index.js";
import { importRules } from "./imports.js";
import { packages } from "./manifests.js";
import { normalise } from "./normalise.js";
import { program } from "./program/index.js";
import { partsIn } from "./program/parts.js";
import { quirks } from "./quirks.js";
import { vocabulary } from "./vocabulary.js";

function summarise(documentation: string): string {
  const roxygen = documentation.split("\n").filter((line) => /^#+'/.test(line));
  if (roxygen.length === 0) return summariseComments(documentation);
  const lines = roxygen.map((line) => line.replace(/^#+'\s*(@(title|description)\b)?/, "").trim());
  return firstParagraph(lines, /^@/)
    .join(" ")
    .replace(/\\(?:code|link|pkg|emph)\{([^{}]*)\}/g, "$1");
}

function classMadeBy(call: Syntax): string | undefined {
  const [callee, first] = call.children;
  const name = calleeName(call) ?? "";
  if (name === "new" && callee?.value === "$") return dottedName(callee.children[0]);
  const namesClass = name === "new" || name === "setClass" || CLASS_MAKERS.has(name);
  const argument = namesClass ? first : call.children.find((child) => name === "structure" && child.value === "class");
  return argument?.children[0]?.type === "string" ? argument.children[0].value : undefined;
}

/** In a package only what is exported; in a script everything. */
function isPublic(unit: Unit): boolean {
  if (unit.owner) return unit.variant !== "private";
  return /(^|\/)R\/[^/]+$/.test(unit.file.path) ? /@export\b/.test(unit.documentation) : !unit.name.startsWith(".");
}

export const r: Language = {
  name: "r",
  title: "R",
  extension: /\.r$/i,
  startupFiles: /(^|\/)(\.rprofile|rprofile\.site)$/i,
  interpreters: /^(Rscript|R|r|littler)$/,
  grammar: "@davisvaughan/tree-sitter-r/tree-sitter-r.wasm",
  quirks,
  normalise,
  identifier: "(?<![\\d.])\\p{L}[\\p{L}\\d_.]*",
  testFiles: ["**/{tests,testthat,tinytest}/**/*.r"],
  starterFile: "analysis.R",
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
  readsAnnotation: () => false,
};
