import type { Node } from "../tree.js";
import type { Cell } from "./cells.js";
import type { Spot } from "./findings.js";
import type { Value } from "./values.js";

export interface Slot {
  value: Value;
  /** The assignment, while what it computed has not been read. */
  unread?: Spot<Node>;
}

/** The variables of a file's top level, of a class's body, or of one call of a function. */
export interface Frame {
  parent: Frame | undefined;
  /** The functions around it, by name. */
  scope: string;
  /** A layer for each branch that is being followed, the innermost last. */
  layers: Map<string, Slot>[];
  /** Names that are not looked for further out, even before they have a value. */
  locals?: ReadonlySet<string>;
  isClass?: boolean;
  returns: Value[];
  /** What decides whether the code from here on runs, since an earlier branch may have left. */
  left?: Cell;
  /** Code that runs once the rest has. */
  later: (() => void)[];
  /** Something may have defined names that it does not spell. */
  hidesNames?: boolean;
  /** What gave such names their values, where that is known: a loaded workspace, or `assign()` in a loop. */
  hidden?: Cell;
}

export function frameIn(parent: Frame | undefined, name = ""): Frame {
  return { parent, scope: parent ? `${parent.scope} ${name}` : "", layers: [new Map()], returns: [], later: [] };
}

export function ownSlot({ layers }: Frame, name: string): Slot | undefined {
  for (let depth = layers.length - 1; depth >= 0; depth--) {
    const slot = layers[depth]?.get(name);
    if (slot) return slot;
  }
  return undefined;
}

/** The frame that answers for a name. */
export function holderOf(name: string, from: Frame | undefined): Frame | undefined {
  for (let frame = from; frame; frame = frame.parent) if (ownSlot(frame, name) || frame.locals?.has(name)) return frame;
  return undefined;
}

export function slotOf(name: string, from: Frame): Slot | undefined {
  const holder = holderOf(name, from);
  return holder && ownSlot(holder, name);
}

export function setSlot({ layers }: Frame, name: string, slot: Slot): void {
  layers.at(-1)?.set(name, slot);
}

export function slotsOf({ layers }: Frame): Map<string, Slot> {
  return layers.length === 1 && layers[0] ? layers[0] : new Map(layers.flatMap((layer) => [...layer]));
}

export function topOf(frame: Frame): Frame {
  return frame.parent ? topOf(frame.parent) : frame;
}

/** Follows each of several ways, of which one is taken, and gives each variable whichever of its values that leaves. */
export function alternatives(frame: Frame, ways: (() => void)[], either: (a: Value, b: Value) => Value): void {
  const outcomes = ways.map((way) => {
    frame.layers.push(new Map());
    way();
    return frame.layers.pop();
  });
  for (const name of new Set(outcomes.flatMap((layer) => [...(layer?.keys() ?? [])]))) {
    const values = outcomes.flatMap((layer) => (layer?.get(name) ?? ownSlot(frame, name))?.value ?? []);
    setSlot(frame, name, { value: values.reduce((a, b) => either(a, b)) });
  }
}
