import type { Tree } from "web-tree-sitter";

/** A cursor in a tree. Nothing else may call the parser's runtime while it is open. */
export interface Walker {
  type(): number;
  field(): number;
  start(): number;
  end(): number;
  /** To the first child, and to the next sibling. Each is false if there is none. */
  down(): boolean | number;
  next(): boolean | number;
  up(): void;
  close(): void;
}

export type Exports = Partial<Record<string, (tree: number) => number>>;

/**
 * The library's own cursor copies its state into WebAssembly for each question, which costs as much as the parse. The
 * functions that it wraps leave that state in place, so they are called directly. That is why its version is pinned.
 * `wasm` is empty if the program around us started the runtime first.
 */
export function walkerOf(tree: Tree, wasm: Exports): Walker {
  if (!wasm._ts_tree_root_node_wasm) return plainWalkerOf(tree);
  const address = (tree as unknown as [number])[0];
  const bound = (name: string): (() => number) =>
    (wasm[`_ts_tree_cursor_${name}_wasm`] as (tree: number) => number).bind(undefined, address);
  wasm._ts_tree_root_node_wasm(address);
  bound("new")();
  return {
    type: bound("current_node_type_id"),
    field: bound("current_field_id"),
    start: bound("start_index"),
    end: bound("end_index"),
    down: bound("goto_first_child"),
    next: bound("goto_next_sibling"),
    up: bound("goto_parent"),
    close: bound("delete"),
  };
}

function plainWalkerOf(tree: Tree): Walker {
  const cursor = tree.walk();
  return {
    type: () => cursor.nodeTypeId,
    field: () => cursor.currentFieldId,
    start: () => cursor.startIndex,
    end: () => cursor.endIndex,
    down: () => cursor.gotoFirstChild(),
    next: () => cursor.gotoNextSibling(),
    up: () => cursor.gotoParent(),
    close: () => cursor.delete(),
  };
}
