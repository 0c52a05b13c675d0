import { code, list } from "../text.js";

const MOST_NAMES = 6;

/** "`a`, `b` and 3 more". */
export function codes(texts: string[], most = MOST_NAMES): string {
  return list(texts.map(code), most);
}
