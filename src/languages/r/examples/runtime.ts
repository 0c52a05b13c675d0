import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import type { RuntimeRules } from "../../examples.js";
import { literal } from "./values.js";

const PROBE = `
say <- function(key, values) cat(paste0(key, " ", values, "\\n"), sep = "")
say("program", file.path(R.home("bin"), "Rscript"))
say("version", getRversion())
if (getRversion() < "4.0.1") say("needs", "R 4.0.1")
say("prefix", dirname(dirname(R.home())))
say("folder", R.home())
say("library", .libPaths())
`;

/** The folder of the package whose `R/` holds this file. */
export function packageOf(path: string, paths: ReadonlySet<string>): string | undefined {
  const folder = path.match(/^(.*\/)?R\/[^/]+$/);
  const root = folder?.[1] ?? "";
  return folder && paths.has(`${root}DESCRIPTION`) ? posix.normalize(`${root}.`) : undefined;
}

function isPackageData(path: string, paths: ReadonlySet<string>): boolean {
  const own = path.match(/^(.*\/)?(data\/[^/]+|R\/sysdata\.rda)$/);
  return !!own && paths.has(`${own[1] ?? ""}DESCRIPTION`);
}

/** renv keeps packages two or three levels down, under the system, R's version and the platform. */
async function packageFolders(library: string, depth = 0): Promise<string[]> {
  const inside = (await readdir(library).catch(() => [])).map((name) => join(library, name));
  if (inside.some((path) => existsSync(join(path, "DESCRIPTION")))) return [library];
  return depth < 3 ? (await Promise.all(inside.map((path) => packageFolders(path, depth + 1)))).flat() : [];
}

function encode(message: unknown): string {
  if (message === null || message === undefined) return "NULL";
  if (typeof message !== "object") return literal(message as string | number | boolean);
  const named = !Array.isArray(message);
  return `list(${Object.entries(message).map(([key, value]) => `${named ? `${key}=` : ""}${encode(value)}`)})`;
}

export const runtime: RuntimeRules = {
  flag: "--rscript",
  programs: ["Rscript"],
  chosenIn: ({ rscript, rLibraries }) => ({ named: rscript, libraries: rLibraries }),
  probe: ["--no-init-file", "--default-packages=NULL", "-e", PROBE.trim().replaceAll("\n", "; ")],
  packageFolders: (library) => packageFolders(library),
  helpers: [
    { name: "pkgload", call: 'class(loadNamespace("pkgload"))', use: "to run a package's code" },
    { name: "testthat", call: 'class(loadNamespace("testthat"))', use: "to be offered tests" },
  ],
  // Not `Renviron.site`, where a site keeps its passwords.
  systemFiles: ["Renviron", "ldpaths", "Makeconf", "repositories"].map((name) => `/etc/R/${name}`),
  // Each fork would compile the same functions again.
  variables: (libraries) => ({ R_LIBS: libraries.join(":"), R_ENABLE_JIT: "0" }),
  command: (harness) => ["--vanilla", `${harness}/main.R`],
  encode,
  isCode: (path) => /\.r$|(^|\/)(DESCRIPTION|NAMESPACE)$/i.test(path),
  isPackageData,
  job: ([path = ""], paths) => ({ package: packageOf(path, paths) }),
};
