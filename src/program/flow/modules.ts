import { posix } from "node:path";
import type { ParsedFile } from "../../languages/language.js";
import { locate } from "../paths.js";
import { scriptOf } from "../program.js";
import { fileLike, modulePath, submoduleName } from "../project.js";
import type { Export, Imports } from "../tree.js";
import { cellOf } from "./cells.js";
import { type Context, isSureOf, siteOf } from "./context.js";
import { madeOf } from "./expressions.js";
import { type Frame, frameIn, ownSlot, setSlot, slotsOf, topOf } from "./frames.js";
import { executeBlock } from "./statements.js";
import { through, type Value } from "./values.js";
import { define, forgetAll, readVariable } from "./variables.js";

// Code in other files: what is sourced, imported, or a child of a document.

const DEEPEST_FILE = 12;

/** Runs a file's top level in the context's frame. */
export function executeFile(file: ParsedFile, outer: Context): void {
  const { pass, frame } = outer;
  pass.files.add(file);
  const base: Context = { ...outer, file, mask: undefined, isMasked: false, files: [...outer.files, file] };
  const own = cellOf();
  if (file.hasParameters) {
    pass.settings.push({
      file,
      node: { start: 0, end: 0 },
      text: posix.basename(file.path),
      key: ["params"],
      cell: own,
    });
    setSlot(frame, "params", {
      value: { cell: own, setting: { text: posix.basename(file.path), key: ["params"], code: cellOf() } },
    });
  }
  for (const piece of scriptOf(file, pass.project)) {
    if ("statements" in piece) {
      // Each cell of a notebook draws on a figure of its own.
      if (piece.chunk.form !== "script" && file.language.program.sharesObjects) pass.canvas = { cell: cellOf() };
      if (piece.chunk.errorLine) forgetTables(frame);
      executeBlock(piece, { ...base, file: piece.file, isCaught: base.isCaught || piece.chunk.isTolerant === true });
    } else if ("child" in piece) runAt(piece.child, base);
    else if ("defines" in piece) setSlot(frame, piece.defines, { value: { cell: cellOf(), input: piece.defines } });
    else forgetAll(frame);
  }
}

function forgetTables(frame: Frame): void {
  const { hidesNames } = frame;
  forgetAll(frame);
  frame.hidesNames = hidesNames;
}

/** Runs the file or the folder that a path names, at the top level. */
export function runAt(text: string, context: Context): void {
  const { pass, file } = context;
  const frame = topOf(context.frame);
  const location = [file, pass.entry].map(({ path }) => locate(text, path, pass.project)).find((one) => one?.committed);
  const inFolder = pass.project
    .pathsIn(posix.join(posix.dirname(file.path), text))
    .filter((path) => file.language.extension.test(path));
  const paths = location ? [location.name] : inFolder;
  if (paths.length === 0) forgetAll(frame);
  for (const path of paths) {
    const other = fileLike(file, path, pass.project);
    if (!other || context.files.length > DEEPEST_FILE) forgetAll(frame);
    else if (!context.files.includes(other)) executeFile(other, { ...context, frame, guard: context.own });
  }
}

/** The top level of one of the repository's modules, which runs once. */
function moduleAt(path: string, context: Context, isCalled: boolean): Frame | undefined {
  const { pass } = context;
  const known = pass.modules.get(path);
  if (known || context.files.length > DEEPEST_FILE || !pass.options.enters?.(path, isCalled && !context.isInspected))
    return known;
  const file = fileLike(context.file, path, pass.project);
  if (!file) return undefined;
  const frame = frameIn(undefined);
  pass.modules.set(path, frame);
  executeFile(file, {
    ...context,
    frame,
    guard: undefined,
    own: cellOf(),
    stack: [],
    isCaught: true,
    isImported: true,
    needs: undefined,
  });
  return frame;
}

/** What a name from another of the repository's files holds, if that file is followed. */
export function resolved(value: Value, context: Context, isCalled: boolean, hops = 0): Value {
  const { imported } = value;
  const frame = imported && hops < DEEPEST_FILE && moduleAt(imported.path, context, isCalled);
  if (!imported || !frame) return value;
  const slots = imported.name ? [ownSlot(frame, imported.name)] : [...slotsOf(frame).values()];
  const [only] = slots;
  // A name that it lacks may be one that it lost.
  if (!imported.name || !only) return { cell: cellOf(value.cell, ...slots.map((slot) => slot?.value.cell)) };
  return through(resolved(only.value, context, isCalled, hops + 1), value.cell);
}

function importedAs(module: string, name: string, { file, pass }: Context): Value["imported"] {
  const inner = name && modulePath(submoduleName(module, name), file, pass.project);
  const path = inner || modulePath(module, file, pass.project);
  return path && path !== file.path ? { path, name: inner ? "" : name } : undefined;
}

export function executeImports({ names }: Imports, context: Context): void {
  const { pass, file, frame } = context;
  for (const name of names) {
    const { module, member, local, whole = module } = name;
    const cell = siteOf(name, context);
    pass.imports.push({
      file,
      node: name,
      module: whole,
      name: member === "*" ? undefined : member,
      isSure: isSureOf(local, context) && !context.guard,
    });
    if (member !== "*") {
      define(local, { cell, imported: importedAs(module, member ?? "", context) }, name, context);
      continue;
    }
    const path = modulePath(module, file, pass.project);
    const other = path && moduleAt(path, context, true);
    if (!other || other.hidesNames) frame.hidesNames = true;
    for (const [key, { value }] of other ? slotsOf(other) : []) setSlot(frame, key, { value: through(value, cell) });
  }
}

export function readExport(node: Export, context: Context): Value {
  const { pass, file } = context;
  if (!node.through) {
    const columns = file.language.program.catalogue.library(node.module).entry(node.name).columns;
    const cell = context.own;
    return {
      cell,
      table: columns && {
        rows: cell,
        rest: cell,
        columns: new Map(),
        gone: new Map(),
        keys: [],
        sources: [{ columns }],
      },
    };
  }
  const root = readVariable(node.through, { ...context, needs: undefined });
  if (!root.imported || node.end === node.through.end) return root;
  const imported = importedAs(node.module, node.name, context);
  pass.imports.push({ file, node, module: node.module, name: node.name, isSure: isSureOf(node.name, context) });
  // Past the module's own names, as in `config.PATHS.raw`, it depends on the name that it starts from.
  const [, module = "", name = ""] = /^(.*)\.([^.]+)$/.exec(node.module) ?? [];
  const outer = imported ? undefined : (importedAs(module, name, context) ?? root.imported);
  return outer
    ? madeOf([{ cell: root.cell, imported: outer }], context)
    : { cell: cellOf(root.cell, context.own), imported };
}
