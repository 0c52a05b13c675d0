import type { ParsedFile } from "../../languages/language.js";
import { nodesOf } from "../../languages/syntax.js";
import type { FreeRead, Mention, Spot } from "../../program/flow/findings.js";
import { flowOf } from "../../program/flow/index.js";
import { namesOf, statementsIn } from "../../program/program.js";
import { fileLike, filesMentioning, mayHide, type Project } from "../../program/project.js";
import type { Origin } from "../../program/rules.js";
import { allOf, rootOf, stringOf } from "../../program/walk.js";
import { groupBy } from "../../sets.js";
import type { Doubt } from "../facts/fact.js";
import { linkedTo } from "../reach.js";
import type { Run } from "../runs.js";
import { formerOf, namesBoundBy, type Scene } from "../scene.js";
import type { Breakage } from "./breakage.js";
import type { Headers } from "./headers.js";

const MOST_READS = 200;

/** Nothing supplies the name, or only a function where data is needed. */
function isUnanswered({ origin, as, name, file, ifAbsent }: FreeRead): boolean {
  if (ifAbsent === "excused") return false;
  if (origin?.from !== "library") return !origin || origin.from === "unknown";
  return (
    as === "data" &&
    file.language.program.isLazy &&
    file.language.program.catalogue.library(origin.library).entry(name).isListed
  );
}

function unlistedIn(origin: Origin | undefined): string[] {
  return origin && "unlisted" in origin ? origin.unlisted : [];
}

function mentionsOf(name: string, { file, node }: Spot): number {
  const words = file.source.text.slice(node.start, node.end).split(/[^\p{L}\d._]+/u);
  return words.filter((word) => word === name).length;
}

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

function defines(file: ParsedFile | undefined, name: string, project: Project): boolean {
  return (
    file !== undefined &&
    (file.units.some((unit) => unit.chunk.runs && namesBoundBy(unit).includes(name)) || mayBeSetIn(file, name, project))
  );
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

function mayBeSetElsewhere({ name, scope, file: own }: Mention, run: Run, scene: Scene): boolean {
  const { head, base, pairs } = scene;
  const file = own.host ?? own;
  if ([...run.head.files].some((other) => mayBeSetIn(other, name, head))) return true;
  // The cells of a notebook can be run in any order.
  if (file.chunks[0]?.form === "cell" && run.head.variables.has(name) && scope === "") return true;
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

/** Where base gave the name the value that such a read would have got. */
function definersOf({ name, scope }: Mention, origin: Origin | undefined, run: Run, scene: Scene): Spot[] {
  const sibling = origin?.from === "sibling" ? fileLike(run.head.entry, origin.path, scene.base) : undefined;
  const { definitions } = sibling ? flowOf(sibling, scene.base) : run.base();
  return definitions.filter(
    (one) => one.name === name && (one.scope === "" || `${scope} `.startsWith(`${one.scope} `)),
  );
}

/** The names that had a value, or came with a package, and are still read. */
export function lostNames(run: Run, scene: Scene, headers: Headers): Breakage[] {
  const spelt = new Set(
    scene.changes.flatMap(({ before }) =>
      before ? [before.name, ...namesBoundBy(before), ...nodesOf(before.syntax).map(({ value }) => value)] : [],
    ),
  );
  const groups = groupBy(run.head.freeReads.filter(isUnanswered), ({ file, name }) => `${file.path} ${name}`);
  const found = [...groups.values()].flatMap((reads): Breakage[] => {
    const sure = reads.filter(({ ifAbsent }) => ifAbsent === "fails");
    const [read] = [...sure, ...reads] as [FreeRead];
    const { name, file: own } = read;
    const file = own.host ?? own;
    const former = formerOf(file, scene) ?? file;
    const origin = namesOf(former, scene.base).originOf(name, Number.POSITIVE_INFINITY, read.as === "function");
    const library =
      origin?.from === "library" && origin.isAttached && read.origin?.from !== "library" ? origin.library : undefined;
    if (!spelt.has(name) && !library) return [];
    const unlisted = unlistedIn(read.origin);
    // A package that the change attaches may well be where the name has gone.
    if (
      unlisted.some(
        (one) => !unlistedIn(namesOf(former, scene.base).originOf("", Number.POSITIVE_INFINITY, true)).includes(one),
      )
    )
      return [];
    const failedBefore = run
      .base()
      .freeReads.some(
        (old) =>
          old.name === name && old.file.path === former.path && old.ifAbsent === read.ifAbsent && isUnanswered(old),
      );
    if (failedBefore || mayBeSetElsewhere(read, run, scene)) return [];
    const spots = (sure.length > 0 ? sure : reads).slice(0, MOST_READS);
    const causes = definersOf(read, origin, run, scene).slice(0, MOST_READS);
    const doubt: Doubt | undefined =
      read.origin?.from === "unknown" ? { of: "packages", names: unlisted.filter(Boolean) } : undefined;
    if (causes.length === 0) return library && sure.length > 0 ? lostPackage(library, read, spots, doubt, scene) : [];

    const isDefinedLater = run.head.definitions.some(
      (one) => one.name === name && one.scope === read.scope && one.file === own && one.node.start > read.node.end,
    );
    const failure = { of: "name", name, isDefinedLater } as const;
    if (sure.length > 0) return [{ failure, doubt, spots, causes }];
    // Only a column of that name could answer now.
    const uses = run.head.columns.filter(
      (use) => use.name === name && use.ifAbsent === "fails" && reads.some(({ node }) => node === use.node),
    );
    const lacking = uses.filter((use) => use.loss || headers.lack(use) === true);
    if (lacking.length > 0) return [{ failure, doubt, spots: lacking, causes }];
    // After `age <- d$age` the data is known to have the name.
    const isCopy = causes.slice(0, 1).some((cause) => mentionsOf(name, cause) > 1);
    const open = uses.length > 0 ? uses.filter((use) => headers.lack(use) === undefined) : spots;
    return isCopy || open.length === 0
      ? []
      : [{ failure, doubt: doubt ?? { of: "data", paths: uses.flatMap(headers.pathsOf) }, spots: open, causes }];
  });
  return [
    ...groupBy(found, ({ failure, doubt }) =>
      failure.of === "package" ? `${failure.library} ${doubt?.of}` : failure,
    ).values(),
  ].flatMap(joined);
}

function lostPackage(
  library: string,
  { name, file: own }: FreeRead,
  spots: Spot[],
  doubt: Doubt | undefined,
  scene: Scene,
): Breakage[] {
  const file = own.host ?? own;
  const { importsOf } = file.language;
  const attachedBy = (other: ParsedFile | undefined): string[] =>
    [...(other?.imports.values() ?? [])].map(({ module }) => module);
  const brings = (one: string): boolean =>
    one === library || (file.language.program.catalogue.library(one).listing()?.attaches.includes(library) ?? false);
  const dropped = attachedBy(formerOf(file, scene)).find(brings) ?? library;
  if (mayBePrepared(file, dropped, scene.head, (other) => attachedBy(other).some(brings))) return [];
  const causes = scene.changes.filter(
    ({ before }) =>
      before && nodesOf(before.syntax).some((node) => importsOf(node).some(({ module }) => brings(module))),
  );
  const here = causes.filter(({ before }) => before?.file === formerOf(file, scene));
  const failure = {
    of: "package" as const,
    library: dropped,
    names: [name],
    isAttachedLater: attachedBy(file).includes(dropped),
  };
  return [{ failure, doubt, spots, causes: here.length > 0 ? here : causes }];
}

/** One breakage for all the names that went with a package. */
function joined(all: Breakage[]): Breakage[] {
  const [first] = all;
  if (first?.failure.of !== "package") return all;
  const names = all.flatMap(({ failure }) => (failure.of === "package" ? failure.names : []));
  return [
    { ...first, failure: { ...first.failure, names: [...new Set(names)] }, spots: all.flatMap(({ spots }) => spots) },
  ];
}
