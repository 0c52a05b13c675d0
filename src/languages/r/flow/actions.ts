import { type Argument, ambient, argument, type Step, words } from "../../flow.js";
import type { Syntax } from "../../syntax.js";
import { effects } from "../effects.js";
import { RANDOM } from "./names.js";

export const LAST_PLOT = ambient("last plot");
export const DEVICE = ambient("device");
export const SINK = ambient("sink");
const SEED = ambient("seed");

const PATH = "file filename path con dsn input";
const DEVICES = words("png pdf jpeg tiff bmp svg postscript cairo_pdf");
const OPAQUE = words(`load attach list2env eval evalq sys.source load_all sourceCpp sourceDirectory tar_load
  tar_load_everything loadd load.project read_chunk knit_child lazyLoad delayedAssign makeActiveBinding use import_from
  %<-% unpack`);

export function isOpaque(name: string): boolean {
  return OPAQUE.has(name);
}

/** Adds what a call does beyond reading its arguments. */
export function noteCall(step: Step, name: string, call: Syntax, given: Argument[]): void {
  const first = /^(source|set\w*)$/.test(name) ? argument(given, "x file", 0) : undefined;
  if (name === "source" && first && !step.include) step.include = { path: first };
  else if (name === "source" || isOpaque(name)) step.opaque = true;
  if (name === "set" && argument(given, "eval")) step.opaque = true;
  if (/^(assign|exists|data)$/.test(name)) noteNamed(step, name, given);
  if (/^set(names|DT|DF|key|order|colorder)?$/.test(name) && first?.type === "name") step.updates.push(first.value);

  if (name === "set.seed") step.binds.push(SEED);
  if (RANDOM.has(name)) step.reads.push({ name: SEED, node: call, sure: false });
  if (name === "dev.off" || name === "graphics.off" || DEVICES.has(name)) step.binds.push(DEVICE);
  if (name === "sink") step.binds.push(SINK);
  if (name === "ggplot" || name === "qplot") step.binds.push(LAST_PLOT);
  if (name === "ggsave" && given.filter(({ keyword }) => /^(|plot|file(name)?)$/.test(keyword)).length < 2) {
    step.reads.push({ name: LAST_PLOT, node: call, sure: false });
  }

  const effect = name === "cat" && argument(given, "file") ? "write" : effects.get(name);
  if (!effect) return;
  const position = effect === "write" && !/^(sink|save\.image)$/.test(name) && !argument(given, "x object") ? 1 : 0;
  const header = argument(given, "col.names col_names");
  step.actions.push({
    effect,
    call,
    path: /^(read|write|figure)$/.test(effect) ? pathIn(name, given, position) : undefined,
    opens: DEVICES.has(name) || name === "sink",
    headless: /^F(ALSE)?$/.test(header?.value ?? "") || /^(cat|writeLines|write_lines|sink)$/.test(name),
  });
}

function pathIn(name: string, given: Argument[], position: number): Syntax | undefined {
  // It takes a date, and downloads that week's data.
  if (name === "tt_load") return undefined;
  if (name === "save" || name === "cat") return argument(given, "file");
  const [folder, file] = [argument(given, "path"), argument(given, "filename file", position)];
  if (name !== "ggsave" || !folder || !file) return argument(given, PATH, position);
  const part = (value: Syntax): Syntax => ({ ...value, type: "argument", value: "", children: [value] });
  const callee = { ...file, type: "name", value: "file.path", children: [] };
  return { ...file, type: "call", value: "", children: [callee, part(folder), part(file)] };
}

/** These name a variable by a string. */
function noteNamed(step: Step, name: string, given: Argument[]): void {
  const named = name === "data" ? given.filter(({ keyword }) => !keyword) : given.slice(0, 1);
  for (const { value } of named) {
    if (value?.type === "string" || (name === "data" && value?.type === "name")) {
      step.updates.push(value.value);
      step.escapes.push(value.value);
    } else step.opaque = true;
  }
  if (argument(given, "list")) step.opaque = true;
}
