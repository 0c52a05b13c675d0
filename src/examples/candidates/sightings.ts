import { expressionAt, type Line, walk } from "../../languages/examples.js";
import type { ParsedFile } from "../../languages/language.js";
import { freeNamesIn, lineOf } from "../../languages/lines.js";
import { calleeName, nodesOf, type Syntax } from "../../languages/syntax.js";
import type { Candidate } from "./candidate.js";
import type { Snippet } from "./snippet.js";

/** Code that runs from top to bottom: a test file, one function's examples, a README. */
export interface Passage {
  /** What it can use without defining it. */
  given: Line[];
  pieces: Snippet[];
}

export interface Quarry {
  /** The names that lead to the changed code. */
  entries: ReadonlySet<string>;
  /** It is a method, so whatever is done with an object may run it, or change what it sees. */
  stateful: boolean;
  paths: ReadonlySet<string>;
}

export type Sighting = Pick<Candidate, "imports" | "setup" | "call"> & {
  /** The same for the rows of one table of cases. */
  site: Syntax;
};

const MOST = { sightings: 1500, setupLines: 25, setupCharacters: 3000, callCharacters: 1000 };
const DEFERRED = /^(function|lambda|\w+_comprehension|generator_expression)$/;

/** The calls that lead to an entry, each with the earlier statements that it needs. */
export function sightingsIn({ given, pieces }: Passage, quarry: Quarry): Sighting[] {
  const found: Sighting[] = [];
  const lines = new Map<Syntax, Line>();

  function read(statements: Syntax[], file: ParsedFile, earlier: Line[], leads: Set<string>): void {
    const { importsIn, bodiesOf, assertedIn } = file.language.examples.mining;
    const mentions = (node: Syntax): boolean =>
      nodesOf(node).some(({ type, value }) => type === "name" && (quarry.entries.has(value) || leads.has(value)));
    for (const statement of statements) {
      if (found.length >= MOST.sightings) return;
      const imports = importsIn(statement, file, quarry.paths);
      if (imports.length > 0) {
        earlier.push(...imports);
        continue;
      }
      const matters = mentions(statement);
      const bodies = matters ? bodiesOf(statement, file, earlier) : undefined;
      for (const body of bodies ?? []) {
        const [inner, innerLeads] = [[...earlier], new Set(leads)];
        for (const line of body.given) add(line, inner, innerLeads);
        read(body.statements, file, inner, innerLeads);
      }
      const asserted = assertedIn(statement, file);
      for (const observed of matters && !bodies ? (asserted ?? computedBy(statement)) : []) {
        const reads = freeNamesIn(typeof observed === "string" ? statement : observed);
        const calls = typeof observed === "string" ? [{ call: observed, reads }] : callsIn(observed, file, leads);
        for (const { call, reads } of calls) {
          const slice = call.length <= MOST.callCharacters && sliceFor(reads, earlier);
          if (slice) found.push({ ...slice, call, site: statement });
        }
        const updates = reads.filter((name) => leads.has(name));
        if (quarry.stateful && typeof observed !== "string" && observed.type === "call" && updates.length > 0) {
          if (statement.type !== "assign")
            earlier.push({ text: expressionAt(file, observed), reads, binds: [], updates });
          if (statement === observed) lines.set(statement, { text: "", reads: [], binds: [], updates: [] });
        }
      }
      const line = lines.get(statement) ?? lineOf(statement, file);
      lines.set(statement, line);
      const holdsAssertion = statement.type !== "definition" && /\b(assert|expect_|pytest\.raises)/.test(line.text);
      if (!asserted && !holdsAssertion) add(line, earlier, leads);
    }
  }

  function add(line: Line, earlier: Line[], leads: Set<string>): void {
    const words = line.text.split(/[^\p{L}\d_.]+/u).flatMap((word) => [word, ...word.split(".")]);
    const isLead = !line.isImport && words.some((word) => quarry.entries.has(word) || leads.has(word));
    for (const name of line.binds) isLead ? leads.add(name) : leads.delete(name);
    earlier.push(line);
  }

  /** The innermost expressions that use an entry to the end: `f(x)(y)` out of `plot(f(x)(y))`. */
  function callsIn(root: Syntax, file: ParsedFile, leads: Set<string>): { call: string; reads: string[] }[] {
    const { continues, isPiped } = file.language.examples.mining;
    const chosen = new Set<Syntax>();
    walk(root, (node, above) => {
      if (node.type !== "name" || !(quarry.entries.has(node.value) || leads.has(node.value))) return;
      const path = [node, ...above];
      let top = above[0]?.type === "member" ? 1 : 0;
      for (let [inner, outer] = path.slice(top); inner && outer && continues(outer, inner); )
        [inner, outer] = path.slice(++top);
      const [use = node, parent] = path.slice(top);
      const isCalled = path.slice(0, top + 1).some(({ type }) => type === "call");
      if (above.some(({ type }) => DEFERRED.test(type)) || (quarry.stateful && root !== node)) chosen.add(root);
      else if (!isCalled && quarry.entries.has(node.value) && calleeName(root)) chosen.add(root);
      else if (isCalled && parent && isPiped(use, parent)) {
        chosen.add({ ...parent, end: use.end, children: parent.children.slice(0, parent.children.indexOf(use) + 1) });
      } else if (isCalled) chosen.add(use);
    });
    return [...chosen].map((node) => ({ call: expressionAt(file, node), reads: freeNamesIn(node) }));
  }

  const [earlier, leads] = [[] as Line[], new Set<string>()];
  for (const line of given) add(line, earlier, leads);
  for (const { statements, file } of pieces) read(statements, file, earlier, leads);
  return found;
}

function computedBy(statement: Syntax): Syntax[] {
  const value = statement.type === "assign" ? statement.children.at(-1) : statement;
  return value && !/^(definition|function|return|raise|assign|\w+_statement)$/.test(value.type) ? [value] : [];
}

function sliceFor(reads: string[], earlier: Line[]): Pick<Candidate, "imports" | "setup"> | undefined {
  const needed = new Set(reads);
  const [imports, setup]: [string[], string[]] = [[], []];
  for (const line of earlier.toReversed()) {
    const isNeeded = [...line.binds, ...line.updates].some((name) => needed.has(name));
    if (line.isImport && (isNeeded || line.binds.length === 0)) imports.unshift(line.text);
    if (line.isImport || !isNeeded) continue;
    for (const name of line.binds) needed.delete(name);
    for (const name of line.reads) needed.add(name);
    setup.unshift(line.text);
  }
  const fits = setup.length <= MOST.setupLines && setup.join("").length <= MOST.setupCharacters;
  return fits ? { imports: [...new Set(imports)], setup } : undefined;
}
