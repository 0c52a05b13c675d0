import type { Call, Formal, Role } from "../../../languages/analysis.js";
import type { ParsedFile } from "../../../languages/language.js";
import type { Syntax } from "../../../languages/syntax.js";

/** The arguments that decide one thing. */
export interface Slot {
  formal: Formal | undefined;
  role: Role | undefined;
  given: Syntax[];
}

export interface BoundCall extends Call {
  slots: Map<string, Slot>;
  /** The key of the slot that a pipe fills. */
  pipedInto: string | undefined;
  /** The statement that assigns its result. */
  assignment: Syntax | undefined;
}

/** Functions differ in what they call these, and some spread them over several arguments. */
const KEYED_BY_ROLE = /^(rows|how|table|keys|formula|sample|groups|seed|path|data)$/;
const UNNAMED = "...";

export function keyOf(name: string, role: Role | undefined): string {
  return role && KEYED_BY_ROLE.test(role) ? `<${role}>` : name;
}

export function keywordOf(given: Syntax): string {
  return given.type === "argument" ? given.value : "";
}

export function valueIn(given: Syntax): Syntax | undefined {
  return given.type === "argument" ? given.children[0] : given;
}

/** The calls under a node, outer ones first. Brackets that are assigned to select nothing, so they are left out. */
export function callsIn(root: Syntax, file: ParsedFile): BoundCall[] {
  const { callAt, keywords } = file.language.analysis;
  const calls: BoundCall[] = [];
  function visit(node: Syntax, parent: Syntax | undefined, assigned: boolean, assignment?: Syntax): void {
    const call = assigned ? undefined : callAt(node, parent, file);
    if (call) calls.push({ ...bind(call, keywords), assignment });
    const holder = node.type === "assign" ? node : node.type === "block" ? undefined : assignment;
    for (const [index, child] of node.children.entries()) {
      visit(child, node, index === 0 && (assigned || node.type === "assign"), holder);
    }
  }
  visit(root, undefined, false);
  return calls;
}

function bind(call: Call, keywords: ReadonlyMap<string, Role>): Omit<BoundCall, "assignment"> {
  const named = (keyword: string): Formal | undefined =>
    call.formals.find(({ name }) => name === keyword) ??
    // The options of tests are often abbreviated: `alt = "less"`.
    call.formals.find(({ name }) => call.topic === "test" && keyword.length > 2 && name.startsWith(keyword));
  const taken = new Set(call.given.map((given) => named(keywordOf(given))));
  const open = call.formals.filter((formal) => formal.positional && !taken.has(formal));
  const next = (): Formal | undefined => (open[0]?.name === UNNAMED ? open[0] : open.shift());
  const piped = call.piped ? next() : undefined;
  const slots = new Map<string, Slot>();
  for (const given of call.given) {
    const keyword = keywordOf(given);
    // After `*args`, no position is known.
    if (keyword === "*") open.length = 0;
    const formal = keyword ? named(keyword) : next();
    if (!valueIn(given)) continue;
    const role = formal ? formal.role : keywords.get(keyword);
    const key = keyOf(formal?.name ?? (keyword || UNNAMED), role);
    const slot = slots.get(key) ?? { formal, role, given: [] };
    slot.given.push(given);
    slots.set(key, slot);
  }
  return { ...call, slots, pipedInto: piped && keyOf(piped.name, piped.role) };
}

export function slotOf(call: BoundCall, role: Role): Slot | undefined {
  return call.slots.get(keyOf("", role));
}

/** With `...` or `**options`, an argument that is not written may still be passed. */
export function hidesArguments({ given }: Call): boolean {
  return given.some((node) => keywordOf(node).startsWith("*") || valueIn(node)?.value === "...");
}
