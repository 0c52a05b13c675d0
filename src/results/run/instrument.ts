import { isUtf8 } from "node:buffer";
import { parse as parseYaml } from "yaml";
import type { Document, ParsedFile } from "../../languages/language.js";
import { lineAt } from "../../languages/source.js";
import type { Project } from "../../program/project.js";
import { groupBy } from "../../sets.js";
import { openDocument } from "../../sources/read.js";
import type { Statement } from "./few.js";
import { type Site, sitesIn } from "./sites.js";

/** A file with its probes. */
export interface Instrumented {
  sites: Site[];
  statements: Statement[];
  /** What takes a script's place. A document stays as it is, and its code is handed over apart. */
  script?: Buffer;
  /** By language: what the harness runs for a document. */
  plans: Map<string, string>;
}

/** Probes add no line, so that every line keeps its number. */
function withProbes(lines: string[], sites: Site[]): string[] {
  const insertions = sites.flatMap((site, order) => {
    const { source, language } = site.file;
    const ends = [site.start, site.end].map((offset) => {
      const line = lineAt(source, offset) - 1;
      return { line, column: offset - (source.lineStarts[line] ?? 0) };
    });
    // A masked credential or a magic has moved what follows it.
    if (ends.some(({ line }) => lines[line]?.length !== source.lines[line]?.length)) return [];
    const [open, close] = site.isTuple ? "()" : ["", ""];
    const texts = [
      `${language.analysis.probe(site.kind)}(${site.id}, ${open}`,
      `${close}${site.input ? `, ${site.input}` : ""}${site.counter ? `, counter=${site.counter}` : ""})`,
    ];
    return ends.map((end, at) => ({ ...end, text: texts[at] as string, order: at === 0 ? order : -order - 1 }));
  });
  const result = [...lines];
  for (const [line, own] of groupBy(insertions, (one) => one.line)) {
    // The outer probe opens first and closes last.
    own.sort((a, b) => b.column - a.column || b.order - a.order);
    result[line] = own.reduce(
      (text, { column, text: added }) => text.slice(0, column) + added + text.slice(column),
      lines[line] ?? "",
    );
  }
  return result;
}

function parametersOf({ parameters }: Document): Record<string, unknown> {
  const customTags = ["!r", "!expr"].map((tag) => ({ tag, resolve: (expression: string) => ({ expression }) }));
  try {
    const given: object = parseYaml(parameters?.join("\n") ?? "", { customTags, logLevel: "error" })?.params ?? {};
    const described = Object.entries(given).map(([name, one]) => {
      const value = typeof one === "object" && one && "value" in one ? one.value : one;
      return [
        `\`${name.replace(/[`\\]/g, "")}\``,
        typeof value === "object" && value && "expression" in value ? value : { value },
      ];
    });
    return Object.fromEntries(described);
  } catch {
    return {};
  }
}

function planOf(file: ParsedFile, document: Document, sites: Site[]): string {
  const pieces = [file, file.inline].flatMap((home) => {
    if (!home) return [];
    const own = sites.filter((site) => site.file === home);
    const lines = withProbes((home.host ? document.inline : document)?.lines ?? [], own);
    return home.chunks.flatMap(({ runs, runsAt, startLine, endLine, isTolerant = false, condition = null }) => {
      const piece = {
        code: lines.slice(startLine - 1, endLine).join("\n"),
        line: startLine,
        isTolerant: isTolerant && !condition,
        condition,
      };
      return runs ? (runsAt ?? [startLine]).map((at) => ({ at, piece })) : [];
    });
  });
  const children = file.interludes.flatMap((one) =>
    "child" in one ? { at: one.line, piece: { child: one.child } } : [],
  );
  const ordered = [...children, ...pieces].sort((a, b) => a.at - b.at).map(({ piece }) => piece);
  return file.language.examples.runtime.encode({ pieces: ordered, params: parametersOf(document) });
}

export function isDocument({ chunks }: Pick<ParsedFile, "chunks">): boolean {
  return chunks[0]?.form !== "script";
}

export function instrumented(path: string, content: Buffer, project: Project): Instrumented {
  const files = project.filesAt(path);
  const found = files.flatMap((file) => [file, file.inline ?? []].flat()).map((file) => sitesIn(file, project));
  const [sites, statements] = [found.flatMap((one) => one.sites), found.flatMap((one) => one.statements)];
  const opened = files.some(isDocument) ? openDocument(path, content) : undefined;
  if (opened && "document" in opened)
    return {
      sites,
      statements,
      plans: new Map(files.map((file) => [file.language.name, planOf(file, opened.document, sites)])),
    };
  // A character for each byte keeps a file in any other encoding as it is.
  const encoding = isUtf8(content) ? "utf8" : "latin1";
  // RStudio runs a script that starts with a byte-order mark, and Rscript does not.
  const text = content.toString(encoding).replace(/^\uFEFF/, "");
  const script = Buffer.from(withProbes(text.split(/\r\n?|\n/), sites).join("\n"), encoding);
  return { sites, statements, script, plans: new Map() };
}
