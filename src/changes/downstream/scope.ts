import { flatten, isAmbient, type Read, type Routine, type Step, UNKNOWN } from "../../languages/flow.js";
import type { ParsedFile } from "../../languages/language.js";
import type { Syntax } from "../../languages/syntax.js";

/** A file's top level, or one function, with an edge from each step or value to all that it feeds. */
export interface Scope {
  file: ParsedFile;
  /** The step that defines the function. */
  owner: StepNode | undefined;
  parameters: StepNode[];
  steps: StepNode[];
  values: Map<string, Value[]>;
  uses: Use[];
}

export interface StepNode {
  scope: Scope;
  step: Step;
  next: Node[];
  /** The value behind each name that it reads. */
  sources: Map<string, Value>;
  /** The steps that opened the files which it writes to. */
  fills: StepNode[];
  /** It runs whenever its scope does. */
  certain: boolean;
}

export interface Value {
  scope: Scope;
  name: string;
  /** Absent where the values of several branches meet. */
  origin?: StepNode;
  next: Node[];
  /** What it spells, if it is a string. */
  text: string;
  opener?: StepNode;
}

export type Node = StepNode | Value;

export interface Use {
  read: Read;
  node: StepNode;
  /** Absent if nothing in the scope has set the name by then. */
  value: Value | undefined;
}

/** What calling a function does to the names round it. */
export interface Traffic {
  takes: string[];
  changes: string[];
}

const LONGEST_PATH = 300;

/** Stands for a parameter in a text, until a call gives it a value. */
function slot(name: string): string {
  return `\v${name}\v`;
}

export function textAt(node: StepNode, expression: Syntax): string {
  const variable = (name: string): string => node.sources.get(name)?.text ?? outerText(node.scope, name);
  const text = node.scope.file.language.flow.textOf(expression, variable);
  return text.length > LONGEST_PATH ? UNKNOWN : text;
}

function outerText({ owner }: Scope, name: string): string {
  const values = owner?.scope.values.get(name);
  if (!owner || values) return (values?.length === 1 && values[0]?.text) || UNKNOWN;
  return outerText(owner.scope, name);
}

export function scopeOf(
  file: ParsedFile,
  routine: Routine,
  owner: StepNode | undefined,
  traffic: Map<string, Traffic>,
): Scope {
  const scope: Scope = { file, owner, parameters: [], steps: [], values: new Map(), uses: [] };
  const layers = [new Map<string, Value>()];

  function current(name: string): Value | undefined {
    for (let depth = layers.length - 1; depth >= 0; depth--) {
      const value = layers[depth]?.get(name);
      if (value) return value;
    }
    return undefined;
  }

  function define(
    name: string,
    inputs: (Node | undefined)[],
    origin?: StepNode,
    opener?: StepNode,
    text = UNKNOWN,
  ): void {
    const value: Value = { scope, name, origin, next: [], text, opener };
    for (const input of inputs) input?.next.push(value);
    layers.at(-1)?.set(name, value);
    if (!origin) return;
    const known = scope.values.get(name);
    if (known) known.push(value);
    else scope.values.set(name, [value]);
  }

  function note(read: Read, node: StepNode): void {
    const value = current(read.name);
    scope.uses.push({ read, node, value });
    if (!value || node.sources.has(read.name)) return;
    node.sources.set(read.name, value);
    value.next.push(node);
    if (value.opener) node.fills.push(value.opener);
  }

  function add(step: Step, guard: StepNode | undefined, isParameter = false): StepNode {
    const node: StepNode = { scope, step, next: [], sources: new Map(), fills: [], certain: !guard };
    scope.steps.push(node);
    guard?.next.push(node);
    for (const read of step.reads) note(read, node);
    let changed = step.updates;
    for (const call of step.calls) {
      const called = traffic.get(call.name);
      if (!called) continue;
      for (const name of called.takes) note({ name, node: step.node, sure: false }, node);
      changed = [...changed, ...called.changes];
    }
    for (const name of changed.length > 1 ? new Set(changed) : changed) {
      define(name, [node, current(name)], node, current(name)?.opener);
    }
    for (const name of step.binds) {
      const text = isParameter ? slot(name) : step.value ? textAt(node, step.value) : UNKNOWN;
      // `writer = csv.writer(f)` leads to the file that `f` does.
      const opener = step.actions.some(({ opens }) => opens) ? node : isAmbient(name) ? undefined : node.fills[0];
      define(name, [node], node, opener, text);
    }
    if (step.control === "always") for (const body of step.bodies) walk(body, guard);
    else if (step.control) branch(node);
    return node;
  }

  function walk(steps: Step[], guard: StepNode | undefined): void {
    for (const step of steps) add(step, guard);
  }

  function branch(node: StepNode): void {
    const firstUse = scope.uses.length;
    const outcomes = node.step.bodies.map((body) => {
      layers.push(new Map());
      walk(body, node);
      return layers.pop();
    });
    if (node.step.control === "loop") {
      const direct = new Set(node.step.bodies.flat());
      for (const use of scope.uses.slice(firstUse)) {
        const carried = outcomes[0]?.get(use.read.name);
        if (!carried || use.value !== current(use.read.name)) continue;
        carried.next.push(use.node);
        // A step that runs in the first round finds nothing from a round before.
        if (!direct.has(use.node.step)) use.value ??= carried;
      }
    }
    for (const name of new Set(outcomes.flatMap((layer) => [...(layer?.keys() ?? [])]))) {
      const inputs = outcomes.map((layer) => layer?.get(name) ?? current(name));
      define(name, node.step.control === "choice" ? inputs : [...inputs, current(name)]);
    }
  }

  scope.parameters = routine.parameters.map((step) => add(step, undefined, true));
  walk(routine.body, undefined);
  return scope;
}

export function trafficOf({ body }: Routine): Traffic {
  const steps = flatten(body);
  const [takes, set] = [new Set<string>(), new Set<string>()];
  for (const step of steps) {
    for (const { name } of step.reads) if (isAmbient(name) && !set.has(name)) takes.add(name);
    for (const name of step.binds) set.add(name);
  }
  const saves = steps.some((step) => step.actions.some(({ effect }) => effect === "figure"));
  const drawn = saves ? [] : steps.flatMap((step) => [...step.binds, ...step.updates]).filter(isAmbient);
  return { takes: [...takes], changes: [...new Set([...drawn, ...steps.flatMap((step) => step.escapes)])] };
}
