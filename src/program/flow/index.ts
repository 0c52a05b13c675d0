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
}

/** Follows a file from top to bottom, into the files that it runs and the functions that it calls. */
export function flowOf(entry: ParsedFile, project: Project, options: FlowOptions = {}): Flow {
  return follow(entry, project, options, (context) => executeFile(entry, context));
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
