import type { Language } from "./language.js";
import { python } from "./python/index.js";
import { r } from "./r/index.js";

export const languages: Language[] = [python, r];

export function languageOf(path: string): Language | undefined {
  return languages.find((language) => language.extension.test(path));
}
