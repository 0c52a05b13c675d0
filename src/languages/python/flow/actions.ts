import { type Action, type Argument, ambient, argument, type Step, words } from "../../flow.js";
import type { ParsedFile } from "../../language.js";
import { calleeName, type Syntax } from "../../syntax.js";
import { effects } from "../effects.js";
import { importedName } from "../imports.js";
import { MUTATORS } from "./names.js";

export const FIGURE = ambient("figure");
const SEED = ambient("seed");

const LINKS = words("member index call");
const SPECIAL_CALLS = words("open read_text read_bytes write_text write_bytes ExcelWriter PdfPages");
const PATH = "path path_or_buf filepath_or_buffer fname file filename excel_writer io source";
const NEW_FIGURE = /^(figure|subplots|show|close|clf|lmplot|pairplot|catplot|relplot|displot|jointplot|FacetGrid)$/;

/** The variable at the start of `a.b[0].c()`. */
export function rootOf(node: Syntax | undefined): Syntax | undefined {
  return node && LINKS.has(node.type) ? rootOf(node.children[0]) : node;
}

/** Most names do not, and this tells so without spelling them out. */
export function startsAtImport(node: Syntax, file: ParsedFile): boolean {
  return file.imports.has(rootOf(node)?.value ?? "");
}

/** Adds what a call does beyond reading its arguments. */
export function noteCall(step: Step, call: Syntax, given: Argument[], file: ParsedFile): void {
  const [callee] = call.children;
  const name = calleeName(call) ?? "";
  const imported = (callee && startsAtImport(callee, file) && importedName(callee, file)) || "";
  const root = rootOf(callee);
  const receiver = callee?.type === "member" && root?.type === "name" && !imported ? root.value : undefined;
  if (callee?.type === "name" && /^(exec|globals|locals|vars)$/.test(name)) step.opaque = true;
  if (/^(run_line_magic|magic|run_path|load_session)$/.test(name)) step.opaque = true;
  const inPlace = given.some(({ keyword, value }) => keyword === "inplace" && value?.value === "True");
  const direct = callee?.children[0]?.type !== "call";
  if (receiver && direct && (inPlace || MUTATORS.has(name)) && !file.imports.has(receiver)) step.updates.push(receiver);

  if (/^(numpy\.)?random\.seed$/.test(imported)) step.binds.push(SEED);
  else if (/^(numpy\.)?random\./.test(imported) || /^(sample|train_test_split)$/.test(name)) {
    step.reads.push({ name: SEED, node: call, sure: false });
  }

  const action = actionOf(call, given, name, imported);
  // A bare `fit()` or `plot()` that nothing imports is the file's own.
  if (action && (callee?.type !== "name" || imported || name === "open")) step.actions.push(action);
  const plots = /^(matplotlib|seaborn|pylab)\b/.test(imported) || /^(plt|sns|ax\d*|axe?s|fig)$/.test(receiver ?? "");
  if (name === "savefig") step.reads.push({ name: FIGURE, node: call, sure: false });
  else if (plots && NEW_FIGURE.test(name)) step.binds.push(FIGURE);
  else if (plots || action?.effect === "plot") step.updates.push(FIGURE, ...(receiver?.match(/^ax.*/) ?? []));
}

function actionOf(call: Syntax, given: Argument[], name: string, imported: string): Action | undefined {
  if (!effects.has(name) && !SPECIAL_CALLS.has(name) && !imported) return undefined;
  const path = argument(given, PATH, 0);
  const object = call.children[0]?.type === "member" && !imported ? call.children[0].children[0] : undefined;
  if (name === "open") {
    const writes = /[wax]/.test(argument(given, "mode", object ? 0 : 1)?.value ?? "");
    return { effect: writes ? "write" : "read", call, path: object ?? path, opens: writes, headless: true };
  }
  if (/^(read|write)_(text|bytes)$/.test(name)) {
    return { effect: name.startsWith("read") ? "read" : "write", call, path: object, headless: true };
  }
  if (/^(numpy|joblib|torch)\.load$/.test(imported)) return { effect: "read", call, path };
  if (imported === "numpy.save") return { effect: "write", call, path };
  if (/^(joblib\.dump|torch\.save)$/.test(imported)) return { effect: "write", call, path: argument(given, PATH, 1) };
  if (name === "ExcelWriter") return { effect: "write", call, path, opens: true };
  if (name === "PdfPages") return { effect: "figure", call, path, opens: true };
  const effect = effects.get(name);
  if (!effect) return undefined;
  const headless = /^(False|None)$/.test(argument(given, "header")?.value ?? "") || name === "savetxt";
  return { effect, call, path: /^(read|write|figure)$/.test(effect) ? path : undefined, headless };
}
