import { shorten } from "../text.js";
import { commentsAbove } from "./comments.js";
import type { Chunk, ParsedFile, Unit } from "./language.js";
import { lineAt, linesOf } from "./source.js";
import { assignedName, dottedName, isLiteral, nodesOf, type Syntax, syntax } from "./syntax.js";

/** In syntax nodes, so that layout cannot move a boundary. About ten lines. */
const COMMENTED_BLOCK_SIZE = 150;
/** A statement that assigns nothing starts a block from this size: a plot or a loop, but not `summary(fit)`. */
const OWN_TOPIC_SIZE = 16;

/**
 * Cuts consecutive top-level statements into blocks. A comment heads a block, and imports stand apart. Otherwise a
 * block ends where the code turns to a new variable, though what a comment heads stays together while it is short.
 */
export function splitIntoBlocks(file: ParsedFile, statements: Syntax[]): Syntax[][] {
  const blocks: Syntax[][] = [];
  let current = { size: 0, commented: false, assigned: new Set<string | undefined>() };
  for (const [index, statement] of statements.entries()) {
    const previous = statements[index - 1];
    const size = nodesOf(statement).length;
    const assigned = assignedName(statement);
    const commented = commentsAbove(file.source, lineAt(file.source, statement.start)) !== "";
    const newTopic = assigned ? !current.assigned.has(assigned) : size >= OWN_TOPIC_SIZE;
    const declares = file.language.isDeclaration(statement);
    const starts =
      !previous ||
      declares !== file.language.isDeclaration(previous) ||
      (commented && lineAt(file.source, previous.end) < lineAt(file.source, statement.start)) ||
      (newTopic &&
        !declares &&
        !(isSetting(statement) && isSetting(previous)) &&
        (!current.commented || current.size >= COMMENTED_BLOCK_SIZE));
    if (starts) {
      blocks.push([]);
      current = { size: 0, commented, assigned: new Set() };
    }
    blocks.at(-1)?.push(statement);
    current.size += size;
    current.assigned.add(assigned);
  }
  return blocks;
}

function isSetting(statement: Syntax): boolean {
  const value = statement.children.at(-1);
  return statement.type === "assign" && value !== undefined && isLiteral(value);
}

/** The unit that these statements make. Its id is given later, when the file's other names are known. */
export function blockOf(file: ParsedFile, chunk: Chunk, statements: Syntax[]): Unit {
  const span = { start: statements[0]?.start ?? 0, end: statements.at(-1)?.end ?? 0 };
  const lines = linesOf(file.source, span);
  const startLine = lines[0] ?? 1;
  const body = syntax("block", span, "", statements);
  return {
    id: "",
    file,
    chunk,
    name: nameOf(file, body),
    variant: "",
    form: "statements",
    owner: undefined,
    startLine,
    endLine: lines.at(-1) ?? startLine,
    lines,
    syntax: body,
    documentation: commentsAbove(file.source, startLine),
  };
}

function nameOf(file: ParsedFile, body: Syntax): string {
  const nodes = nodesOf(body);
  // A variable says more than the `cat()` or `print()` that may stand before it.
  const variable = body.children.every(file.language.isDeclaration) ? undefined : nodes.map(assignedName).find(Boolean);
  if (variable) return variable;
  for (const node of nodes) {
    const name = assignedName(node) ?? (node.type === "call" ? dottedName(node.children[0]) : undefined);
    if (name) return name;
    if (node.type === "import") return "import";
  }
  // Never from its text, or a formatter could rename it.
  const literal = nodes.find(isLiteral);
  const value = literal?.type === "string" ? JSON.stringify(literal.value) : literal?.value;
  return shorten(nodes.map(dottedName).find(Boolean) ?? value ?? body.children[0]?.type ?? "", 30);
}

export function onlyDeclares(unit: Unit): boolean {
  return unit.form === "statements" && unit.syntax.children.every(unit.file.language.isDeclaration);
}
