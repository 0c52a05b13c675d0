import { readText, type Snapshot } from "../git/snapshot.js";
import { summariseComments } from "../languages/comments.js";
import { holdsCode, isJupyter } from "../languages/document.js";
import type { ParsedFile, Unit } from "../languages/language.js";
import { pathsRunBy } from "../languages/lines.js";
import type { Classifier } from "../sources/classify.js";
import { readSources, type Skipped, unparsedIn } from "../sources/read.js";

/** A file that gets a page. */
export interface Source {
  path: string;
  /** One for each language in it. */
  files: ParsedFile[];
  /** In order, without those that only import. */
  units: Unit[];
  /** What its authors say of it as a whole. */
  summary: string;
}

export interface Sources {
  read: Source[];
  skipped: Skipped[];
  /** The paths past the limits. */
  omitted: string[];
  warnings: string[];
}

/** All the syntax trees are held at once. */
export const GUIDE_LIMITS = { files: 500, characters: 5_000_000 };

/** Lines for the interpreter, and bylines. */
const NO_SUMMARY = /^#(!|.*(coding[:=]|\w@\w+\.\w)|\W*(authors?|date|created|by)\b|\W*\w+\.? \d+, \d{4}\W*$).*\n?/gim;

function onlyImports({ form, syntax, file }: Unit): boolean {
  const imports = (statement: Unit["syntax"]): boolean =>
    file.language.isDeclaration(statement) || (statement.type === "call" && pathsRunBy(statement, file).length > 0);
  return form === "statements" && syntax.children.every(imports);
}

function depthOf(path: string): number {
  return path.split("/").length;
}

/** The files to describe, by path. Under the limits, those nearest the root come first. */
export async function sourcesIn(snapshot: Snapshot, classifier: Classifier): Promise<Sources> {
  const entries = [...snapshot.entries.values()]
    .filter(
      ({ path, type }) => type === "file" && holdsCode(path) && !classifier.silenced(path) && !classifier.isTest(path),
    )
    .sort((a, b) => depthOf(a.path) - depthOf(b.path) || (a.path < b.path ? -1 : 1));
  const sources: Sources = { read: [], skipped: [], omitted: [], warnings: [] };
  let [done, characters] = [0, 0];
  for await (const reading of readSources(snapshot, entries)) {
    if (sources.read.length >= GUIDE_LIMITS.files || characters >= GUIDE_LIMITS.characters) break;
    done++;
    if ("skipped" in reading) {
      if (!reading.skipped.reason.startsWith("generated code")) sources.skipped.push(reading.skipped);
      continue;
    }
    const { path, files, warning } = reading;
    const units = files.flatMap((file) => file.units).sort((a, b) => a.startLine - b.startLine);
    const [unparsed] = unparsedIn(files);
    if (unparsed) sources.skipped.push(unparsed);
    if (warning) sources.warnings.push(warning);
    if (!files[0] || units.length === 0) continue;
    characters += files[0].source.text.length;
    const summary = await summaryOf(files[0], snapshot);
    sources.read.push({ path, files, units: units.filter((unit) => !onlyImports(unit)), summary });
  }
  sources.omitted = entries.slice(done).map(({ path }) => path);
  for (const some of [sources.read, sources.skipped]) some.sort((a, b) => (a.path < b.path ? -1 : 1));
  return sources;
}

/** A document's title, a module's docstring, or the comment that heads a script and not just its first unit. */
async function summaryOf({ path, chunks, source, language, units }: ParsedFile, snapshot: Snapshot): Promise<string> {
  if (isJupyter(path)) return "";
  if (chunks[0]?.form !== "script") {
    const header = (await readText(snapshot, path))?.match(/^---\r?\n(.*?)^---/ms)?.[1];
    const title = header?.match(/^title: *(["']?)(.*?)\1\s*$/m)?.[2] ?? "";
    return /^(Untitled|[|>]-?)$/.test(title) ? "" : title;
  }
  const opening = source.text.slice(0, chunks[0].statements[0]?.start);
  const docstring = opening.match(/^[ru]?("""|''')(.*?)\1/ims)?.[2];
  if (docstring) return language.summarise(docstring);
  const comment =
    opening
      .replace(NO_SUMMARY, "")
      .trim()
      .split(/\n\s*\n/)[0] ?? "";
  const [first] = units;
  const isAboutUnit =
    first && !onlyImports(first) && first.documentation.includes(comment.split("\n").at(-1)?.trim() ?? "");
  return isAboutUnit || comment.includes("#'") ? "" : summariseComments(comment);
}
