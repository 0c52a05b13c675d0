import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { packagePath } from "../package-files.js";

const CODE = /(?<!\.d)\.(c?js|ts|toml)$/;
/** A bundler puts a hash of a chunk's content in its name, so the chunk need not be read. */
const CHUNK = /-[A-Z\d]{8}\.js$/;

/** Of the code and tables in these folders, by content: it is the same wherever and whenever they were installed. */
export function digestOfFolders(folders: string[]): string {
  const hash = createHash("sha256");
  function add(folder: string): void {
    for (const item of readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, item.name);
      if (item.isDirectory()) add(path);
      // The listings of libraries are megabytes of generated names, and only their sizes are taken.
      else if (item.name.endsWith(".json")) hash.update(`${item.name}\0${statSync(path).size}`);
      else if (CODE.test(item.name))
        hash.update(`${item.name}\0`).update(CHUNK.test(item.name) ? "" : readFileSync(path));
    }
  }
  for (const folder of folders) add(folder);
  return hash.digest("hex").slice(0, 24);
}

let known: string | undefined;

/** It differs between any two builds that may compute different things. Whatever our code made is cached under it. */
export function buildDigest(): string {
  if (known) return known;
  // This file runs from `src/cache`, from `dist/src/cache`, or from the one folder of a bundle.
  const here = dirname(fileURLToPath(import.meta.url));
  const code = basename(here) === "cache" ? dirname(here) : here;
  const languages = packagePath("src", "languages");
  const catalogues = readdirSync(languages, { withFileTypes: true })
    .filter((item) => item.isDirectory() && readdirSync(join(languages, item.name)).includes("catalogue"))
    .map(({ name }) => join(languages, name, "catalogue"))
    .sort();
  // It names the grammars, and the other packages that the code leans on.
  const manifest = createHash("sha256").update(readFileSync(packagePath("package.json")));
  known = manifest
    .update(digestOfFolders([code, ...catalogues]))
    .digest("hex")
    .slice(0, 24);
  return known;
}
