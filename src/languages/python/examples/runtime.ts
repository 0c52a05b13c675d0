import type { RuntimeRules } from "../../examples.js";
import { moduleAt, topOf } from "./modules.js";

const PROBE = `
import os, site, sys
venv = os.path.dirname(os.path.dirname(sys.executable))
print("program " + sys.executable)
print("version %d.%d.%d" % sys.version_info[:3])
if sys.version_info < (3, 9):
    print("needs Python 3.9")
print("prefix " + sys.base_prefix)
print("prefix " + os.path.dirname(os.path.dirname(os.path.realpath(sys.executable))))
if os.path.isfile(os.path.join(venv, "pyvenv.cfg")):
    print("prefix " + venv)
elif os.path.isdir(site.getusersitepackages()):
    print("library " + site.getusersitepackages())
`;

const CODE = /\.(py|pyi|mo|j2|jinja2?|lark)$|(^|\/)(pyproject\.toml|setup\.cfg|(pytest|tox)\.ini|py\.typed|VERSION)$/i;

function job(files: string[], paths: ReadonlySet<string>, tests: string[]): Record<string, unknown> {
  const packages = [...paths].filter((path) => /^(src\/)?[^/]+\/__init__\.py$/.test(path));
  const modules = [...files, ...packages].map((path) => moduleAt(path, paths));
  const names = modules.map(({ name }) => topOf(name));
  return {
    roots: [...new Set([...modules.map(({ root }) => root), ".", ...tests.map((path) => moduleAt(path, paths).root)])],
    modules: [...new Set(names)],
    namespaces: modules.flatMap(({ name, packaged }) => (packaged ? [topOf(name)] : [])),
  };
}

export const runtime: RuntimeRules = {
  flag: "--python",
  programs: ["python3", "python"],
  chosenIn: ({ python }) => ({ named: python, libraries: [] }),
  // Without -S, a `sitecustomize.py` in an editable checkout would run outside the sandbox.
  probe: ["-I", "-S", "-c", PROBE],
  packageFolders: async (library) => [library],
  helpers: [{ name: "pytest", call: '__import__("pytest").__name__', use: "to be offered its tests" }],
  systemFiles: [],
  variables: (libraries) => ({
    ...(libraries.length > 0 && { PYTHONPATH: libraries.join(":") }),
    PYTHONUTF8: "1",
    POLARS_MAX_THREADS: "1",
    MPLBACKEND: "agg",
    // Numba cannot compile a function that holds our marks.
    NUMBA_DISABLE_JIT: "1",
  }),
  command: (harness) => ["-B", `${harness}/main.py`],
  encode: (message) => JSON.stringify(message),
  isCode: (path) => CODE.test(path),
  isPackageData: () => false,
  job,
};
