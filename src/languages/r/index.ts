import { firstParagraph, summariseComments } from "../comments.js";
import type { Language, Unit, Unread } from "../language.js";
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

const HOOK = /^\.(on(Load|Attach|Unload|Detach)|First|Last)$/;
const S3_METHOD =
  /^(print|format|summary|plot|autoplot|predict|coef|vcov|update|tidy|length|names|dim|mean|sort|unique|c|as\.[\w.]+|Ops|Math|\W+)\.\w/;

/** plumber takes its routes and their settings from comments. */
function directivesIn(text: string): Unread | undefined {
  const tags = text.match(/^#\* *@(get|post|put|patch|delete|filter|preempt|serializer|parser|assets)\b.*/gm);
  return tags ? { what: "annotations for plumber", text: tags.join("\n") } : undefined;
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
  isCalledUnnamed: ({ name }) => HOOK.test(name) || S3_METHOD.test(name),
  directivesIn,
  readsAnnotation: () => false,
};
