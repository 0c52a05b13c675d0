import { createRequire } from "node:module";
import { expect, test } from "@jest/globals";
import { Language, Parser } from "web-tree-sitter";
import { languages } from "../../src/languages/index.js";
import { walkerOf } from "../../src/languages/walker.js";
import { readTemplate } from "../../src/package-files.js";

function stepsOf(walker) {
  const steps = [[walker.type(), walker.field(), walker.start(), walker.end()]];
  if (!walker.down()) return steps;
  do steps.push(...stepsOf(walker));
  while (walker.next());
  walker.up();
  return steps;
}

const wasm = {};

test.each(languages)("in $name, the direct walk is that of the library's cursor", async ({ grammar, starterFile }) => {
  await Parser.init(wasm);
  expect(wasm).toHaveProperty("_ts_tree_root_node_wasm");
  const parser = new Parser().setLanguage(await Language.load(createRequire(import.meta.url).resolve(grammar)));
  const tree = parser.parse(
    `x = "größe 😀"\n${"f(".repeat(60)}${")".repeat(60)}\n${readTemplate(`starter/${starterFile}`)}`,
  );
  const [direct, plain] = [wasm, {}].map((exports) => {
    const walker = walkerOf(tree, exports);
    const steps = stepsOf(walker);
    walker.close();
    return steps;
  });
  expect(direct.length).toBeGreaterThan(500);
  expect(direct).toEqual(plain);
});
