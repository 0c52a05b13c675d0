import type { ParsedFile } from "../../languages/language.js";
import { flowOf } from "../../program/flow/index.js";
import { statementsIn } from "../../program/program.js";
import { modulePath, type Project } from "../../program/project.js";
import type { Call, Node } from "../../program/tree.js";
import { allOfKind, isLiteralOf, valueIn } from "../../program/walk.js";
import { titleOf } from "../facts/quote.js";
import type { Match } from "../match.js";
import { linkedTo } from "../reach.js";
import type { Finding, Scene } from "../scene.js";

const SETS_SEED = /seed\w*\s*\(/i;

function hasOwnSeed(call: Call): boolean {
  const seed = valueIn(call, "seed");
  return seed !== undefined && !isLiteralOf(seed, "nothing");
}

/** A helper such as `seed_everything()` counts, and a generator with a seed of its own does not. */
function setsSeed(call: Call): boolean {
  return /seed/i.test(call.name) && (call.entry?.does !== "seed" || hasOwnSeed(call));
}

function drawsFreely(call: Call): boolean {
  const { entry, arguments: given, signature } = call;
  if (hasOwnSeed(call) || given.some(({ spreads }) => spreads)) return false;
  const shuffle = given.find(({ formal }) => formal?.name === "shuffle")?.value;
  const shuffles = shuffle
    ? isLiteralOf(shuffle, "true")
    : signature?.formals.find(({ name }) => name === "shuffle")?.default !== "False";
  return entry?.does === "seed"
    ? entry.gives !== undefined
    : shuffles && (entry?.effect === "draws" || entry?.effect === "shuffles");
}

function seeds(tree: Node | undefined): boolean {
  return allOfKind(tree, "call").some(setsSeed);
}

/** The script's own draws before its first seed. In a function, seeding is the caller's job. */
function drawsOf(file: ParsedFile, project: Project): Call[] {
  const statements = statementsIn(file, project);
  const defines = (node: Node): boolean =>
    node.kind === "assignment" && /^(function|class)$/.test(node.value?.kind ?? "");
  const calls = statements
    .flatMap((statement) => allOfKind(statement, "call", (node) => !defines(node)))
    .sort((a, b) => a.own.start - b.own.start);
  const seeded = calls.findIndex(setsSeed);
  const draws = calls.slice(0, seeded < 0 ? undefined : seeded).filter(drawsFreely);
  return draws.length > 0 &&
    statements.some((statement) => allOfKind(statement, "assignment").some((node) => defines(node) && seeds(node)))
    ? []
    : draws;
}

/** In code that the script runs or imports, or in a script that runs it. */
function mayBeSeededElsewhere(file: ParsedFile, project: Project): boolean {
  const { files, runs, imports } = flowOf(file, project);
  const modules = imports.flatMap(({ module, name }) =>
    [module, `${module}.${name}`].flatMap((one) => modulePath(one, file, project) ?? []),
  );
  const paths = [...[...files].map(({ path }) => path), ...modules, ...project.pathsNamed(".Rprofile")].filter(
    (path) => path !== file.path,
  );
  if (runs.length >= files.size || paths.some((path) => /seed/i.test(project.textOf(path) ?? ""))) return true;
  return linkedTo(file, project).some((path) => SETS_SEED.test(project.textOf(path) ?? ""));
}

/** One hazard for each script that had no unseeded draw and now has. */
export function unseededDraws(matches: Match[], { pairs, compared, base, head, changeAt }: Scene): Finding[] {
  return pairs.flatMap(({ before, after }): Finding[] => {
    const own = matches.filter(
      (match) => (after && match.after?.file === after) || (before && match.before?.file === before),
    );
    const unseeds = (match: Match): boolean => seeds(compared.get(match)?.before) && !seeds(compared.get(match)?.after);
    // The first draw is told by the change that makes it, or that takes a seed away.
    if (!after || !own.some((match) => match.after?.form === "statements" || unseeds(match))) return [];
    const [first] = drawsOf(after, head);
    const olds = new Set([before, ...own.map((match) => match.before?.file)].flatMap((file) => file ?? []));
    const match = first && (own.find(unseeds) ?? changeAt({ file: after, node: first.own }));
    if (!match || [...olds].some((old) => drawsOf(old, base).length > 0) || mayBeSeededElsewhere(after, head))
      return [];
    return [[match, { type: "hazard", hazard: "unseeded", callee: titleOf(first) }]];
  });
}
