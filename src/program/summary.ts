import { z } from "zod";
import { oncePerFile, statementsOf } from "../languages/files.js";
import { languages } from "../languages/index.js";
import type { Language, ParsedFile, Unit } from "../languages/language.js";
import { assignedName, calleeName, nodesOf, type Syntax } from "../languages/syntax.js";
import { type Deeds, deedsIn, deedsSchema } from "./deeds.js";

const storedSchema = z.object({
  language: z.string(),
  isScript: z.boolean(),
  /** Of its code, which is what a limit on parsing counts. */
  characters: z.int(),
  imports: z.array(z.object({ local: z.string(), module: z.string(), member: z.string().optional() })),
  /** In the order of the file's units: the top-level names that each gives values, and all the names in it. */
  units: z.array(z.object({ binds: z.array(z.string()), names: z.array(z.string()), saves: z.boolean() })),
  /** What running the file does, without the bodies of its functions. */
  top: deedsSchema,
  /** What calling each of its top-level names may do. */
  definitions: z.array(z.tuple([z.string(), deedsSchema])),
});

/**
 * What other files' queries need to know of a file, so that it need not be parsed. It comes from the file's content
 * alone and holds only names, so it can be cached by blob.
 */
export type Summary = Omit<z.infer<typeof storedSchema>, "language"> & { path: string; language: Language };

/** The top-level names that a unit gives values. */
export function namesBoundBy(unit: Unit | undefined): string[] {
  if (!unit) return [];
  if (unit.form !== "statements") return [unit.owner?.split(".")[0] ?? unit.name, ...(unit.aliases ?? [])];
  const { importsOf } = unit.file.language;
  const names = nodesOf(unit.syntax).flatMap((node) => [
    ...namesAssignedBy(node),
    ...importsOf(node).map(({ local }) => local),
  ]);
  return [...new Set([...names, unit.isNamed ? unit.name : undefined].filter((name): name is string => !!name))];
}

function namesAssignedBy(node: Syntax): string[] {
  if (node.type !== "assign") return [];
  const [target] = node.children;
  return [assignedName(node) ?? "", ...(target?.type === "tuple" ? target.children.map(({ value }) => value) : [])];
}

/** Whether the code itself writes a file or a figure, fits a model or runs a test. */
export function saves(nodes: Syntax[], { program }: Language): boolean {
  const makers = program.catalogue.namesThat("write", "figure", "model", "test");
  return nodes.some((node) => node.type === "call" && makers.has(calleeName(node) ?? ""));
}

function unitSummary(unit: Unit): Summary["units"][number] {
  const nodes = nodesOf(unit.syntax);
  const names = new Set<string>();
  for (const { type, value } of nodes) if (type === "name") names.add(value);
  return { binds: namesBoundBy(unit), names: [...names], saves: saves(nodes, unit.file.language) };
}

/** Sorts the top level into what runs at once, and what runs when a name is called. */
function deedsOfFile(file: ParsedFile): Pick<Summary, "top" | "definitions"> {
  const definitions: [string, Deeds][] = [];
  const bodies = new Set<Syntax>();
  function visit(node: Syntax): void {
    const value = node.children.at(-1);
    const names = node.type === "definition" ? [node.value] : namesAssignedBy(node);
    if (value && value.type !== "class" && names.length > 0) {
      const deeds = deedsIn([value], file);
      for (const name of names) definitions.push([name, deeds]);
      const body = value.type === "function" && value.children.at(-1);
      if (body) bodies.add(body);
    }
    if (node.type !== "function") for (const child of node.children) visit(child);
  }
  const statements = [file, file.inline].flatMap((home) => (home ? statementsOf(home) : []));
  for (const statement of statements) visit(statement);
  const top = deedsIn(statements, file, bodies);
  // A child document may do anything, and a header's parameters are settings that are read.
  top.makes ||= file.interludes.some((interlude) => "child" in interlude);
  top.reads ||= file.hasParameters;
  return { top, definitions };
}

export const summaryOf = oncePerFile(
  (file): Summary => ({
    path: file.path,
    language: file.language,
    isScript: file.chunks[0]?.form === "script",
    characters: file.source.text.length,
    imports: [...file.imports.values()].flatMap(({ local, module, member }) =>
      // What R attaches is given as a string, which may be anything.
      local || member ? { local, module, member } : [],
    ),
    units: file.units.map(unitSummary),
    ...deedsOfFile(file),
  }),
);

/** The summaries of one file, which has one for each of its languages. */
export function encodeSummaries(summaries: Summary[]): string {
  return JSON.stringify(summaries.map(({ path: _, language, ...rest }) => ({ ...rest, language: language.name })));
}

/** Undefined if the text is not what `encodeSummaries` gives. */
export function decodeSummaries(text: string, path: string): Summary[] | undefined {
  let stored: z.infer<typeof storedSchema>[];
  try {
    stored = z.array(storedSchema).parse(JSON.parse(text));
  } catch {
    return undefined;
  }
  const summaries = stored.flatMap((one) => {
    const language = languages.find(({ name }) => name === one.language);
    return language ? { ...one, language, path } : [];
  });
  return summaries.length === stored.length ? summaries : undefined;
}
