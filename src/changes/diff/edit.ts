import type { Formal } from "../../program/binder.js";
import type { Role } from "../../program/catalogue/traits.js";
import type { Argument, Call, Node } from "../../program/tree.js";
import type { Aligned } from "../align.js";

export type Pair<T = Node> = [before: T, after: T];

/** The nodes around an edit in both versions, the nearest first. */
interface Placed {
  within: Pair[];
}

/** A node that was replaced, or inserted (no `before`), or deleted (no `after`). */
export interface Replacement extends Placed {
  type: "node";
  before: Node | undefined;
  after: Node | undefined;
  /** It is a step of a chain, without the steps before it. */
  isStep: boolean;
  /** Both are branches. Their arms have swapped their `bodies`, or the first two arms their `places`. */
  swapsArms?: "bodies" | "places";
}

/** The arguments that decide one thing, in two versions of a call. */
export interface SlotEdit extends Placed {
  type: "slot";
  calls: Pair<Call>;
  /** The formal's name or the keyword. Empty for the arguments that have neither. */
  name: string;
  role: Role | undefined;
  formals: Pair<Formal | undefined>;
  before: Argument[];
  after: Argument[];
  /** The same difference in detail. */
  inner: Edit[];
}

/** Another function is called, or the same one with its arguments in another order. */
export interface CallEdit extends Placed {
  type: "callee" | "order";
  calls: Pair<Call>;
}

export type Edit = Replacement | SlotEdit | CallEdit;

/** What comparing one kind of node needs of the whole comparison. */
export interface Differ {
  shapeOf(node: Node | undefined): string;
  aligned(olds: Node[], news: Node[]): Aligned<Node>[];
  compare(before: Node | undefined, after: Node | undefined, within: Pair[]): Edit[];
}

export function replaced(
  before: Node | undefined,
  after: Node | undefined,
  within: Pair[],
  isStep = false,
): Replacement[] {
  return [{ type: "node", before, after, within, isStep }];
}

/** The smallest edits. */
export function leavesOf(edits: Edit[]): (Replacement | CallEdit)[] {
  return edits.flatMap((edit) => (edit.type === "slot" ? leavesOf(edit.inner) : edit));
}
