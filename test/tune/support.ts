import { readFileSync } from "node:fs";
import { join } from "node:path";
import { codeglossJson } from "../support/cli.js";
import { PYTHON } from "../support/examples.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

export function repositoryWith(files) {
  const repository = temporaryRepository();
  return { ...repository, head: repository.commit(files) };
}

/** A Python package of `size` functions, each with three tests. */
export function scales(size, factor = 1) {
  const numbers = Array.from({ length: size }, (_, index) => index + 2);
  const tests = (n) => [1, 2, 3].map((x) => `    assert lab.times_${n}(${x}) == ${x * n * factor}\n`).join("");
  return {
    "lab/__init__.py": numbers.map((n) => `def times_${n}(value):\n    return value * ${n * factor}\n`).join("\n\n"),
    "tests/test_lab.py": `import lab\n${numbers.map((n) => `\n\ndef test_${n}():\n${tests(n)}`).join("")}`,
  };
}

export async function exported(dir, ...flags) {
  const folder = temporaryFolder();
  const report = await codeglossJson(["tune", "--export", folder, "--python", PYTHON, ...flags], dir);
  const rowsOf = (name) =>
    readFileSync(join(folder, name), "utf8")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  const records = rowsOf("train.jsonl");
  const code = records.flatMap(({ kind, text }) => (kind === "code" ? text : [])).join("\n");
  return { ...report, records, code, heldOut: rowsOf("held-out.jsonl") };
}
