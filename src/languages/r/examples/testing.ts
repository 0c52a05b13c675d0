import { posix } from "node:path";
import { RECORDED_NOTE, type RecordedTest, type TestingRules } from "../../example-writing.js";
import { packageOf } from "./runtime.js";
import { literal } from "./values.js";

function filesFor(path: string, paths: ReadonlySet<string>): string[] {
  const root = packageOf(path, paths) ?? ".";
  const all = [...paths];
  const folder = posix.join(root, "tests/testthat");
  const tests = all.filter((other) => other.startsWith(`${folder}/test`));
  if (tests.length === 0 && all.some((other) => other.startsWith(posix.join(root, "inst/tinytest/")))) return [];
  const stem = posix
    .basename(path)
    .replace(/\.r$/i, "")
    .replace(/[^\w.-]/g, "-");
  const plain = (name: string): string => name.toLowerCase().replaceAll("_", "-");
  const fresh = `${folder}/test-${stem}.R`;
  return [...tests.filter((test) => plain(test) === plain(fresh)), fresh];
}

/** Later lines of a message hold bullets whose look depends on the terminal. */
function opening(message: string): string {
  return literal(
    message
      .replace(/^Error: /, "")
      .split("\n")[0]
      ?.slice(0, 80) ?? "",
  );
}

function bodyOf({ load, imports, setup, call, checks, error, warnings }: RecordedTest, path: string): string[] {
  const run = `result <- ${call}`;
  const [warning, another] = warnings;
  const warned = another
    ? `suppressWarnings(${run})`
    : `expect_warning(${run}, ${opening(warning ?? "")}, fixed = TRUE)`;
  return [
    `# ${RECORDED_NOTE}`,
    ...load.map((script) => `source(${literal(posix.relative(posix.dirname(path), script))}, local = TRUE)`),
    ...imports,
    ...setup,
    ...(error ? [`expect_error(${call}, ${opening(error.message)}, fixed = TRUE)`] : [warning ? warned : run]),
    ...checks.map(({ actual, expected }) => `expect_equal(${actual}, ${expected})`),
  ];
}

export const testing: TestingRules = {
  filesFor,
  frameworkOf: () => "testthat",
  nameOf: ({ name }, index) => `${name}() works as recorded${index > 0 ? ` (${index + 1})` : ""}`,
  write: (tests, { path }) =>
    tests
      .map(
        (test) =>
          `test_that(${literal(test.name)}, {\n${bodyOf(test, path)
            .join("\n")
            .replace(/^(?=.)/gm, "  ")}\n})`,
      )
      .join("\n\n"),
  gap: 1,
};
