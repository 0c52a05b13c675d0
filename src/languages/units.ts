import { groupBy, without } from "../sets.js";
import { digest } from "../text.js";
import { blockOf, splitIntoBlocks } from "./blocks.js";
import { parseLoadedChunks } from "./chunks.js";
import { commentsAbove } from "./comments.js";
import type { Chunk, Definition, Document, ParsedChunk, ParsedFile, Unit } from "./language.js";
import { startParser } from "./parser.js";
import { type Credential, isCommentLine, lineAt, linesOf } from "./source.js";
import { nodesOf, type Syntax, withChildren } from "./syntax.js";

/** The document's units, by language. Throws a `ParseFailure` for a passed limit. */
export async function parseDocument(document: Document, known?: string[]): Promise<ParsedFile[]> {
  await startParser();
  return parseLoadedDocument(document, known);
}

/** As `parseDocument`, once the parser is started. */
export function parseLoadedDocument(document: Document, known?: string[]): ParsedFile[] {
  const files = filesOf(document, known);
  const secrets = files[0]?.source.credentials.map(({ written }) => written) ?? [];
  const inline = document.inline && filesOf({ path: document.path, ...document.inline }, known ?? secrets);
  for (const host of files) {
    host.inline = inline?.find(({ language }) => language === host.language);
    if (host.inline) host.inline.host = host;
  }
  return files;
}

function filesOf(document: Document, known: string[] | undefined): ParsedFile[] {
  const { source, chunks: all } = parseLoadedChunks(document, { strict: true, known });
  const files = [...groupBy(all, (chunk) => chunk.language)].map(([language, chunks]) => {
    let imports: ParsedFile["imports"] | undefined;
    const file: ParsedFile = {
      path: document.path,
      language,
      source,
      chunks,
      // Finding them takes a walk over every node, which many readers have no use for.
      get imports() {
        imports ??= importsIn(chunks);
        return imports;
      },
      units: [],
      interludes: document.interludes ?? [],
      hasParameters: document.parameters !== undefined,
    };
    file.units = chunks.flatMap((chunk) => unitsOf(file, chunk)).sort((a, b) => a.startLine - b.startLine);
    return file;
  });
  assignIds(files.flatMap((file) => file.units));
  return files;
}

function importsIn(chunks: ParsedChunk[]): ParsedFile["imports"] {
  const imports: ParsedFile["imports"] = new Map();
  for (const { statements, language } of chunks) {
    for (const statement of statements) {
      for (const node of nodesOf(statement)) {
        for (const entry of language.importsOf(node)) imports.set(entry.local || `* ${entry.module}`, entry);
      }
    }
  }
  return imports;
}

function unitsOf(file: ParsedFile, chunk: ParsedChunk): Unit[] {
  const definitions: Definition[] = [];
  const runs: Syntax[][] = [[]];
  for (const statement of chunk.statements) {
    const found = file.language.definitionsIn(statement, file.source);
    for (const definition of found) definitions.push(definition);
    const rest = cutOut(statement, new Set(found.map((definition) => definition.whole)));
    if (rest) runs.at(-1)?.push(rest);
    else runs.push([]);
  }
  const wholes = new Set(definitions.map((definition) => definition.whole));
  const named = definitions.map((definition) => definedUnit(file, chunk, definition, wholes));
  const taken = new Set(named.flatMap((unit) => unit.lines));
  const blocks = runs
    .flatMap((run) => splitIntoBlocks(file, run))
    .map((run) => blockOf(file, chunk, run))
    .map((block) => ({ ...block, lines: block.lines.filter((line) => line === block.startLine || !taken.has(line)) }));
  return [...named, ...blocks];
}

export function cutOut(node: Syntax, wholes: Set<Syntax>, cut: Syntax[] = []): Syntax | undefined {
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

function definedUnit(file: ParsedFile, chunk: Chunk, definition: Definition, wholes: Set<Syntax>): Unit {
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
    chunk,
    name,
    variant: definition.variant ?? "",
    aliases: definition.aliases,
    form,
    owner,
    startLine,
    endLine: (form === "class" ? lines : all).at(-1) ?? startLine,
    lines,
    syntax: body,
    documentation: own.docstring?.text ?? commentsAbove(file.source, startLine),
  };
}

export function assignIds(units: Unit[]): void {
  const kindOf = ({ chunk, isNamed }: Unit): string =>
    chunk.form === "inline" ? "inline " : isNamed ? "part " : "block ";
  const stem = (unit: Unit): string =>
    `${unit.file.path}::${unit.form === "statements" ? kindOf(unit) : ""}${unit.name}`;
  for (const [id, namesakes] of groupBy(units, stem)) {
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

/** Those in its code, and not in its comments or documentation. */
export function credentialsOf({ file: { source }, lines, syntax }: Unit): Credential[] {
  return source.credentials.filter(({ start }) => {
    if (start < syntax.start || start >= syntax.end) return false;
    const line = lineAt(source, start);
    return lines.includes(line) && start < (source.comments.get(line)?.start ?? syntax.end);
  });
}

export function classOf({ file, owner }: Unit): Unit | undefined {
  return owner ? file.units.find(({ form, name }) => form === "class" && name === owner) : undefined;
}

export function hashOf(unit: Unit | undefined): string {
  return unit ? digest(unit.syntax.shape) : "";
}
