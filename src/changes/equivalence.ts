import { onlyDeclares } from "../languages/blocks.js";
import { nodesOfFile, oncePerFile, statementsOf } from "../languages/files.js";
import type { ParsedFile, Unit } from "../languages/language.js";
import { nodesOf, type Syntax } from "../languages/syntax.js";
import { credentialsOf } from "../languages/units.js";
import type { Formal } from "../program/binder.js";
import { namesOf, statementsIn, treeOf } from "../program/program.js";
import type { Project } from "../program/project.js";
import type { LoweringOptions } from "../program/rules.js";
import { shaper } from "../program/shapes.js";
import type { Node } from "../program/tree.js";
import { holds } from "../program/walk.js";
import { groupBy } from "../sets.js";
import { definitionOf } from "./definitions.js";
import type { FilePair } from "./files.js";
import type { Match } from "./match.js";
import { type Likeness, likenessOf, mayReach, rename, renamesBetween, type Version, worst } from "./meaning.js";

export interface Projects {
  base: Project;
  head: Project;
}

/** A change's two versions as typed trees, and whether they mean the same. */
export interface Compared {
  likeness: Likeness;
  /** The old one has the new names of its variables. */
  before: Node | undefined;
  after: Node | undefined;
  /** The renamed variables that it mentions. */
  renames: [string, string][];
}

const isName = ({ type }: Syntax): boolean => type === "name" || type === "parameter" || type === "definition";

function countsIn(nodes: Syntax[]): Map<string, number> {
  const counts = new Map<string, number>();
  const note = (name: string): unknown => counts.set(name, (counts.get(name) ?? 0) + 1);
  const members = new Set(nodes.flatMap(({ type, children }) => (type === "member" ? children.slice(1) : [])));
  for (const node of nodes) {
    if (isName(node) && !members.has(node)) note(node.value);
    // glue reads variables in a string.
    if (node.type === "string")
      for (const [slot] of node.value.matchAll(/\{[^{}]*\}/g))
        for (const name of slot.match(/[\p{L}_][\p{L}\d._]*/gu) ?? []) note(name);
  }
  return counts;
}

const countsOf = oncePerFile((file) =>
  countsIn([...nodesOfFile(file), ...(file.inline ? nodesOfFile(file.inline) : [])]),
);

/** Calls of the repository's own functions are bound where the call changed and the function's parameters did not. */
function bindingOwnCalls(
  files: [ParsedFile, ParsedFile],
  codes: [Syntax[], Syntax[]],
  { base, head }: Projects,
): LoweringOptions {
  const [olds = [], news = []] = codes.map((roots) =>
    roots.flatMap((root) => nodesOf(root)).filter(({ type }) => type === "call"),
  );
  const known = new Set(olds.map(({ shape }) => shape));
  const edited = new Set(
    news.flatMap(({ shape, children: [callee] }) =>
      known.has(shape) ? [] : (callee?.children.at(-1) ?? callee)?.value,
    ),
  );
  const answers = new Map<string, Formal[] | undefined>();
  function formalsOf(callee: Node): Formal[] | undefined {
    if ((callee.kind !== "variable" || callee.isLocal) && callee.kind !== "export") return undefined;
    const key = `${callee.kind === "export" ? callee.module : ""} ${callee.name}`;
    if (edited.has(callee.name) && !answers.has(key)) {
      const [old, current] = [definitionOf(callee, files[0], base), definitionOf(callee, files[1], head)];
      const formals = [old, current].map((found) => found?.file.language.program.formalsOf(found.tree, found.isMethod));
      answers.set(key, JSON.stringify(formals[0]) === JSON.stringify(formals[1]) ? formals[0] : undefined);
    }
    return answers.get(key);
  }
  return { formalsOf };
}

function versionOf(statements: Node[], file: ParsedFile, project: Project, isOwn: Version["isOwn"]): Version {
  return {
    statements,
    isOwn,
    supplies: (pipe) => namesOf(file, project).originOf(pipe, Number.POSITIVE_INFINITY, true)?.from === "library",
  };
}

interface Script {
  renames: Map<string, string>;
  /** Renaming them may matter to code that gets at variables in other ways. */
  isReached: boolean;
  likenessOf(match: Match): Likeness;
}

const isBlock = (unit: Unit): boolean => unit.form === "statements" && !unit.whole && unit.chunk.runs;

/** Blocks are compared together, since a temporary or a new name spans several. */
function compareScript({ before, after }: Required<FilePair>, matches: Match[], projects: Projects): Script {
  const files = [before, after] as [ParsedFile, ParsedFile];
  const sides = [projects.base, projects.head] as const;
  const blocks = [matches.map((match) => match.before), matches.map((match) => match.after)].map((units, at) =>
    units.flatMap((unit) => (unit && isBlock(unit) && unit.file === files[at] ? [unit] : [])),
  );
  const [olds = [], news = []] = files.map((file) => {
    const defined = new Set(file.units.flatMap(({ form, syntax }) => (form === "statements" ? [] : syntax.end)));
    return statementsOf(file).filter(({ end }) => !defined.has(end));
  });
  let [head, tail] = [0, 0];
  const isSettled = (a: Syntax | undefined, b: Syntax | undefined): boolean =>
    a !== undefined &&
    a.shape === b?.shape &&
    [a, b].every((one, at) => !blocks[at]?.some(({ syntax }) => holds(syntax, one)));
  while (isSettled(olds[head], news[head])) head++;
  while (head + tail < Math.min(olds.length, news.length) && isSettled(olds.at(-1 - tail), news.at(-1 - tail))) tail++;
  const codes = [olds, news].map((statements) => statements.slice(head, statements.length - tail)) as [
    Syntax[],
    Syntax[],
  ];
  const options = bindingOwnCalls(files, codes, projects);
  const [old = [], current = []] = codes.map((code, at) =>
    code.map((syntax) => treeOf({ file: files[at] as ParsedFile, syntax }, sides[at] as Project, options)),
  );

  const { program } = after.language;
  const isShared = (name: string): boolean =>
    program.isInPackage(after.path, projects.head) ||
    projects.head
      .mentioning([name])
      .some(
        (path) =>
          path !== after.path &&
          (program.sharesWorkspace ||
            program.mentionsOf(after.path).some((words) => projects.head.mentioning(words).includes(path))),
      );
  const isOneSided = (name: string): boolean =>
    countsOf(before).has(name) !== countsOf(after).has(name) && !isShared(name);
  const renames = renamesBetween(old, current, isOneSided);
  const isReached = renames.size > 0 && mayReach(statementsIn(after, projects.head), [...renames].flat());
  const doubted = rename(old, renames);
  const versions = [old, current].map((statements, at) => {
    const [file, counts] = [files[at] as ParsedFile, countsIn(codes[at]?.flatMap((code) => nodesOf(code)) ?? [])];
    const isOwn = (name: string): boolean =>
      !renames.has(name) &&
      ![...renames.values()].includes(name) &&
      counts.get(name) === countsOf(file).get(name) &&
      isOneSided(name);
    return versionOf(statements, file, sides[at] as Project, isOwn);
  }) as [Version, Version];
  const verdicts = likenessOf(...versions, { sharesObjects: program.sharesObjects, isBody: false, doubted });
  const byEnd = verdicts.map((verdict) => groupBy(verdict, ([{ end }]) => end));
  return {
    renames,
    isReached,
    likenessOf: (match) =>
      worst(
        [match.before, match.after].flatMap((unit, at) =>
          (unit?.syntax.children ?? []).map((statement) => {
            const found = unit?.file === files[at] ? byEnd[at]?.get(statement.end) : undefined;
            return found ? worst(found.map(([, likeness]) => likeness)) : "different";
          }),
        ),
      ),
  };
}

function bodyOf(tree: Node): Node[] {
  return tree.kind === "function" || tree.kind === "class"
    ? tree.body.statements
    : tree.kind === "block"
      ? tree.statements
      : [tree];
}

/** A function, a class, a target or an output, whose own variables no other code sees. */
function compareUnits(before: Unit, after: Unit, script: Script | undefined, projects: Projects): Compared {
  const options = bindingOwnCalls([before.file, after.file], [[before.syntax], [after.syntax]], projects);
  const lower = (): [Node, Node] => [treeOf(before, projects.base, options), treeOf(after, projects.head, options)];
  const [[old, current], [shownOld, shown]] = [lower(), lower()];
  const [oldCounts, counts] = [before, after].map(({ syntax }) => countsIn(nodesOf(syntax))) as [
    Map<string, number>,
    Map<string, number>,
  ];
  const parameters = [old, current].flatMap((tree) =>
    tree.kind === "function" ? tree.parameters.map(({ name }) => name.replaceAll("*", "")) : [],
  );
  const isPrivate = (name: string): boolean =>
    after.form === "function" && !after.whole
      ? !parameters.includes(name)
      : after.form !== "class" &&
        [before, after].every((unit, at) => countsOf(unit.file).get(name) === [oldCounts, counts][at]?.get(name));
  const isOneSided = (name: string): boolean => oldCounts.has(name) !== counts.has(name) && isPrivate(name);
  const isLocal = (tree: Node, name: string): boolean => tree.kind !== "function" || tree.locals.has(name);
  const own = isBlock(after) ? new Map<string, string>() : renamesBetween(bodyOf(old), bodyOf(current), isOneSided);
  const outer = new Map(
    [...(script?.renames ?? [])].filter(
      ([name]) => oldCounts.has(name) && !(old.kind === "function" && isLocal(old, name)),
    ),
  );
  const renames = new Map([...own, ...outer]);
  const isReached =
    renames.size > 0 && ((outer.size > 0 && script?.isReached) || mayReach(bodyOf(current), [...renames].flat()));
  rename([shownOld], renames);
  const compared = { before: shownOld, after: shown, renames: [...renames] };
  if (isBlock(after)) return { ...compared, likeness: isReached ? "reworded" : "same" };

  const doubted = rename(bodyOf(old), renames);
  if (old.kind === "function") rename(old.parameters, outer);
  const frameOf = (tree: Node): string =>
    shaper().shapeOf(
      tree.kind === "function" || tree.kind === "class"
        ? { ...tree, body: { ...tree.body, statements: [] } }
        : undefined,
    );
  if (frameOf(old) !== frameOf(current)) return { ...compared, likeness: "different" };
  const isOwn = (name: string): boolean => isOneSided(name) && !own.has(name) && ![...renames.values()].includes(name);
  const versions = [
    versionOf(bodyOf(old), before.file, projects.base, isOwn),
    versionOf(bodyOf(current), after.file, projects.head, isOwn),
  ] as const;
  // The order of a class's attributes is that of its fields.
  const isInOrder = after.form !== "class" || shaper().shapeOf(old) === shaper().shapeOf(current);
  const verdicts = likenessOf(...versions, {
    sharesObjects: after.file.language.program.sharesObjects,
    isBody: true,
    doubted,
  });
  return {
    ...compared,
    likeness: worst([
      ...verdicts.flatMap((verdict) => [...verdict.values()]),
      isReached ? "reworded" : "same",
      isInOrder ? "same" : "different",
    ]),
  };
}

/** Lowers each change's versions, and tells those that mean the same. */
export function compareAll(matches: Match[], pairs: FilePair[], projects: Projects): Map<Match, Compared> {
  const byFile = groupBy(
    matches,
    ({ before, after }) => after?.file ?? pairs.find((pair) => pair.before === before?.file)?.after,
  );
  const scripts = new Map<ParsedFile | undefined, Script>();
  for (const { before, after } of pairs) {
    const own = byFile.get(after) ?? [];
    if (before && after && own.some(({ unit }) => isBlock(unit) && !onlyDeclares(unit)))
      scripts.set(after, compareScript({ before, after }, own, projects));
  }
  const secretsOf = (unit: Unit): string => JSON.stringify(credentialsOf(unit).map(({ written }) => written));
  return new Map(
    [...byFile].flatMap(([file, own]) =>
      own.map((match): [Match, Compared] => {
        const { before, after, status, unit } = match;
        const script = scripts.get(file);
        const inScript =
          isBlock(unit) && !onlyDeclares(unit) && (!before || isBlock(before)) ? script?.likenessOf(match) : undefined;
        if (!before || !after) {
          return [
            match,
            {
              likeness: inScript ?? "different",
              before: before && treeOf(before, projects.base),
              after: after && treeOf(after, projects.head),
              renames: [],
            },
          ];
        }
        const compared = compareUnits(before, after, script ?? scripts.get(file?.host), projects);
        const isOtherwise =
          before.chunk.runs !== after.chunk.runs ||
          secretsOf(before) !== secretsOf(after) ||
          (unit.form !== "statements" && (before.name !== after.name || status !== "modified"));
        const likeness = isOtherwise
          ? "different"
          : worst([compared.likeness, isBlock(after) ? (inScript ?? "different") : "same"]);
        return [match, { ...compared, likeness }];
      }),
    ),
  );
}
