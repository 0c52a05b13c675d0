import { oncePerFile } from "../../languages/files.js";
import type { ParsedFile } from "../../languages/language.js";
import type { Mention } from "../../program/flow/findings.js";
import { statementsIn } from "../../program/program.js";
import { filesMentioning, mayHide, type Project } from "../../program/project.js";
import { namesBoundBy } from "../../program/summary.js";
import { allOf, rootOf, stringOf } from "../../program/walk.js";
import { linkedTo } from "../reach.js";
import type { Run } from "../runs.js";
import type { Scene } from "../scene.js";

// The ways in which a name can have a value that the flow does not see.

/** Code that the flow need not reach may set it: a function, a chunk that does not parse, or a cell further down. */
export function mayBeSetIn(file: ParsedFile, name: string, project: Project): boolean {
  const unparsed = file.chunks.filter(({ errorLine, runs }) => errorLine && runs);
  if (
    unparsed.some(({ startLine, endLine }) =>
      file.source.lines.slice(startLine - 1, endLine).some((line) => line.includes(name)),
    )
  )
    return true;
  if (!/<<-|global|assign/.test(file.source.text)) return false;
  return statementsIn(file, project)
    .flatMap((statement) => allOf(statement))
    .some((node) => {
      if (node.kind === "assignment") return node.isOuter && rootOf(node.target)?.name === name;
      return (
        node.kind === "call" &&
        node.entry?.effect === "assigns" &&
        node.name === "assign" &&
        (stringOf(node.arguments[0]?.value) ?? name) === name
      );
    });
}

const boundIn = oncePerFile((file) => new Set(file.units.filter(({ chunk }) => chunk.runs).flatMap(namesBoundBy)));

function defines(file: ParsedFile | undefined, name: string, project: Project): boolean {
  return file !== undefined && (boundIn(file).has(name) || mayBeSetIn(file, name, project));
}

/** Another file may run this one, and have set things up for it. */
export function mayBePrepared(
  file: ParsedFile,
  word: string,
  project: Project,
  has: (other: ParsedFile) => boolean,
): boolean {
  const { sharesWorkspace, isInPackage } = file.language.program;
  if (!sharesWorkspace && file.chunks[0]?.form === "script") return false;
  if (linkedTo(file, project).length === 0 && !isInPackage(file.path, project)) return false;
  return filesMentioning([word], project, (path) => path !== file.path).some(has) || mayHide(word, project);
}

export function mayBeSetElsewhere({ name, file: own }: Mention, run: Run, scene: Scene): boolean {
  const { head, base, pairs } = scene;
  const file = own.host ?? own;
  if ([...run.head.files].some((other) => mayBeSetIn(other, name, head))) return true;
  if (!file.language.program.sharesWorkspace) return false;
  const others = pairs.filter(
    ({ after }) =>
      after &&
      after !== file &&
      after.language === file.language &&
      !run.head.files.has(after) &&
      !head.isTest(after.path),
  );
  if (others.some(({ before, after }) => defines(after, name, head) && !defines(before, name, base))) return true;
  const isEarlier = (other: ParsedFile): boolean =>
    (!run.head.files.has(other) || run.head.entry === file) && defines(other, name, head);
  return mayBePrepared(file, name, head, isEarlier);
}
