import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "@jest/globals";
import { examplesOf, PYTHON, R_PACKAGE, testIn, versions } from "../support/examples.js";
import { codegloss, codeglossJson } from "../support/in-process.js";
import { temporaryFolder, temporaryRepository } from "../support/repository.js";

const [withPython, withR] = [testIn("Python"), testIn("R")];
const DOSE = 'def dose(weight):\n    """>>> dose(10)"""\n    return weight * «2¦3»\n';
const R_DOSE = "#' @examples\n#' dose(10)\ndose <- function(weight) weight * «2¦3»\n";
const DIFFERENCE = [{ before: "20", after: "30" }];

function write(folder, files) {
  for (const [path, text] of Object.entries<string>(files)) {
    mkdirSync(join(folder, path, ".."), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/** A virtualenv with these files in its site-packages. */
function virtualenv(files = {}, folder = join(temporaryFolder(), "env")) {
  execFileSync(PYTHON, ["-m", "venv", "--without-pip", folder]);
  const ask = ["-c", "import site; print(site.getsitepackages()[0], end='')"];
  write(execFileSync(join(folder, "bin/python"), ask, { encoding: "utf8" }), files);
  return folder;
}

function rLibrary(name, code) {
  const source = write(temporaryFolder(), {
    ...R_PACKAGE,
    DESCRIPTION: `Package: ${name}\nVersion: 9.0\n`,
    "R/code.R": code,
  });
  const library = temporaryFolder();
  const quick = 'c("--no-byte-compile", "--no-test-load", "--no-docs", "--no-staged-install")';
  execFileSync(
    "Rscript",
    ["-e", `install.packages("${source}", "${library}", NULL, type = "source", INSTALL_opts = ${quick})`],
    {
      stdio: "pipe",
    },
  );
  return library;
}

describe("with another copy of the package installed", () => {
  const OTHER = { "lab/__init__.py": "def dose(weight):\n    return 999\n" };
  const finderFor = (folder) => `import sys
from importlib.machinery import PathFinder
class Finder:
    def find_spec(name, path=None, target=None):
        return PathFinder.find_spec(name, ["${folder}"]) if name == "lab" else None
sys.meta_path.insert(0, Finder)
`;
  const INSTALLS = {
    normally: () => OTHER,
    "as editable, by a path": (folder) => ({ "__editable__.lab.pth": `${folder}\n` }),
    "as editable, by a finder": (folder) => ({ "lab_finder.py": finderFor(folder), "lab.pth": "import lab_finder\n" }),
  };
  for (const [how, files] of Object.entries(INSTALLS)) {
    withPython(`${how}, each side runs its own Python code, with or without the sandbox`, async () => {
      const python = virtualenv(files(write(temporaryFolder(), OTHER)));
      const installed = execFileSync(join(python, "bin/python"), ["-c", "import lab; print(lab.dose(10), end='')"]);
      expect(String(installed)).toBe("999");
      for (const unsandboxed of [false, true]) {
        const { unit } = await examplesOf(...versions({ "src/lab/__init__.py": DOSE }), {
          examples: { python, unsandboxed },
        });
        expect(unit("dose").examples).toMatchObject(DIFFERENCE);
      }
    });
  }

  withPython("a call that loads a module of the installed copy is discarded", async () => {
    const python = virtualenv({ ...OTHER, "lab/rates.py": "RATE = 999\n" });
    const code = `import site
__path__.append(site.getsitepackages()[0] + "/lab")
from .rates import RATE


def dose(weight):
    return weight * RATE * «2¦3»
`;
    const { unit } = await examplesOf(...versions({ "lab/__init__.py": code }), { examples: { python } });
    expect(unit("dose")).toMatchObject({
      examples: [],
      trial: { problems: ["`lab.rates` was loaded from outside the code under review"] },
    });
  });

  withR("each side runs its own R code, even through `library()` and `::`", async () => {
    const rLibraries = [rLibrary("lab", "dose <- function(weight) 999")];
    const files = { ...R_PACKAGE, "R/dose.R": R_DOSE.replace("#' dose", "#' library(lab)\n#' lab::dose") };
    const { unit } = await examplesOf(...versions(files), { examples: { rLibraries } });
    expect(unit("dose").examples).toMatchObject([{ ...DIFFERENCE[0], call: "lab::dose(10)" }]);
  });
});

withR("a library in renv's layout, with links into its cache, supplies a dependency", async () => {
  const library = temporaryFolder();
  const platform = join(library, "linux-debian/R-4/x86_64-pc-linux-gnu");
  mkdirSync(platform, { recursive: true });
  symlinkSync(join(rLibrary("rates", "rate <- function() 10"), "rates"), join(platform, "rates"));
  const change = versions({
    "dose.R": "dose <- function() rates::rate() * «2¦3»\n",
    ".Rprofile": 'stop("renv/activate.R ran")\n',
  });
  expect((await examplesOf(...change, { examples: { rLibraries: [library] } })).unit("dose").examples).toMatchObject(
    DIFFERENCE,
  );
  expect((await examplesOf(...change)).unit("dose").trial.problems).toEqual([
    expect.stringMatching(/^a package is missing.*rates/),
  ]);
});

withR("a package's own data and internal data are there once examples.data names them", async () => {
  const folder = temporaryFolder();
  execFileSync("Rscript", ["-e", 'rate <- 2; save(rate, file = "a"); base <- 5; save(base, file = "b")'], {
    cwd: folder,
  });
  const data = { "data/rate.rda": readFileSync(join(folder, "a")), "R/sysdata.rda": readFileSync(join(folder, "b")) };
  const [before, after] = versions({
    ...R_PACKAGE,
    DESCRIPTION: `${R_PACKAGE.DESCRIPTION}LazyData: true\n`,
    "R/dose.R": "dose <- function() rate * base * «2¦3»\n",
  });
  const config = { examples: { data: Object.keys(data) } };
  expect((await examplesOf({ ...before, ...data }, after, { config })).unit("dose").examples).toMatchObject(DIFFERENCE);
});

withR("a package that does not load is named with the cause", async () => {
  const files = { ...R_PACKAGE, NAMESPACE: "import(absent.package)\n", "R/dose.R": R_DOSE };
  const { warnings } = await examplesOf(...versions(files));
  expect(warnings).toEqual([
    expect.stringMatching(/^No examples for `R\/dose.R`: The project does not load: .*absent\.package/),
  ]);
});

withPython("a missing interpreter costs only its own language's examples", async () => {
  const change = versions({ "dose.py": DOSE, "dose.R": R_DOSE });
  const { changes, warnings } = await examplesOf(...change, { examples: { rscript: temporaryFolder() } });
  expect(warnings).toEqual([
    "No R examples: What --rscript names is neither Rscript nor an environment that holds it.",
  ]);
  expect(changes.find(({ path }) => path === "dose.py").examples).toMatchObject(DIFFERENCE);
});

test("an interpreter that the change holds is not started", async () => {
  const started = join(temporaryFolder(), "started");
  const repository = temporaryRepository();
  const [before, after] = versions({ "dose.py": DOSE });
  repository.commit(before);
  mkdirSync(join(repository.dir, ".venv/bin"), { recursive: true });
  writeFileSync(join(repository.dir, ".venv/bin/python3"), `#!/bin/sh\ntouch ${started}\n`, { mode: 0o755 });
  repository.commit(after);
  const args = ["review", "--base", "HEAD~1", "--examples", "--unsandboxed"];
  const named = await codeglossJson([...args, "--python", ".venv"], repository.dir);
  const found = await codeglossJson(args, repository.dir, { PATH: `${repository.dir}/.venv/bin:${process.env.PATH}` });
  for (const { warnings } of [named, found])
    expect(warnings).toEqual([expect.stringContaining("is part of the code under review")]);
  expect(existsSync(started)).toBe(false);
});

withPython("a virtualenv that is in the checkout but not committed is used", async () => {
  const repository = temporaryRepository();
  const [before, after] = versions({ "dose.py": DOSE, ".gitignore": ".venv\n" });
  repository.commit(before);
  repository.write(after);
  virtualenv({}, join(repository.dir, ".venv"));
  const report = await codeglossJson(["review", "--base", "HEAD", "--examples", "--python", ".venv"], repository.dir);
  expect(report.changes[0].examples).toMatchObject(DIFFERENCE);
  expect(report.warnings).toEqual([expect.stringMatching(/^No pytest tests are offered: .*No module named 'pytest'/)]);
});

withPython("a changed dependency is said, and a new version of the project itself is not", async () => {
  const warningsFor = async (toml) =>
    (await examplesOf(...versions({ "dose.py": DOSE, "pyproject.toml": toml }))).warnings;
  expect(await warningsFor('[project]\nversion = "«1¦2»"\ndependencies = ["pandas>=2"]\n')).toEqual([]);
  expect(await warningsFor('[project]\ndependencies = ["pandas>=«2¦3»"]\n')).toEqual([
    expect.stringMatching(/^Dependencies changed in `pyproject.toml`\. Both sides ran in one environment/),
  ]);
});

withPython("explain --examples shows what code does as it stands", async () => {
  const folder = write(temporaryFolder(), versions({ "dose.py": DOSE })[1]);
  const { units } = await codeglossJson(["explain", "dose.py:dose", "--examples", "--python", PYTHON], folder);
  expect(units[0].examples).toMatchObject([{ call: "dose(10)", after: "30", verdict: "new" }]);
});

describe("doctor --examples", () => {
  const doctor = (files, ...flags) => {
    const repository = temporaryRepository();
    repository.commit(files);
    return codegloss(["doctor", "--examples", ...flags], repository.dir);
  };

  withPython("starts Python in the sandbox, and says what it lacks", async () => {
    const { code, stdout } = await doctor({ "a.py": "" }, "--python", virtualenv());
    expect(stdout).toMatch(/✓ The sandbox starts\.\n✓ Python 3\S+ \(.*\) runs examples\. Install `pytest` to .*\n$/);
    expect(code).toBe(0);
  });

  withR("starts R in the sandbox", async () => {
    expect((await doctor({ "a.R": "" })).stdout).toMatch(/✓ R 4\S+ \(.*\) runs examples\.\n$/);
  });

  test("fails for an interpreter that is not there", async () => {
    const { code, stdout } = await doctor({ "a.R": "" }, "--unsandboxed", "--rscript", temporaryFolder());
    expect(stdout).toContain("✗ What --rscript names is neither");
    expect(code).toBe(1);
  });
});
