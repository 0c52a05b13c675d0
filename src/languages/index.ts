import type { Language } from "./language.js";
import { python } from "./python/index.js";
import { r } from "./r/index.js";

export const languages: Language[] = [python, r];

/** From a chunk's engine or a notebook's kernel, such as `R`, `python3` or `ipython3`. */
export function languageNamed(name: string): Language | undefined {
  return languages.find(
    (language) =>
      language.name ===
      name
        .trim()
        .toLowerCase()
        .replace(/^i|\d+$/g, ""),
  );
}

export function languageOf(path: string): Language | undefined {
  return languages.find((language) => language.extension.test(path));
}

/** Of a file that has no extension of a language: by its whole name, or by its `#!` line. */
export function languageOfScript(path: string, text: string): Language | undefined {
  const programs = /^#!(.{0,200})/.exec(text)?.[1]?.split(/[\s/]+/) ?? [];
  return languages.find(
    ({ startupFiles, interpreters }) => startupFiles?.test(path) || programs.some((name) => interpreters.test(name)),
  );
}
