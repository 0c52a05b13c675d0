import { type Author, type Splice, Unmendable, wrapped } from "../../docs.js";
import type { Unit } from "../../language.js";
import { lineAt } from "../../source.js";
import { parametersOf } from "../../syntax.js";
import type { Block } from "./roxygen.js";

export function markUp(words: string, usesMarkdown: boolean): string {
  return usesMarkdown ? words : words.replace(/`([^`]*)`/g, "\\code{$1}");
}

/** Whole lines of a block, each with its line end. */
export function commented(lines: string[], margin: string): string {
  return lines.map((line) => `${margin}${line && ` ${line}`}\n`).join("");
}

export function parameterLines(name: string, words: string): string[] {
  if (!/^[\p{L}\d._]+$/u.test(name)) throw new Unmendable("roxygen2 cannot name one of its parameters");
  return wrapped(`@param ${name} ${words}`, "#' ", "  ");
}

/** Text for a block that has none. Its tags, `@export` among them, stay as they are, and none is added. */
export async function newBlock(
  unit: Unit,
  block: Block,
  author: Author,
  habits: { usesMarkdown: boolean; sample: string },
): Promise<Splice> {
  const { source } = unit.file;
  const say: Author["words"] = async (ask) => markUp(await author.words(ask), habits.usesMarkdown);
  const [indent = ""] = source.lines[unit.startLine - 1]?.match(/^[ \t]*/) ?? [];
  const isFirstOnLine = unit.file.chunks
    .flatMap(({ statements }) => statements)
    .every(({ end }) => lineAt(source, end - 1) !== unit.startLine || end >= unit.syntax.end);
  if (!isFirstOnLine) throw new Unmendable("other code comes before it on its line");

  const lines = [...wrapped((await say({ about: "summary" })).replace(/\.$/, ""), "#' ", ""), ""];
  for (const { name } of parametersOf(unit.syntax)) {
    lines.push(...parameterLines(name, await say({ about: "parameter", name })));
  }
  const [plural, singular] = [/' @returns\b/g, /' @return\b/g].map((tag) => habits.sample.match(tag)?.length ?? 0);
  const tag = (plural ?? 0) > (singular ?? 0) ? "@returns" : "@return";
  lines.push(...wrapped(`${tag} ${await say({ about: "returns" })}`, "#' ", "  "));
  if (author.example.length > 0) lines.push("@examples", ...author.example);
  return { start: block.start, end: block.start, text: commented(lines, block.margin ?? `${indent}#'`) };
}
