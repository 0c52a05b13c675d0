import { groupBy, without } from "../sets.js";
import { digest } from "../text.js";
import { blockOf, splitIntoBlocks } from "./blocks.js";
import { commentsAbove } from "./comments.js";
import type { Definition, Language, ParsedFile, Unit } from "./language.js";
import { parseRaw } from "./parser.js";
import { isCommentLine, linesOf, sourceOf } from "./source.js";
import { nodesOf, type Syntax, withChildren } from "./syntax.js";

/** Throws a `ParseFailure` for a syntax error or a passed limit. */
export async function parseFile(path: string, language: Language, content: string): Promise<ParsedFile> {
  const text = content.replace(/\r\n?/g, "\n");
  const { root, comments } = await parseRaw(language.grammar, text);
  const statements = language.normalise(root, text);
  const imports = statements.flatMap((statement) => nodesOf(statement)).flatMap(language.importsOf);
  const file: ParsedFile = {
    path,
    language,
    source: sourceOf(text, comments),
    imports: new Map(imports.map((entry) => [entry.local || `* ${entry.module}`, entry])),
    units: [],
  };
  file.units = unitsOf(file, statements).sort((a, b) => a.startLine - b.startLine);
  assignIds(file);
  return file;
}

function unitsOf(file: ParsedFile, statements: Syntax[]): Unit[] {
  const definitions: Definition[] = [];
  const runs: Syntax[][] = [[]];
  for (const statement of statements) {
    const found = file.language.definitionsIn(statement, file.source);
    for (const definition of found) definitions.push(definition);
    const rest = cutOut(statement, new Set(found.map((definition) => definition.whole)));
    if (rest) runs.at(-1)?.push(rest);
    else runs.push([]);
  }
  const wholes = new Set(definitions.map((definition) => definition.whole));
  const named = definitions.map((definition) => definedUnit(file, definition, wholes));
  const taken = new Set(named.flatMap((unit) => unit.lines));
  const blocks = runs
    .flatMap((run) => splitIntoBlocks(file, run))
    .map((run) => blockOf(file, run))
    .map((block) => ({ ...block, lines: block.lines.filter((line) => line === block.startLine || !taken.has(line)) }));
  return [...named, ...blocks];
}

function cutOut(node: Syntax, wholes: Set<Syntax>, cut: Syntax[] = []): Syntax | undefined {
  if (wholes.has(node)) {
    cut.push(node);
    return undefined;
  }
  if (wholes.size === 0 || node.type === "function") return node;
  return withChildren(
    node,
    node.children.flatMap((child) => cutOut(child, wholes, cut) ?? []),
  );
}

function definedUnit(file: ParsedFile, definition: Definition, wholes: Set<Syntax>): Unit {
  const { name, form, owner, whole } = definition;
  const inner: Syntax[] = [];
  const own = definition.syntax;
  const body = withChildren(
    own,
    form === "class" ? own.children.flatMap((child) => cutOut(child, wholes, inner) ?? []) : own.children,
  );
  const all = linesOf(file.source, whole);
  const startLine = all[0] ?? 1;
  const holes = [...inner, ...(own.docstring ? [own.docstring] : [])].flatMap((span) => linesOf(file.source, span));
  const lines = [startLine, ...without(all.slice(1), holes)].filter(
    // In a class, a comment is more likely to speak of the method under it.
    (line) => file.source.lines[line - 1]?.trim() && !(form === "class" && isCommentLine(file.source, line)),
  );
  return {
    id: "",
    file,
    name,
    variant: definition.variant ?? "",
    form,
    owner,
    startLine,
    endLine: (form === "class" ? lines : all).at(-1) ?? startLine,
    lines,
    syntax: body,
    documentation: own.docstring?.text ?? commentsAbove(file.source, startLine),
  };
}

function assignIds(file: ParsedFile): void {
  const stem = (unit: Unit): string => `${file.path}::${unit.form === "statements" ? "block " : ""}${unit.name}`;
  for (const [id, namesakes] of groupBy(file.units, stem)) {
    const qualified = (unit: Unit): string => (namesakes.length > 1 && unit.variant ? `${id}[${unit.variant}]` : id);
    for (const [variantId, twins] of groupBy(namesakes, qualified)) {
      for (const [index, unit] of twins.entries()) unit.id = index === 0 ? variantId : `${variantId}~${index + 1}`;
    }
  }
}

/** The unit's code as a model is shown it: without the documentation, and without the indentation of its class. */
export function codeOf(unit: Unit): string[] {
  const lines = unit.lines.map((line) => unit.file.source.lines[line - 1]?.trimEnd() ?? "");
  const indent = lines[0]?.match(/^\s*/)?.[0] ?? "";
  return lines.map((line) => (line.startsWith(indent) ? line.slice(indent.length) : line));
}

export function hashOf(unit: Unit | undefined): string {
  return unit ? digest(unit.syntax.shape) : "";
}
