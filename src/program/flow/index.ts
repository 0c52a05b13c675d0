import type { ParsedFile } from "../../languages/language.js";
import type { Project } from "../project.js";
import type { Node } from "../tree.js";
import { cellOf } from "./cells.js";
import type { Context, FlowOptions, Pass } from "./context.js";
import { type Findings, noFindings } from "./findings.js";
import { type Frame, frameIn, slotsOf } from "./frames.js";
import { invoke } from "./functions.js";
import { executeFile } from "./modules.js";
import { executeBlock } from "./statements.js";
import type { Value } from "./values.js";

/** What the code of one entry point does, with the files that it runs. */
export interface Flow extends Findings {
  entry: ParsedFile;
  /** The entry's top-level variables, when all has run. */
  variables: Map<string, Value>;
  /** It may have others. */
  hidesNames: boolean;
  /** How many steps it took in other files than the entry. */
  borrowed: number;
}

/** A flow, with what its options and its project were asked, and what they said. */
interface Kept {
  flow: Flow;
  suits(options: FlowOptions, project: Project): boolean;
}

type Question = (options: FlowOptions, project: Project) => boolean | undefined;

const kept = new WeakMap<Project["has"], WeakMap<ParsedFile, Kept[]>>();

function followAndKeep(entry: ParsedFile, project: Project, options: FlowOptions): Kept {
  const questions: [Question, answer: boolean][] = [];
  function ask(question: Question): boolean {
    const answer = question(options, project) === true;
    questions.push([question, answer]);
    return answer;
  }
  const noting: FlowOptions = {
    enters: (path, isCalled) => ask((other) => other.enters?.(path, isCalled)),
    inspects: (closure, findings) => ask((other) => other.inspects?.(closure, findings)),
    stopsAt: (file, borrowed) => ask((other) => other.stopsAt?.(file, borrowed)),
    followsInspected: () => ask((other) => other.followsInspected?.()),
  };
  // Another query has another limit, so a file that this one was refused may be within its reach.
  const filesAt = (path: string): ParsedFile[] =>
    ask((_, other) => other.filesAt(path).length > 0) ? project.filesAt(path) : [];
  const flow = follow(entry, { ...project, filesAt }, noting, (context) => executeFile(entry, context));
  return {
    flow,
    suits: (...other) => questions.every(([question, answer]) => (question(...other) === true) === answer),
  };
}

/**
 * Follows a file from top to bottom, into the files that it runs and the functions that it calls. Queries whose options
 * would take the same way share one flow.
 */
export function flowOf(entry: ParsedFile, project: Project, options: FlowOptions = {}): Flow {
  const files = kept.get(project.has) ?? new WeakMap<ParsedFile, Kept[]>();
  const known = files.get(entry) ?? [];
  const found = known.find(({ suits }) => suits(options, project)) ?? followAndKeep(entry, project, options);
  if (!known.includes(found)) kept.set(project.has, files.set(entry, [...known, found]));
  return found.flow;
}

/** Follows some of a file's code by itself, as if all that it reads came from outside. */
export function flowOfCode(statements: Node[], file: ParsedFile, project: Project, options: FlowOptions = {}): Flow {
  return follow(file, project, options, (context) => executeBlock({ statements }, context));
}

function follow(entry: ParsedFile, project: Project, options: FlowOptions, run: (context: Context) => void): Flow {
  const frame = frameIn(undefined);
  const pass: Pass = {
    ...noFindings(),
    entry,
    project,
    options,
    modules: new Map<string, Frame>([[entry.path, frame]]),
    closures: [],
    atEnd: [],
    steps: 0,
    borrowed: 0,
    canvas: { cell: cellOf() },
    inputs: new Map(),
    groupedBy: new Set(),
  };
  const context: Context = {
    pass,
    file: entry,
    frame,
    guard: undefined,
    own: cellOf(),
    mask: undefined,
    isMasked: false,
    role: undefined,
    isSure: true,
    isCaught: false,
    tested: [],
    carried: [],
    needs: undefined,
    call: undefined,
    stack: [],
    files: [],
    loops: 0,
    isInspected: false,
    isDeferred: false,
    isImported: false,
  };
  run(context);
  for (const step of frame.later) step();
  const variables = new Map([...slotsOf(frame)].map(([name, { value }]) => [name, value]));
  const link = (): void => {
    for (let step = pass.atEnd.pop(); step; step = pass.atEnd.pop()) step();
  };
  link();

  const inspected = new Set<Node>();
  for (const closure of pass.closures) if (closure.hasRun) inspected.add(closure.node);
  for (const closure of pass.closures) {
    if (closure.hasRun || inspected.has(closure.node) || !options.inspects?.(closure, pass)) continue;
    inspected.add(closure.node);
    Object.assign(pass, {
      steps: 0,
      seed: undefined,
      device: undefined,
      sink: undefined,
      lastPlot: undefined,
      canvas: { cell: cellOf() },
    });
    const { hidesNames } = frame;
    invoke(closure, undefined, { ...context, own: cellOf(), isInspected: true });
    frame.hidesNames = hidesNames;
  }
  link();
  return { ...pass, variables, hidesNames: frame.hidesNames === true };
}
