import { configSchema } from "../../src/config/schema.js";
import { checkDocs } from "../../src/docstrings/check.js";
import { mendDocs } from "../../src/docstrings/mend.js";
import { withRewrites } from "../../src/docstrings/rewrites.js";
import { digest } from "../../src/text.js";
import { scriptedModel } from "./changes.js";

export function snapshotOf(files): any {
  const entry = (path) => ({ path, type: "file", size: files[path].length, blob: digest(String(files[path])) });
  return {
    entries: new Map(Object.keys(files).map((path) => [path, entry(path)])),
    read: async (entries) => entries.map(({ path }) => Buffer.from(files[path])),
  };
}

const optionsFor = (files, { base = undefined, config = {} }: any) => ({
  snapshot: snapshotOf(files),
  base: base && snapshotOf({ ...files, ...base }),
  config: configSchema.parse(config),
});

export async function findingsIn(files, options = {}) {
  return (await checkDocs(optionsFor(files, options))).findings.map(({ name, text }) => `${name}: ${text}`);
}

const NO_CACHE = { get: async () => undefined, set: async () => {} };

/** A model that answers each kind of request in its own words. */
export function wordyModel() {
  const model = scriptedModel([""]);
  const kinds = { Summarise: "Do the work.", parameter: "One input.", raise: "If it must.", "": "The result." };
  model.answer = async (messages) => {
    model.prompts.push(messages);
    const request = messages.at(-1).content.split("\n").at(-1);
    const [, text] = Object.entries(kinds).find(([word]) => request.includes(word));
    return { text: messages.some(({ content }) => content === text) ? "Another one." : text, cutOff: false };
  };
  return model;
}

/** By default under `prose: free`. The report, with each file's text afterwards and what a second run would write. */
export async function mended(files, { model = wordyModel(), base, config, ...rest }: any = {}) {
  const options = {
    ...optionsFor(files, { base, config: { prose: "free", ...config } }),
    cache: NO_CACHE,
    openModel: model && (async () => model),
    ...rest,
  };
  const result = await mendDocs(options);
  const texts = Object.fromEntries(result.rewrites.map(({ path, after }) => [path, after.toString()]));
  const again = () => mendDocs({ ...options, snapshot: withRewrites(options.snapshot, result.rewrites) });
  return { ...result, files: { ...files, ...texts }, again };
}

export const indented = (text) => text.replace(/^(?=.)/gm, "    ");
export const def = (signature, doc?, body = "return a") =>
  `def ${signature}:\n${indented(doc ? `"""Does it.\n\n${doc}\n"""\n${body}` : body)}\n`;
export const inClass = (header, body) => `class ${header}:\n${indented(body)}\n`;
export const roxygen = (lines, definition = "f <- function(a, c) a") =>
  `${lines.map((line) => line && `#' ${line}`.trim()).join("\n")}\n${definition}\n`;
export const PACKAGE = { DESCRIPTION: "Package: lab\nRoxygen: list(markdown = TRUE)\n" };
