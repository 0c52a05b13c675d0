import { chmodSync, cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { build } from "esbuild";
import { chunksOf } from "./chunks.mjs";
import { noticesOf } from "./notices.mjs";
import { adaptedSources, knownDigest, parsedCatalogues, plainWidths } from "./plugins.mjs";

const BUNDLE = "dist/bundle";

const PROGRAMS = { cli: "src/cli/main.ts", action: "action/main.ts", child: "src/server/child/main.ts" };

const launcherOf = (source) => `dist/${source.replace(/ts$/, "js")}`;

/** All of `dist` that the programs run from. */
export const RUNNABLE = [BUNDLE, ...Object.values(PROGRAMS).map(launcherOf)];

/** The start that matters most. Its chunks hold nothing that it does not need. */
const FIRST = [PROGRAMS.cli, "src/cli/review.ts"];

/** PGlite reads files that lie beside its code. The others are optional, and never loaded by what codegloss calls. */
const EXTERNAL = ["@electric-sql/pglite", "pg-native", "ioredis"];

/** Names are kept, so that a stack trace can be read. The licences go in a file of their own. */
const OUTPUT = {
  platform: "node",
  target: "node20.18",
  minifySyntax: true,
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: "none",
};

/** Bundles the programs, and puts a launcher in place of each one's file from tsc. The next run of tsc undoes that. */
export async function bundle(root) {
  const folder = join(root, BUNDLE);
  const options = {
    ...OUTPUT,
    absWorkingDir: root,
    bundle: true,
    // A release is built beside a link to node_modules, whose real path is not to show in the bundle.
    preserveSymlinks: true,
    metafile: true,
  };
  const programs = await build({
    ...options,
    entryPoints: PROGRAMS,
    outdir: folder,
    write: false,
    format: "esm",
    splitting: true,
    external: EXTERNAL,
    // Its ES module declares a `require` of its own, which would hide the chunk's.
    alias: { "web-tree-sitter": "./node_modules/web-tree-sitter/web-tree-sitter.cjs" },
    plugins: [
      parsedCatalogues(root),
      plainWidths(root),
      knownDigest(root),
      adaptedSources(Object.values(PROGRAMS).map((path) => join(root, path))),
    ],
  });
  const chunks = await chunksOf(programs, FIRST, OUTPUT);

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const { file, text } of chunks) writeFileSync(join(folder, file), text);
  cpSync(join(root, "node_modules/web-tree-sitter/web-tree-sitter.wasm"), join(folder, "web-tree-sitter.wasm"));

  const files = Object.fromEntries(chunks.flatMap(({ file, ids }) => ids.map((id) => [id, file])));
  const contents = `import { launch } from "./src/launch/index.ts";
    export const run = (program) => launch(program, { folder: __dirname, chunks: ${JSON.stringify(files)} });`;
  const outfile = join(folder, "launch.cjs");
  const loader = await build({ ...options, stdin: { contents, resolveDir: root }, outfile, format: "cjs" });

  const inputs = [programs, loader].flatMap(({ metafile }) => Object.keys(metafile.inputs));
  writeFileSync(join(folder, "LICENSES.txt"), noticesOf(root, inputs));
  for (const [program, source] of Object.entries(PROGRAMS)) writeLauncher(root, program, source);
}

function writeLauncher(root, program, source) {
  const path = launcherOf(source);
  const launcher = `#!/usr/bin/env node
import { createRequire } from "node:module";

createRequire(import.meta.url)("${posix.relative(posix.dirname(path), BUNDLE)}/launch.cjs").run("${program}");
`;
  writeFileSync(join(root, path), launcher);
  chmodSync(join(root, path), 0o755);
}
