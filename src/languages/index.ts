import type { Language } from "./language.js";
import { python } from "./python/index.js";
import { r } from "./r/index.js";

export const languages: Language[] = [python, r];

/** From a chunk's engine or a notebook's kernel, such as `R` or `python3`. */
export function languageNamed(name: string): Language | undefined {
  return languages.find((language) => language.name === name.trim().toLowerCase().replace(/\d+$/, ""));
}

export function languageOf(path: string): Language | undefined {
  return languages.find((language) => language.extension.test(path));
}
