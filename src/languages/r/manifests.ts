import { posix } from "node:path";
import { z } from "zod";
import { words } from "../../text.js";
import { nodesOfFile, oncePerFile } from "../files.js";
import type { PackageRules } from "../packages.js";
import { calleeName, nodesOf } from "../syntax.js";
import { importsOf } from "./imports.js";

const BASE = words(
  "base compiler datasets graphics grDevices grid methods parallel splines stats stats4 tcltk tools utils",
);

/** Packages that exist to install others. */
const BUNDLES = new Map([
  [
    "tidyverse",
    words(`broom cli conflicted dbplyr dplyr dtplyr forcats ggplot2 glue googledrive googlesheets4 haven hms httr
      jsonlite lubridate magrittr modelr pillar purrr readr readxl reprex rlang rvest scales stringr tibble tidyr xml2`),
  ],
  [
    "tidymodels",
    words(`broom dials dplyr ggplot2 hardhat infer modeldata parsnip purrr recipes rsample scales tibble tidyr tune
      workflows workflowsets yardstick`),
  ],
]);

/** A script such as `install.R` may supply any package that it names, but need not name them all. */
const INSTALLER = /\.r$/i;
const LOCKFILE = z.object({ Packages: z.record(z.string(), z.unknown()) });

function declaredIn(path: string, text: string): string[] {
  if (path.endsWith("renv.lock")) return Object.keys(LOCKFILE.parse(JSON.parse(text)).Packages);
  if (INSTALLER.test(path)) return text.match(/[A-Za-z][\w.]*/g) ?? [];
  if (!path.endsWith("DESCRIPTION")) {
    const names = [...text.matchAll(/^\s*-\s*["']?(?:[\w-]+::)?(?:r|bioconductor)-([\w.]+)/gm)].map(
      ([, name = ""]) => name,
    );
    return names.includes("essentials") ? [] : names.filter((name) => name !== "base");
  }
  const fields = text.split(/\r?\n(?=\S)/);
  const namesIn = (pattern: RegExp): string[] =>
    fields
      .filter((field) => pattern.test(field))
      .flatMap((field) => field.replace(/^[^:]*:|\([^)]*\)/g, "").match(/[\w.]+/g) ?? []);
  const needs = namesIn(/^(Depends|Imports|Suggests|LinkingTo|Enhances|Config\/Needs\/\w+):/);
  return needs.some((name) => name !== "R") ? [...needs, ...namesIn(/^Package:/)] : [];
}

/** A package that the file tests for, or installs, is not one that it counts on. */
const optionalIn = oncePerFile((file) => {
  const guards = nodesOfFile(file).filter(
    (node) =>
      node.role === "condition" || /install|^(requireNamespace|p_load|try|tryCatch)$/.test(calleeName(node) ?? ""),
  );
  const named = guards
    .flatMap((guard) => nodesOf(guard))
    .flatMap((node) => (node.type === "string" ? [node.value] : importsOf(node).map(({ module }) => module)));
  return new Set(named);
});

export const packages: PackageRules = {
  lockFiles: /(^|\/)renv\.lock$/,
  manifests: /(^|\/)(DESCRIPTION|renv\.lock|environment[^/]*\.ya?ml|(install|requirements)[^/]*\.[Rr])$/,
  declaredIn,
  neededBy: (root, file) =>
    nodesOf(root)
      .flatMap((node) =>
        node.type === "member" && node.value.startsWith("::")
          ? (node.children[0]?.value ?? [])
          : importsOf(node).map(({ module }) => module),
      )
      .filter((name) => !optionalIn(file).has(name)),
  governs(manifest, { path }, paths) {
    if (INSTALLER.test(manifest)) return false;
    const root = posix.dirname(manifest);
    // A package does not declare what its maintainers' scripts use.
    const isPackage = manifest.endsWith("DESCRIPTION") && paths.includes(posix.join(root, "NAMESPACE"));
    return !isPackage || /^(R|vignettes|analysis)\/(?!articles\/)/.test(posix.relative(root, path));
  },
  isMissing: (name, declared) =>
    !BASE.has(name) &&
    name !== "renv" &&
    !declared.some((other) => other.toLowerCase() === name.toLowerCase() || BUNDLES.get(other)?.has(name)),
};
