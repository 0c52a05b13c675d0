// What the bundle has in another form than the source. None of it changes what the code does.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const IMPORT = /^import\b[^;]*;$/gm;
const NO_KEYS = "__noKeys";

export function adaptedSources(programs) {
  async function load({ path }) {
    // As an object, `z` holds all of zod, with its locales. As a namespace, esbuild keeps only the names in use.
    const text = (await readFile(path, "utf8")).replace('import { z } from "zod"', 'import * as z from "zod"');
    return { contents: withSharedShapes(programs.includes(path) ? withoutTopLevelAwait(text) : text), loader: "ts" };
  }
  function setup(build) {
    // It is undefined, which esbuild cannot tell, and so leaves in.
    build.initialOptions.define = { [NO_KEYS]: "Boolean.noKeys" };
    build.onLoad({ filter: /\.ts$/ }, load);
    build.onEnd(({ outputFiles = [] }) => {
      if (outputFiles.some(({ text }) => text.includes(NO_KEYS)))
        throw new Error('A string in the source holds "{ ...".');
    });
  }
  return { name: "adapted-sources", setup };
}

/**
 * V8 gives each object that starts with a spread and then adds a key a hidden class of its own, which slows all code
 * that reads it: a fifth of a large review. With an empty spread in front, such objects share one.
 */
function withSharedShapes(text) {
  return text.replace(/\{(?=\s+\.\.\.)/g, `{ ...${NO_KEYS},`);
}

/** Modules are required, which cannot wait. As with Node's own, a program that never ends its wait has status 13. */
function withoutTopLevelAwait(text) {
  return `${(text.match(IMPORT) ?? []).join("\n")}
    const unsettled = () => { process.exitCode ??= 13; };
    process.once("beforeExit", unsettled);
    (async () => {${text.replace(/^#!.*/, "").replace(IMPORT, "")}})().then(() => process.off("beforeExit", unsettled));`;
}

/** The catalogues' TOML is parsed and checked here, by the module from tsc that this one stands in for. */
export function parsedCatalogues(root) {
  async function load() {
    const { libraryFilesOf } = await import(pathToFileURL(join(root, "dist/src/program/catalogue/files.js")).href);
    const languages = readdirSync(join(root, "src/languages"), { recursive: true }).flatMap(
      (path) => /^(\w+)[\\/]catalogue$/.exec(path)?.[1] ?? [],
    );
    const texts = languages.sort().map((language) => [language, JSON.stringify([...libraryFilesOf(language)])]);
    return {
      contents: `const texts = ${JSON.stringify(Object.fromEntries(texts))};
        export const libraryFilesOf = (language) => new Map(JSON.parse(texts[language]));`,
    };
  }
  const filter = /src[\\/]program[\\/]catalogue[\\/]files\.ts$/;
  return { name: "parsed-catalogues", setup: (build) => build.onLoad({ filter }, load) };
}

/** The digest that results are cached under is worked out here, since to read the whole build slows every start. */
export function knownDigest(root) {
  function load() {
    const hash = createHash("sha256").update(readFileSync(join(root, "package-lock.json")));
    const files = readdirSync(join(root, "src"), { recursive: true }).filter((file) => /\.(ts|toml|json)$/.test(file));
    for (const file of files.sort()) hash.update(`${file}\0`).update(readFileSync(join(root, "src", file)));
    return { contents: `export const buildDigest = () => "${hash.digest("hex").slice(0, 24)}";` };
  }
  return { name: "known-digest", setup: (build) => build.onLoad({ filter: /src[\\/]cache[\\/]build\.ts$/ }, load) };
}

/** Puts string-width.mjs between wrap-ansi and the package of that name. */
export function plainWidths(root) {
  const resolve = async (build, { importer, resolveDir, kind }) => {
    if (importer.endsWith("string-width.mjs")) {
      return build.resolve("string-width", { kind, resolveDir: join(root, "node_modules/wrap-ansi") });
    }
    const isOurs = resolveDir === join(root, "node_modules/wrap-ansi") && importer;
    return isOurs ? { path: join(root, "scripts/build/string-width.mjs") } : undefined;
  };
  return {
    name: "plain-widths",
    setup: (build) => build.onResolve({ filter: /^string-width$/ }, (args) => resolve(build, args)),
  };
}
