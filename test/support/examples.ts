import { spawnSync } from "node:child_process";
import { tmpdir } from "node:os";
import { reviewOf } from "./changes.js";
import { testIf } from "./needs.js";

export const PYTHON = process.env.CODEGLOSS_TEST_PYTHON ?? "python3";

const runs = (program, ...args) => spawnSync(program, args, { cwd: tmpdir() }).status === 0;
const PYTHON_HAS = "import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, ['pytest', 'pandas'])))";
const R_HAS = "stopifnot(nzchar(sapply(c('pkgload', 'testthat', 'dplyr'), function(p) system.file(package = p))))";
// Many files import this one, so each is asked only when a test wants it.
const PRESENT = {
  bubblewrap: once(() => runs("bwrap", "--unshare-all", "--ro-bind", "/", "/", "true")),
  "Python with pytest and pandas": once(() => runs(PYTHON, "-c", PYTHON_HAS)),
  "R with pkgload, testthat and dplyr": once(() => runs("Rscript", "--default-packages=NULL", "-e", R_HAS)),
};

/** A `test` that needs the sandbox and this language, and perhaps something more. */
export function testIn(language, present?: unknown, wanted = "") {
  const lacking = Object.keys(PRESENT).filter(
    (name) => (name === "bubblewrap" || name.startsWith(language)) && !PRESENT[name](),
  );
  if (wanted && !present) lacking.push(wanted);
  return testIf(lacking.length === 0, lacking.join(", and "));
}

const hasPolars = once(() =>
  runs(PYTHON, "-c", "import importlib.util as u, sys; sys.exit(not u.find_spec('polars'))"),
);

export const testWithPolars = (name, body) => testIn("Python", hasPolars(), "polars")(name, body);

export const testWithBubblewrap = (name, body) => testIn("bubblewrap")(name, body);

export function settings(more = {}) {
  return {
    enabled: true,
    python: PYTHON,
    rLibraries: [],
    unsandboxed: false,
    runForks: false,
    env: process.env,
    ...more,
  };
}

/** Reviews a change with examples on. `unit(name)` gives one change of the report. */
export async function examplesOf(before, after, { examples = {}, tests = false, config = {}, ...options }: any = {}) {
  const report = await reviewOf(before, after, {
    examples: settings(examples),
    config: { maxExplanations: 0, ...config, examples: { tests, ...config.examples } },
    ...options,
  });
  return { ...report, unit: (name) => report.changes.find((change) => change.name === name) };
}

/** Both versions of files in which `«old¦new»` marks each edit. */
export function versions(files) {
  const side = (pick) =>
    Object.fromEntries(
      Object.entries<string>(files).map(([path, text]) => [path, text.replace(/«(.*?)¦(.*?)»/gs, pick)]),
    );
  return [side("$1"), side("$2")] as const;
}

/** Starting interpreters is slow, so the tests of one project share one review. */
export function once(work) {
  let result;
  return () => {
    result ??= work();
    return result;
  };
}

export const R_PACKAGE = {
  DESCRIPTION: "Package: lab\nVersion: 0.1\nEncoding: UTF-8\n",
  NAMESPACE: 'exportPattern("^[a-z]")\n',
};
