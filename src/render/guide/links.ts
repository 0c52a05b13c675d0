import { posix } from "node:path";
import { codeSpan } from "../escape.js";

export function indexPathIn(folder: string): string {
  return posix.join(folder, "README.md");
}

/** The extension stays, since `a.R` and `a.py` may be neighbours. */
export function pagePathIn(folder: string, source: string): string {
  return posix.join(folder, `${source}.md`);
}

function encoded(name: string): string {
  const bytes = [...Buffer.from(name)].map((byte) => {
    const character = String.fromCharCode(byte);
    return /[\w.-]/.test(character) ? character : `%${byte.toString(16).toUpperCase().padStart(2, "0")}`;
  });
  return bytes.join("");
}

/** From one file of the repository to another. */
export function addressOf(target: string, from: string): string {
  return posix
    .relative(posix.dirname(`/${from}`), `/${target}`)
    .split("/")
    .map(encoded)
    .join("/");
}

export function fileLink(label: string, target: string, from: string): string {
  return `[${codeSpan(label)}](${addressOf(target, from)})`;
}
