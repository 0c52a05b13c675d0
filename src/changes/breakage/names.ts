import { calleeName, nodesOf, type Syntax } from "../../languages/syntax.js";
import type { FreeRead, Mention, Spot } from "../../program/flow/findings.js";
import { flowOf } from "../../program/flow/index.js";
import { namesOf } from "../../program/program.js";
import { fileLike } from "../../program/project.js";
import type { Origin } from "../../program/rules.js";
import { namesBoundBy } from "../../program/summary.js";
import type { Node } from "../../program/tree.js";
import { allOf } from "../../program/walk.js";
import { groupBy, without } from "../../sets.js";
import type { Doubt } from "../facts/fact.js";
import type { Run } from "../runs.js";
import { formerOf, type Scene } from "../scene.js";
import type { Breakage } from "./breakage.js";
import { mayBeSetElsewhere } from "./elsewhere.js";
import type { Headers } from "./headers.js";
import { joined, lostPackage } from "./packages.js";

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

/** The words in which a node may give a name a value: a target, a parameter, an import, or a call that declares it. */
function namesSetAt(node: Syntax): string[] {
  const { type, value, children } = node;
  if (type === "parameter" || type === "definition") return [value];
  const isDeclaring = type === "call" && /^(tar_|assign|data$)/.test(calleeName(node) ?? "");
  const parts =
    isDeclaring || /import|^as_|named_expression/.test(type)
      ? children
      : /^(assign|for_)/.test(type)
        ? children.slice(0, 1)
        : [];
  return parts.flatMap((part) => nodesOf(part)).map((inner) => inner.value);
}

function unlistedIn(origin: Origin | undefined): string[] {
  return origin && "unlisted" in origin ? origin.unlisted : [];
}

function mentionsOf(name: string, { file, node }: Spot): number {
  const words = file.source.text.slice(node.start, node.end).split(/[^\p{L}\d._]+/u);
  return words.filter((word) => word === name).length;
}

/** Where base gave the name the value that such a read would have got. */
function definersOf({ name, scope }: Mention, origin: Origin | undefined, run: Run, scene: Scene): Spot[] {
  const sibling = origin?.from === "sibling" ? fileLike(run.head.entry, origin.path, scene.base) : undefined;
  const { definitions } = sibling ? flowOf(sibling, scene.base) : run.base();
  return definitions.filter(
    (one) => one.name === name && (one.scope === "" || `${scope} `.startsWith(`${one.scope} `)),
  );
}

/** What could still supply a name that nothing answers. */
function doubtOf(read: FreeRead, run: Run): Doubt | undefined {
  const { origin, file, name, scope, mayBeHidden } = read;
  if (origin?.from === "unknown") return { of: "packages", names: origin.unlisted.filter(Boolean) };
  if (mayBeHidden) return { of: "hidden" };
  const isCell = (file.host ?? file).chunks[0]?.form === "cell";
  return isCell && scope === "" && run.head.variables.has(name) ? { of: "order" } : undefined;
}

/** The change itself runs, loads or attaches something, which may well be where a name has gone. */
function bringsNames({ changes, compared }: Scene): boolean {
  const hidersIn = (tree: Node | undefined): string[] =>
    allOf(tree).flatMap((node) => {
      if (node.kind === "imports") return node.names.flatMap(({ member, module }) => (member === "*" ? module : []));
      return node.kind === "call" && /^(hides|runs|assigns|attaches)$/.test(node.entry?.effect ?? "")
        ? node.written.shape
        : [];
    });
  const [olds = [], news = []] = (["before", "after"] as const).map((side) =>
    changes.flatMap((change) => hidersIn(compared.get(change)?.[side])),
  );
  return without(news, olds).length > 0;
}

/** A name that edited code starts to read. In a file that takes names from elsewhere, that tells nothing. */
function newlyRead(read: FreeRead, spots: FreeRead[], run: Run, scene: Scene): Breakage[] {
  const { name, scope, file } = read;
  const edited = spots.filter((spot) => spot.ifAbsent === "fails" && scene.changeAt(spot)?.status === "modified");
  const relies = run
    .base()
    .freeReads.some((old) => old.ifAbsent === "fails" && old.as !== "function" && isUnanswered(old));
  if (
    edited.length === 0 ||
    relies ||
    read.as === "function" ||
    doubtOf(read, run)?.of === "packages" ||
    read.mayBeHidden
  )
    return [];
  const { sharesWorkspace, isInPackage } = file.language.program;
  const isOpen = (sharesWorkspace || file.chunks[0]?.form === "cell") && !isInPackage(file.path, scene.head);
  const isDefinedLater = run.head.definitions.some(
    (one) => one.name === name && one.scope === scope && one.file === file,
  );
  // A script may count on what others left, unless it has that name for a variable of its own.
  if (isOpen && !run.head.definitions.some((one) => one.name === name)) return [];
  const doubt = doubtOf(read, run) ?? (isOpen && !isDefinedLater ? { of: "workspace" as const } : undefined);
  return [{ failure: { of: "name", name, isDefinedLater, isNew: true }, doubt, spots: edited, causes: [] }];
}

/** A variable that had a value, and that only a column could stand in for now. */
function unlessColumn(
  reads: FreeRead[],
  breakage: Omit<Breakage, "causes"> & { causes: Spot[] },
  run: Run,
  headers: Headers,
): Breakage[] {
  const [{ name }] = reads as [FreeRead];
  const uses = run.head.columns.filter(
    (use) => use.name === name && use.ifAbsent === "fails" && reads.some(({ node }) => node === use.node),
  );
  const lacking = uses.filter((use) => use.loss || headers.lack(use) === true);
  if (lacking.length > 0) return [{ ...breakage, spots: lacking }];
  // After `age <- d$age` the data is known to have the name.
  const isCopy = breakage.causes.slice(0, 1).some((cause) => mentionsOf(name, cause) > 1);
  const spots = uses.length > 0 ? uses.filter((use) => headers.lack(use) === undefined) : breakage.spots;
  const isOwn = breakage.doubt && breakage.doubt.of !== "packages";
  const doubt: Doubt | undefined = isOwn ? breakage.doubt : { of: "data", paths: uses.flatMap(headers.pathsOf) };
  return isCopy || spots.length === 0 ? [] : [{ ...breakage, doubt, spots }];
}

const formerNames = new WeakMap<Scene["changes"], { spelt: Set<string>; bound: Set<string> }>();

/** What the changed code had in base. Every run asks. */
function formerNamesIn(changes: Scene["changes"]): { spelt: Set<string>; bound: Set<string> } {
  const known = formerNames.get(changes);
  if (known) return known;
  const nodes = changes.flatMap(({ before }) => (before ? nodesOf(before.syntax) : []));
  const spelt = new Set(nodes.map(({ value }) => value));
  const bound = new Set([...changes.flatMap(({ before }) => namesBoundBy(before)), ...nodes.flatMap(namesSetAt)]);
  formerNames.set(changes, { spelt, bound });
  return { spelt, bound };
}

/** The names that had a value, or came with a package, and are still read. */
export function lostNames(run: Run, scene: Scene, headers: Headers): Breakage[] {
  const { spelt, bound } = formerNamesIn(scene.changes);
  const defined = new Set(run.head.definitions.map(({ name }) => name));
  const groups = groupBy(run.head.freeReads.filter(isUnanswered), ({ file, name }) => `${file.path} ${name}`);
  const found = [...groups.values()].flatMap((reads): Breakage[] => {
    const sure = reads.filter(({ ifAbsent }) => ifAbsent === "fails");
    const [read] = [...sure, ...reads] as [FreeRead];
    const { name, file: own } = read;
    const file = own.host ?? own;
    const former = formerOf(file, scene) ?? file;
    const originOf = (one: string, isCalled: boolean): Origin | undefined =>
      namesOf(former, scene.base).originOf(one, Number.POSITIVE_INFINITY, isCalled);
    const origin = originOf(name, read.as === "function");
    const library =
      origin?.from === "library" && origin.isAttached && read.origin?.from !== "library" ? origin.library : undefined;
    const [unlisted, unlistedBefore] = [unlistedIn(read.origin), unlistedIn(originOf("", true))];
    const unlistedNow = unlistedIn(namesOf(file, scene.head).originOf("", Number.POSITIVE_INFINITY, true));
    const [dropped] = origin?.from === "unknown" ? without(unlistedBefore, ["", ...unlistedNow]) : [];
    // Following base costs as much again, so it is done only for a name that the change can have to do with.
    const isEdited = (defined.has(name) ? reads : spelt.has(name) && read.as === "function" ? [] : sure).some(
      scene.changeAt,
    );
    // A package that the change attaches may well be where a function has gone, but seldom a variable.
    const mayHaveMoved = without(unlisted, unlistedBefore).length > 0 && (read.as === "function" || !bound.has(name));
    if (!(bound.has(name) || library || dropped || isEdited) || mayHaveMoved) return [];
    if (read.mayBeHidden && (!run.base().hidesNames || bringsNames(scene))) return [];
    const olds = run
      .base()
      .freeReads.filter((old) => old.name === name && old.file.path === former.path && isUnanswered(old));
    const failedBefore = olds.some(({ ifAbsent }) => ifAbsent === read.ifAbsent);
    if ((failedBefore && !(dropped && read.as === "function")) || mayBeSetElsewhere(read, run, scene)) return [];
    const spots = (sure.length > 0 ? sure : reads).slice(0, MOST_READS);
    // While another such package is attached, the name is as likely that one's.
    if (failedBefore && dropped)
      return unlisted.length > 0 ? [] : lostPackage(dropped, read, spots, { of: "exports" }, scene);
    const causes = definersOf(read, origin, run, scene).slice(0, MOST_READS);
    const doubt = doubtOf(read, run);
    if (causes.length === 0 && library) return sure.length > 0 ? lostPackage(library, read, spots, doubt, scene) : [];
    if (causes.length === 0) return newlyRead(read, spots, run, scene);

    const isDefinedLater = run.head.definitions.some(
      (one) => one.name === name && one.scope === read.scope && one.file === own && one.node.start > read.node.end,
    );
    const breakage = { failure: { of: "name", name, isDefinedLater } as const, doubt, spots, causes };
    return sure.length > 0 ? [breakage] : unlessColumn(reads, breakage, run, headers);
  });
  return [
    ...groupBy(found, ({ failure, doubt }) =>
      failure.of === "package" ? `${failure.library} ${doubt?.of}` : failure,
    ).values(),
  ].flatMap(joined);
}
