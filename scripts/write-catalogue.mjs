// Writes the generated half of the catalogue, from the packages that the PATH's Rscript and python3 have installed.
// Usage: node scripts/write-catalogue.mjs r|python [LIBRARY...]    With no library, all that the catalogue has.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join, parse as parsePath } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "smol-toml";

const [language, ...named] = process.argv.slice(2);
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const folder = here(`../src/languages/${language}/catalogue`);
const generated = process.env.CATALOGUE_OUT ?? join(folder, "generated");
mkdirSync(generated, { recursive: true });

const namesIn = (dir) => readdirSync(dir).flatMap((file) => (parsePath(file).ext ? parsePath(file).name : []));
const libraries = named.length > 0 ? named : [...new Set([...namesIn(folder), ...namesIn(generated)])];
const run = (program, ...args) => execFileSync(program, args, { stdio: "inherit" });

if (language === "r") run("Rscript", here("catalogue/describe.R"), generated, ...libraries);
else {
  const surfaces = libraries.flatMap((name) => {
    const { modules, classes = {} } = parse(readFileSync(join(folder, `${name}.toml`), "utf8"));
    return modules ? [[name, { modules, classes }]] : [];
  });
  run(
    process.env.PYTHON ?? "python3",
    here("catalogue/describe.py"),
    generated,
    JSON.stringify(Object.fromEntries(surfaces)),
  );
}
