import { summariseComments } from "../comments.js";
import type { DocRules, Documented } from "../docs.js";
import type { Unit } from "../language.js";
import { isCommentLine } from "../source.js";
import { parametersOf } from "../syntax.js";

const ROXYGEN = /^\s*#+'\s*/;
/** Tags that take text from, or give it to, another topic. */
const SHARED = /^@(inherit\w*|rdname|describeIn|name|template|eval\w*|usage|noRd)\b/m;
/** Tags that write nothing on the help page. */
const UNSEEN = /^@(export\w*|import\w*|method|useDynLib|include|md|keywords)\b.*/gm;

/** roxygen2 takes every such line since the last expression, across blank lines and plain comments. */
function roxygenOf({ file: { source }, chunk, startLine }: Unit): string {
  let first = startLine;
  while (first > chunk.startLine && (isCommentLine(source, first - 1) || !source.lines[first - 2]?.trim())) first--;
  return source.lines
    .slice(first - 1, startLine - 1)
    .flatMap((line) => (ROXYGEN.test(line) ? [line.replace(ROXYGEN, "")] : []))
    .join("\n");
}

/** Its generic or its class documents a method. A dot may be no more than a name's spelling, but may mark S3. */
function mayBeMethod({ name, owner, variant }: Unit, roxygen: string): boolean {
  return !!owner || !!variant || /^@(exportS3Method|method)\b/m.test(roxygen) || (!!roxygen && name.includes("."));
}

function read(unit: Unit): Documented {
  const roxygen = roxygenOf(unit);
  if (SHARED.test(roxygen)) return { kind: "elsewhere" };
  const hasText = roxygen ? roxygen.replace(UNSEEN, "").trim() : summariseComments(unit.documentation);
  if (!hasText) return { kind: mayBeMethod(unit, roxygen) ? "elsewhere" : "nowhere" };

  const described = [...roxygen.matchAll(/^@param\s+((?:[^\s,]+,[ \t]*)*[^\s,]+)/gm)]
    .flatMap(([, names = ""]) => names.split(","))
    .map((name) =>
      name
        .trim()
        .replaceAll("`", "")
        .replace(/^\\l?dots(\{\})?$/, "..."),
    );
  const expected = parametersOf(unit.syntax).map(({ name }) => name);
  return { kind: "here", described, expected, allows: (name) => expected.includes(name) };
}

function isExtendedBy({ name }: Unit, text: string): boolean {
  return [...text.matchAll(/^\s*#+'\s*@(?:rdname|describeIn|name)\s+(\S+)/gm)].some(([, topic]) => topic === name);
}

export const docs: DocRules = { read, isExtendedBy };
