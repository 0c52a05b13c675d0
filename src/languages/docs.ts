import wrapAnsi from "wrap-ansi";
import type { Language, ParsedFile, Unit } from "./language.js";
import type { Span } from "./parser.js";
import type { Syntax } from "./syntax.js";

/** Text in place of a span of a file's `source.text`. */
export interface Splice extends Span {
  text: string;
}

/** A name in documentation, without its stars or quotes. */
export interface DocName extends Span {
  name: string;
}

/** What documentation says of one or more parameters, or of an exception. */
export interface DocEntry extends Span {
  names: DocName[];
  /** All of the span, with spaces for comment marks, so that offsets hold. */
  text: string;
  /** Its words alone, on one line. */
  description: string;
}

/** One sentence that documentation needs. */
export type Ask = { about: "summary" | "returns" | "yields" } | { about: "parameter" | "raises"; name: string };

/** Supplies all that code cannot derive. */
export interface Author {
  /** One line of prose with code spans, and with nothing that either language's tools would run. */
  words(ask: Ask): Promise<string>;
  /** The lines of an example that was run. */
  example: string[];
}

/** Why a fault is left to a person. */
export class Unmendable extends Error {}

export interface Fault {
  /** A `question` is about words that may be stale. It is never mended, and fails no gate. */
  kind: "missing" | "stale" | "question";
  /** One line with code spans. It holds no position, so it tells a fault from others in any version of the file. */
  text: string;
  /** The offset of the words that are wrong. */
  at?: number;
  /** May throw `Unmendable`. */
  mend(author: Author): Promise<Splice[]>;
}

export function question(text: string, at: number): Fault {
  return { kind: "question", text, at, mend: () => Promise.reject(new Unmendable("it is not sure")) };
}

export const UNCLEAR_END = "it is not sure where the entry ends";

/** Documentation that can be held against its function. */
export interface Doc {
  /** The parameters' entries that this function answers for. */
  entries: DocEntry[];
  /** Parameters that have no entry, here or elsewhere, while others do. */
  lacking: string[];
  /** Its list need not be whole, as the function is internal or a decorator may add to it. */
  mayBePartial: boolean;
  /** `maybe` where a decorator or `**kwargs` could take it. */
  takes(name: string): "yes" | "maybe" | "no";
  /** Under each function that shares the documentation and takes the parameter. Null where callers must give it. */
  defaultsOf(name: string): (Syntax | null)[];
  /** The functions that take this parameter, and get its entry from here. */
  borrowersOf(name: string): Promise<Unit[]>;
  add(name: string, words: string): Promise<Splice[]>;
  rename(entry: DocEntry, old: DocName, name: string): Splice[];
  /** Throws `Unmendable` if lines next to it may or may not be its own. */
  remove(entry: DocEntry): Splice[];
  /** Marks up the code spans of a sentence as this documentation does. */
  markUp(words: string): string;
  /** What it gets wrong about returns and raises. `before` is the function before a change. */
  resultFaults(before: Unit | undefined): Fault[];
}

export type Documented =
  | { kind: "nowhere"; write: Fault["mend"] }
  /** Inherited or generated, or not expected of such a function. Nothing can be said of it. */
  | { kind: "elsewhere" }
  | { kind: "here"; doc: Doc };

/** The rest of the repository, as documentation depends on it. */
export interface DocProject {
  paths: ReadonlySet<string>;
  style: "auto" | "numpy" | "google" | "sphinx";
  text(path: string): Promise<string>;
  /** By path, in one read. */
  texts(paths: string[]): Promise<Map<string, string>>;
  /** Those that parse. They are kept, so ask for few. */
  files(paths: string[]): Promise<ParsedFile[]>;
  /** The text of some of the team's own files, to learn their habits from. */
  sample(language: Language): Promise<string>;
  /** The function as it last was with this parameter, if the history shows that. */
  formerly(unit: Unit, parameter: string): Promise<Unit | undefined>;
}

export interface DocRules {
  /** One file's documentation can depend on another's. */
  spansFiles: boolean;
  /** Where units can share a help page: the one that this unit writes to, and those that it takes text from. */
  pagesOf?(unit: Unit): { own: string; inherited: string[] };
  /** The start of a description of a result that says there is none, where the custom is to leave that out. */
  noResult?: RegExp;
  readerOf(file: ParsedFile, project: DocProject): Promise<(unit: Unit) => Documented>;
  /** A comment that documentation tools read. */
  isDocComment(comment: string): boolean;
  /** The docstring and doc comments of a unit, without their examples. */
  proseOf(unit: Unit): Span[];
}

const WIDTH = 79;
const GLUE = "\u00A0";

/** Lines that fit after `margin`, with `hang` before all but the first. A code span is never broken. */
export function wrapped(text: string, margin: string, hang: string): string[] {
  const whole = text.replace(/(`+)[^`]+\1|\\code\{[^}]*\}/g, (span) => span.replaceAll(" ", GLUE));
  const lines = wrapAnsi(whole, Math.max(WIDTH - margin.length - hang.length, 40)).split("\n");
  return lines.map((line, index) => (index > 0 ? hang : "") + line.replaceAll(GLUE, " "));
}

/** The entry next to which one for `name` belongs, so that entries keep the signature's order. */
export function neighbourOf<Entry extends DocEntry>(
  name: string,
  order: string[],
  entries: Entry[],
): Entry | undefined {
  const earlier = order.slice(0, order.indexOf(name));
  return entries.findLast(({ names }) => names.some((other) => earlier.includes(other.name)));
}

/** The words take the entry's names in turn, as in "Longitude and latitude". */
const ENUMERATES = /\b(and|respectively|first|second|former|latter)\b|\w[/&]\w/i;

/** Takes one name out of an entry that has several. Undefined if it is the only one. */
export function nameRemoval({ names, start, text, description }: DocEntry, old: DocName): Splice[] | undefined {
  if (names.length > 1 && ENUMERATES.test(description)) throw new Unmendable("its words describe each name in turn");
  // Stars and a module's name belong to the name that follows them.
  const startOf = (name: DocName): number => start + text.slice(0, name.start - start).search(/[\w.~*\\]*$/);
  const index = names.indexOf(old);
  const [previous, next] = [names[index - 1], names[index + 1]];
  if (next) return [{ start: startOf(old), end: startOf(next), text: "" }];
  return previous && [{ start: previous.end, end: old.end, text: "" }];
}
