import { posix } from "node:path";
import { filesMentioning, type Project } from "../../../program/project.js";
import type { Lent } from "../../examples.js";
import { statementsOf } from "../../files.js";
import type { ParsedFile } from "../../language.js";
import { freeNamesIn } from "../../lines.js";
import { mining } from "./mining.js";

/** A module has only its own imports. A file that is run among another's names has that one's too. */
export function lentTo(file: ParsedFile, _own: ParsedFile[], project: Project): Lent {
  const name = posix.basename(file.path);
  const runsIt = (line: string): boolean => line.includes(name) && /\bexec\(|%run +-i\b/.test(line);
  // In a notebook a magic is read as a comment, in which no word is looked up.
  const mentioning = [...filesMentioning([name], project), ...project.containing("%run").flatMap(project.filesAt)];
  const callers = mentioning.filter(({ language, source }) => language === file.language && source.lines.some(runsIt));
  const wanted = statementsOf(file)
    .flatMap(freeNamesIn)
    .filter((word) => !file.imports.has(word));
  const lines = callers.flatMap((caller) =>
    statementsOf(caller).flatMap((statement) => mining.importsIn(statement, caller, new Set())),
  );
  const imports = lines.filter(({ binds }) => binds.some((word) => wanted.includes(word))).map(({ text }) => text);
  return { scripts: [], imports: [...new Set(imports)] };
}
