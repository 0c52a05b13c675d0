import { code, list } from "../text.js";

const MOST_NAMES = 6;

/** "`a`, `b` and 3 more". */
export function codes(texts: string[], most = MOST_NAMES): string {
  return list(texts.map(code), most);
}

/** As `codes`, with "or". */
export function either(items: string[], most: number): string {
  const shown = [...items.slice(0, most).map(code), ...(items.length > most ? [`${items.length - most} more`] : [])];
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} or ${shown.at(-1)}` : (shown[0] ?? "");
}
