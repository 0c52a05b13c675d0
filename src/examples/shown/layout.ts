import { namesIn, textAt } from "../../languages/examples.js";
import type { ParsedFile } from "../../languages/language.js";
import { parametersOf, type Syntax } from "../../languages/syntax.js";
import type { Candidate } from "../candidates/candidate.js";
import { edited, snippetOf } from "../candidates/snippet.js";
import { inputsOf } from "../candidates/uses.js";
import type { Subject } from "../subject.js";

/** With a prompt and a docstring's indentation, it comes to 79. */
const WIDTH = 67;
const SHORTEST_NAMED = 24;

/** The statements, with long inputs named and long lines broken. Undefined if they stay too wide. */
export async function laidOut(candidate: Candidate, subject: Subject): Promise<string[] | undefined> {
  const named = candidate.call.length > WIDTH ? await withInputNamed(candidate, subject, SHORTEST_NAMED) : undefined;
  const snippet = await snippetOf(subject.unit.file.language, named ?? candidate);
  const statements = snippet?.statements.map((statement) => broken(snippet.file, statement, "", 0));
  const fits = statements?.flatMap((text) => text.split("\n")).every((line) => line.length <= WIDTH + 9);
  return fits ? statements : undefined;
}

/** With the call's first input on a line of its own, under the name of its parameter. */
export async function withInputNamed(
  candidate: Candidate,
  subject: Subject,
  shortest = 0,
): Promise<(Candidate & { name: string }) | undefined> {
  const { language } = subject.unit.file;
  const snippet = await snippetOf(language, candidate);
  const call = snippet?.statements.at(-1);
  const name = parametersOf(subject.unit.syntax)[0]?.name.replace(/^\./, "") ?? "";
  if (!snippet || !call || !/^(?!self$|cls$)[a-z]\w*$/i.test(name)) return undefined;
  const input = inputsOf({ ...snippet, statements: [call] }, subject, candidate).sort((a, b) => a.start - b.start)[0];
  const isTaken = snippet.statements.flatMap(namesIn).includes(name);
  if (!input || input.end - input.start < shortest || isTaken) return undefined;
  const named = edited(candidate, [{ start: input.start, end: input.end, text: name }]);
  const assignment = language.examples.values.assignment(name, textAt(snippet.file, input));
  return { ...named, setup: [...named.setup, assignment], name };
}

/** `used` is the width of what stands before the node on its line, past the indentation. */
function broken(file: ParsedFile, node: Syntax, indent: string, used: number): string {
  const text = textAt(file, node);
  const last = node.children.at(-1);
  if (indent.length + used + text.length <= WIDTH || !last) return text;
  const between = (start: number, end: number): string => textAt(file, { start, end });
  if (/^(assign|argument|pair)$/.test(node.type)) {
    const head = between(node.start, last.start);
    return head + broken(file, last, indent, used + head.length) + between(last.end, node.end);
  }
  const items =
    node.type === "call" ? node.children.slice(1) : /^(list|dictionary)$/.test(node.type) ? node.children : [];
  const [first] = items;
  if (!first) return text;
  const [opening, closing] = [between(node.start, first.start), between(last.end, node.end)];
  if (items.length === 1 && /^(list|dictionary)$/.test(first.children[0]?.type ?? "")) {
    return opening + broken(file, first, indent, used + opening.length) + closing;
  }
  const inner = indent + file.language.examples.showing.indent;
  const together = between(first.start, last.end);
  const rows = inner.length + together.length <= WIDTH ? [together] : items.map((item) => broken(file, item, inner, 0));
  return `${opening.trimEnd()}\n${rows.map((row) => inner + row).join(",\n")}\n${indent}${closing.trim()}`;
}
