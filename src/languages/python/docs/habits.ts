import type { DocProject } from "../../docs.js";
import type { ParsedFile } from "../../language.js";
import type { Style } from "./docstring.js";

/** How a team writes its docstrings. */
export interface Habits {
  style: Style;
  /** An entry repeats the type that the signature gives. */
  typed: boolean;
  /** The summary starts on the line after the quotes. */
  opensBelow: boolean;
}

const SIGNS: Record<Style, RegExp> = {
  numpy: /^[ \t]*(Parameters|Returns)\n[ \t]*-{3,}$/gm,
  google: /^[ \t]*(Args|Arguments|Returns):\n(?![ \t]*-{3})/gm,
  sphinx: /^[ \t]*:(param |returns?:)/gm,
};
const TYPED: Record<Style, [typed: RegExp, bare: RegExp]> = {
  numpy: [/Parameters\n\s*-+\n\s*\w+ ?: ?\S/g, /Parameters\n\s*-+\n\s*\w+ ?:?\n/g],
  google: [/Args:\n\s*\w+ ?\(/g, /Args:\n\s*\w+:/g],
  sphinx: [/^[ \t]*:(type |param \S+ \w+:)/gm, /^[ \t]*:param \w+:.*\n(?![ \t]*:type)/gm],
};
const OPENINGS = [/:\n[ \t]*r?"""\n/g, /:\n[ \t]*r?"""[^\n"]*\n/g];

/** The index of the sign that is most often found in the first text to hold any. */
function commonest(signs: RegExp[], texts: string[]): number | undefined {
  for (const text of texts) {
    const counts = signs.map((sign) => text.match(sign)?.length ?? 0);
    if (counts.some(Boolean)) return counts.indexOf(Math.max(...counts));
  }
  return undefined;
}

/** Each takes a pass over the file, and a file may have hundreds of mends. */
const known = new WeakMap<ParsedFile, Map<string, Habits>>();

/** The file's own, else the repository's. `given` is the style of a docstring that is being added to. */
export async function habitsOf(file: ParsedFile, project: DocProject, given?: Style): Promise<Habits> {
  const key = `${project.style} ${given}`;
  const habits = known.get(file)?.get(key) ?? (await habitsIn(file, project, given));
  known.set(file, (known.get(file) ?? new Map()).set(key, habits));
  return habits;
}

async function habitsIn(file: ParsedFile, project: DocProject, given: Style | undefined): Promise<Habits> {
  const texts = [file.source.text, await project.sample(file.language)];
  const seen = (Object.keys(SIGNS) as Style[])[commonest(Object.values(SIGNS), texts) ?? 0] ?? "numpy";
  const style = given ?? (project.style === "auto" ? seen : project.style);
  return { style, typed: commonest(TYPED[style], texts) !== 1, opensBelow: commonest(OPENINGS, texts) === 0 };
}
