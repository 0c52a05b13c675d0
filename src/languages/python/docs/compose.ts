import { type Author, type Splice, Unmendable, wrapped } from "../../docs.js";
import type { Unit } from "../../language.js";
import { isCommentLine, lineAt } from "../../source.js";
import { childrenOfType, type Parameter } from "../../syntax.js";
import { marginAt, type Style } from "./docstring.js";
import type { Habits } from "./habits.js";
import { outcomesOf, typeText } from "./outcomes.js";

export interface Layout extends Habits {
  /** The docstring's indentation, and one level more. */
  margin: string;
  step: string;
}

const HEADINGS = { parameters: "Parameters", returns: "Returns", yields: "Yields", raises: "Raises" };

export function layoutOf(habits: Habits, margin: string): Layout {
  return { ...habits, margin, step: margin.includes("\t") ? "\t" : "    " };
}

export function markUp(words: string, style: Style): string {
  return style === "sphinx" ? words.replaceAll("`", "``") : words;
}

/** Lines as one text that starts at the margin. */
export function joined(lines: string[], margin: string): string {
  return lines.map((line, index) => (index > 0 && line ? margin + line : line)).join("\n");
}

/** Google and Sphinx entries run on after their lead. A NumPy entry's words stand under it. */
function entry(lead: string, words: string, { style, margin, step }: Layout): string[] {
  const text = markUp(words, style);
  if (style === "numpy") return [lead, ...wrapped(text, margin + step, "").map((line) => step + line)];
  const [first, ...rest] = wrapped(`${"x".repeat(lead.length)} ${text}`.trim(), margin + step, step);
  return [lead + (first ?? "").slice(lead.length), ...rest];
}

export function parameterLines({ name, node }: Parameter, words: string, unit: Unit, layout: Layout): string[] {
  const type = layout.typed ? typeText(childrenOfType(node, "annotation")[0], unit.file) : undefined;
  if (layout.style === "numpy") return entry(type ? `${name} : ${type}` : name, words, layout);
  if (layout.style === "google") return entry(type ? `${name} (${type}):` : `${name}:`, words, layout);
  return [...entry(`:param ${name}:`, words, layout), ...(type ? [`:type ${name}: ${type}`] : [])];
}

export function raisesLines(name: string, words: string, layout: Layout): string[] {
  return entry({ numpy: name, google: `${name}:`, sphinx: `:raises ${name}:` }[layout.style], words, layout);
}

function section(heading: string, lines: string[], { style, step }: Layout): string[] {
  if (lines.length === 0 || style === "sphinx") return lines;
  if (style === "numpy") return [heading, "-".repeat(heading.length), ...lines];
  return [heading === HEADINGS.parameters ? "Args:" : `${heading}:`, ...lines.map((line) => line && step + line)];
}

/** The section on what the function returns or yields, if it does. */
export async function resultLines(unit: Unit, author: Author, layout: Layout): Promise<string[]> {
  const { returned, yields, annotation, isStub } = outcomesOf(unit);
  const promises = isStub && !/^(None|NoReturn|Never)$/.test(annotation ?? "None");
  if (!yields && returned.length === 0 && !promises) return [];
  const about = yields ? "yields" : "returns";
  const words = await author.words({ about });
  const item = /^[\w.]*(?:Iterator|Iterable|Generator)\[((?:[^[\],]|\[.*\])+)/.exec(annotation ?? "")?.[1];
  const known = yields ? item : annotation;
  const type = layout.typed ? known : undefined;
  if (layout.style === "sphinx") {
    return [...entry(`:${about}:`, words, layout), ...(type ? [`:${about[0]}type: ${type}`] : [])];
  }
  // NumPy's format has no way to leave the type out.
  const lead = layout.style === "numpy" ? (known ?? "object") : type ? `${type}:` : "";
  const lines = lead ? entry(lead, words, layout) : wrapped(words, layout.margin + layout.step, "");
  return section(HEADINGS[about], lines, layout);
}

/** Where a docstring goes, in place of nothing or of an empty one. */
function slotOf({ syntax, file: { source } }: Unit): Splice & { margin: string } {
  const body = syntax.children.at(-1) ?? syntax;
  let line = lineAt(source, body.start);
  const lead = source.text.slice(source.lineStarts[line - 1], body.start);
  if (lead.trim()) {
    const outer = marginAt(source, syntax.start);
    const margin = outer + (/^\t/m.test(source.text) ? "\t" : "    ");
    if (syntax.docstring) throw new Unmendable("its empty docstring shares a line with its signature");
    return { start: body.start - (lead.length - lead.trimEnd().length), end: body.start, text: `\n${margin}`, margin };
  }
  const isCode = (at: number): boolean => !isCommentLine(source, at) && !!source.lines[at - 1]?.trim();
  while (!isCode(line)) line++;
  const margin = marginAt(source, source.lineStarts[line - 1] ?? 0);
  if (syntax.docstring)
    return { start: syntax.docstring.start - margin.length - 1, end: syntax.docstring.end, text: "", margin };
  do line--;
  while (!isCode(line));
  const start = (source.lineStarts[line] ?? 0) - 1;
  return { start, end: start, text: "", margin };
}

/** A whole docstring. `parameters` are those that callers give. */
export async function newDocstring(
  unit: Unit,
  parameters: Parameter[],
  author: Author,
  habits: Habits,
): Promise<Splice> {
  const { start, end, text: after, margin } = slotOf(unit);
  const layout = layoutOf(habits, margin);
  const summary = markUp(await author.words({ about: "summary" }), habits.style);
  const described: string[] = [];
  for (const parameter of parameters) {
    const words = await author.words({ about: "parameter", name: parameter.name });
    described.push(...parameterLines(parameter, words, unit, layout));
  }
  const result = await resultLines(unit, author, layout);
  const raised: string[] = [];
  for (const name of outcomesOf(unit).raised) {
    raised.push(...raisesLines(name, await author.words({ about: "raises", name }), layout));
  }

  const sections = [section(HEADINGS.parameters, described, layout), result, section(HEADINGS.raises, raised, layout)];
  const example = section("Examples", author.example, layout);
  const below = (habits.style === "sphinx" ? [example, sections.flat()] : [...sections, example])
    .filter((lines) => lines.length > 0)
    .flatMap((lines) => ["", ...lines]);
  const lines = [...wrapped(summary, `${margin}"""`, ""), ...below];
  const body = lines.length === 1 ? lines : [...(habits.opensBelow ? [""] : []), ...lines];
  const closing = lines.length === 1 ? "" : `\n${margin}`;
  return { start, end, text: `\n${margin}"""${joined(body, margin)}${closing}"""${after}` };
}
