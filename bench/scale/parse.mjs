// The bare parse that a review is measured against: a process that reads each R and Python file of HEAD from git,
// parses it with the grammars that codegloss uses, and does nothing with the tree.
// Usage: node bench/scale/parse.mjs REPOSITORY
import { createRequire } from "node:module";
import { Language, Parser } from "web-tree-sitter";
import { commitSnapshot } from "../../dist/src/git/snapshot.js";

const GRAMMARS = [
  [/\.py$/, "tree-sitter-python/tree-sitter-python.wasm"],
  [/\.r$/i, "@davisvaughan/tree-sitter-r/tree-sitter-r.wasm"],
];
await Parser.init();
const snapshot = await commitSnapshot(process.argv[2], "HEAD");
for (const [extension, grammar] of GRAMMARS) {
  const entries = [...snapshot.entries.values()].filter(({ path }) => extension.test(path));
  if (entries.length === 0) continue;
  const parser = new Parser().setLanguage(await Language.load(createRequire(import.meta.url).resolve(grammar)));
  for (const content of await snapshot.read(entries)) parser.parse(content.toString()).delete();
}
