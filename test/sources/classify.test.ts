import { expect, test } from "@jest/globals";
import { configSchema } from "../../src/config/schema.js";
import { classifierFor } from "../../src/sources/classify.js";
import { snapshotOf } from "./support.js";

const silenced = async (path, ignore = []) =>
  (await classifierFor(snapshotOf({}), configSchema.parse({ ignore }))).silenced(path);

test.each([
  ["Scratch\\Old\\", "scratch/old/a.R"],
  ["./scratch ", "scratch/a.R"],
  ["data (old)", "study/data (old)/a.R"],
  ["*.@(R|py)", "study/a.py"],
  ["donne\u0301es", "données/a.R"],
  ["données", "donne\u0301es/a.R"],
])("the pattern %j ignores %j", async (pattern, path) => {
  expect(await silenced(path, [pattern])).toBe("ignored in .codegloss.yml");
  expect(await silenced("other/b.Rmd", [pattern])).toBeUndefined();
});

test("Sphinx's conf.py gets silence, and a package's own does not", async () => {
  const paths = ["docs/conf.py", "pkg/doc/source/conf.py", "pkg/conf.py"];
  expect(await Promise.all(paths.map((path) => silenced(path)))).toEqual([
    "Sphinx's settings",
    "Sphinx's settings",
    undefined,
  ]);
});
