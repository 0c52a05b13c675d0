import type { DocProject } from "../../docs.js";
import type { ParsedFile } from "../../language.js";
import { valuesOf } from "./roxygen.js";
import { firstWord, type Member, membersOf } from "./topics.js";

/** For a name, the files with a roxygen block that may bear on it. */
export type Offers = Map<string, Set<string>>;

/** A roxygen block, and the first two lines of the code under it. */
const BLOCK = /((?:^[ \t]*#+'.*\n\s*(?:#(?!#*').*\n\s*)*)+)(.*(?:\n(?![ \t]*#).*)?)/gm;
const NAMING_TAG = /@(?:rdname|describeIn|name|aliases)\b([^@]*)/g;

/** Read from the text, so that a package need not be parsed to check one file. It errs towards too many. */
export function offersIn(texts: Map<string, string>): Offers {
  const offers: Offers = new Map();
  for (const [path, text] of texts) {
    for (const [, block = "", below = ""] of `${text.replace(/\r\n?/g, "\n")}\n`.matchAll(BLOCK)) {
      const named = [...block.matchAll(NAMING_TAG)].map(([, value]) => value);
      const head = below.split(/\bfunction\s*\(/)[0];
      for (const word of wordsOf([...named, head].join(" ")))
        offers.set(word, (offers.get(word) ?? new Set()).add(path));
    }
  }
  return offers;
}

function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\d._]+|%[^%\s]*%/gu) ?? [];
}

function namesFrom({ topic, block }: Member): string[] {
  return [topic, ...valuesOf(block, /^inherit(Params)?$/).flatMap((value) => firstWord(value) ?? [])];
}

/** The other files that share a help page with this one, or that such a page inherits from. */
export async function relativesOf(
  file: ParsedFile,
  offers: Offers,
  project: DocProject,
): Promise<{ others: ParsedFile[]; isPartial: boolean }> {
  const wanted = new Set(membersOf(file).flatMap((member) => [member.object ?? "", ...namesFrom(member)]));
  const paths = new Set<string>();
  for (const name of wanted) {
    const [first = new Set<string>(), ...rest] = wordsOf(name.split(" ")[0] ?? "").map((word) => offers.get(word));
    const holders = [...first].filter((path) => path !== file.path && rest.every((set) => set?.has(path)));
    for (const path of holders) paths.add(path);
    for (const member of (await project.files(holders)).flatMap(membersOf)) {
      if (member.topic === name || member.object === name) for (const next of namesFrom(member)) wanted.add(next);
    }
  }
  const others = await project.files([...paths]);
  return { others, isPartial: others.length < paths.size };
}
