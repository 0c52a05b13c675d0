import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const root = dirname(createRequire(import.meta.url).resolve("codegloss/package.json"));

/** The path of a file that ships with the package, wherever it is installed. */
export function packagePath(...parts: string[]): string {
  return join(root, ...parts);
}

export function readTemplate(name: string): string {
  return readFileSync(packagePath("templates", name), "utf8");
}

export const packageVersion: string = JSON.parse(readFileSync(packagePath("package.json"), "utf8")).version;
