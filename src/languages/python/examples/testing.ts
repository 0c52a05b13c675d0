import { posix } from "node:path";
import {
  type Check,
  type Framework,
  RECORDED_NOTE,
  type RecordedTest,
  type TestingRules,
} from "../../example-writing.js";
import { literal } from "./literals.js";

function filesFor(path: string, paths: ReadonlySet<string>): string[] {
  const stem = posix
    .basename(path.replace(/(\/__init__)?\.py$/i, ""))
    .replace(/^_+/, "")
    .replace(/\W/g, "_");
  const tests = [...paths].filter((other) => /(^|\/)(test_[^/]*|[^/]*_test)\.py$/.test(other));
  const nearest = (a: string, b: string): number =>
    sharedLength(b, path) - sharedLength(a, path) || a.length - b.length;
  const own = tests.filter((test) => [`test_${stem}.py`, `${stem}_test.py`].includes(posix.basename(test)));
  const [neighbour = "tests/test_.py"] = tests.sort(nearest);
  const name = neighbour.endsWith("_test.py") ? `${stem}_test.py` : `test_${stem}.py`;
  return [...own.sort(nearest), posix.join(posix.dirname(neighbour), name)];
}

function sharedLength(a: string, b: string): number {
  const others = posix.dirname(b).split("/");
  return posix
    .dirname(a)
    .split("/")
    .filter((folder) => others.includes(folder)).length;
}

function assertion({ actual, expected, near }: Check, framework: Framework): string {
  const isSingleton = /^(None|True|False)$/.test(expected);
  if (framework === "pytest") {
    return `assert ${actual} ${isSingleton ? "is" : "=="} ${near ? `pytest.approx(${expected})` : expected}`;
  }
  return `self.assert${isSingleton ? "Is" : near && /^[-\d]/.test(expected) ? "AlmostEqual" : "Equal"}(${actual}, ${expected})`;
}

function indented(text: string): string {
  return text.replace(/^(?=.)/gm, "    ");
}

function bodyOf(test: RecordedTest, path: string, framework: Framework): { imports: string[]; lines: string[] } {
  const imports = [...test.imports];
  const lines: string[] = [];
  const script = test.load.at(-1);
  if (script && test.takes.length > 0) {
    imports.push("import runpy", "from pathlib import Path");
    lines.push(
      `script = runpy.run_path(str(Path(__file__).parents[${path.split("/").length - 1}] / ${literal(script)}))`,
    );
    lines.push(...test.takes.map((name) => `${name} = script[${literal(name)}]`));
  }
  lines.push(...test.setup);
  const [raises, warns] =
    framework === "pytest" ? ["pytest.raises", "pytest.warns"] : ["self.assertRaises", "self.assertWarns"];
  if (test.error) {
    const module = test.error.class.slice(0, test.error.class.lastIndexOf("."));
    if (module !== "builtins") imports.push(`import ${module}`);
    lines.push(`with ${raises}(${test.error.class.replace(/^builtins\./, "")}):`, indented(test.call));
  } else {
    const run = `result = ${test.call}`;
    lines.push(...(test.warnings.length > 0 ? [`with ${warns}(Warning):`, indented(run)] : [run]));
    lines.push(...test.checks.map((check) => assertion(check, framework)));
  }
  if (lines.some((line) => line.includes("pytest."))) imports.push("import pytest");
  return { imports, lines };
}

function write(tests: RecordedTest[], into: { path: string; framework: Framework; text: string }): string {
  const { path, framework, text } = into;
  const present = text.split(/\r?\n/);
  const atTop = new Set(framework === "unittest" && !present.includes("import unittest") ? ["import unittest"] : []);
  const functions = tests.map((test) => {
    const { imports, lines } = bodyOf(test, path, framework);
    const missing = [...new Set(imports)].filter((line) => !present.includes(line));
    // In a file that exists, imports stay with the test, so that it can be inserted in one place.
    for (const line of missing) if (!text || line.endsWith("*")) atTop.add(line);
    const local = missing.filter((line) => !atTop.has(line));
    const body = [`"""${RECORDED_NOTE}"""`, ...local, ...(local.length > 0 ? [""] : []), ...lines];
    return `def ${test.name}(${framework === "pytest" ? "" : "self"}):\n${indented(body.join("\n"))}`;
  });
  const title = (tests[0]?.name ?? "").replace(/(?:^|_+)(.)/g, (_, letter: string) => letter.toUpperCase());
  const blocks =
    framework === "pytest" ? functions : [`class ${title}(unittest.TestCase):\n${indented(functions.join("\n\n"))}`];
  const header = [...atTop].sort(
    (a, b) => Number(a.startsWith("from")) - Number(b.startsWith("from")) || a.localeCompare(b),
  );
  return [header.join("\n"), ...blocks].filter(Boolean).join("\n\n\n");
}

export const testing: TestingRules = {
  filesFor,
  frameworkOf: (sample) => (sample?.includes("TestCase") && !sample.includes("pytest") ? "unittest" : "pytest"),
  nameOf: ({ name }, index) =>
    `test_${name.toLowerCase().split(/[._]+/).filter(Boolean).join("_")}_as_recorded${index > 0 ? `_${index + 1}` : ""}`,
  write,
  gap: 2,
};
