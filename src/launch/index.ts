// Runs a program from the bundle, as scripts/build/bundle.mjs lays it out.
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import envPaths from "env-paths";
import { type CodeCache, codeCache } from "./code-cache.js";
import { privateFolder } from "./private-folder.js";
import { optimiseLater } from "./v8.js";

type Require = (id: string) => unknown;
type Module = { exports: unknown };
/** A chunk is a file that gives some modules by their ids. None runs before it is required. */
type Chunk = Record<string, (module: Module, require: Require, __dirname: string, url: string) => void>;

export interface Bundle {
  folder: string;
  /** The file of each module's chunk. */
  chunks: Record<string, string>;
}

export function launch(program: string, bundle: Bundle): void {
  const { env, argv } = process;
  optimiseLater();
  // Not under --cache-dir, which a team may share, or restore from another job.
  const wanted = join(envPaths("codegloss", { suffix: "" }).cache, "compiled");
  const folder = env.NODE_DISABLE_COMPILE_CACHE ? undefined : privateFolder(wanted, env);
  const cache = codeCache(folder, /^[a-z]{1,20}$/.exec(argv[2] ?? "")?.[0] ?? program);
  // Bad usage ends early, and would leave an entry that holds little.
  process.once("exit", (status) => status === 2 || cache.save());
  requireFrom(bundle, cache)(`./${program}.js`);
}

function requireFrom({ folder, chunks }: Bundle, cache: CodeCache): Require {
  const url = pathToFileURL(join(folder, "launch.cjs")).href;
  const outside = createRequire(url);
  const opened = new Map<string, Chunk>();
  const modules = new Map<string, Module>();

  return function load(id) {
    const file = chunks[id];
    if (!file) return outside(id);
    const known = modules.get(id);
    if (known) return known.exports;
    const chunk: Chunk = opened.get(file) ?? cache.compile(join(folder, file)).runInThisContext();
    opened.set(file, chunk);
    const module = { exports: {} };
    modules.set(id, module);
    try {
      chunk[id]?.(module, load, folder, url);
    } catch (error) {
      modules.delete(id);
      throw error;
    }
    return module.exports;
  };
}
