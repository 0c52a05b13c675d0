import type { ParsedFile, Unit } from "../../languages/language.js";
import { sourceOf } from "../../languages/source.js";
import { assignedName, nodesOf } from "../../languages/syntax.js";
import { bind } from "../../program/binder.js";
import { namesOf, treeOf } from "../../program/program.js";
import { filesMentioning, mayHide } from "../../program/project.js";
import { namesBoundBy } from "../../program/summary.js";
import { allOf } from "../../program/walk.js";
import { without } from "../../sets.js";
import type { Fact } from "../facts/fact.js";
import type { Match } from "../match.js";
import type { Finding, Scene } from "../scene.js";
import { mayOffer } from "./modules.js";

// What a package offered to code outside the repository and no longer does.

type Loss = Pick<Extract<Fact, { type: "interface" }>, "loss" | "names">;

/** What is left of a file that is deleted. */
const emptied = (file: ParsedFile): ParsedFile => ({ ...file, units: [], chunks: [], source: sourceOf([]) });

function signatureLosses(before: Unit, after: Unit, { base, head }: Scene): Loss[] {
  const rules = after.file.language.program;
  const [olds, news] = [treeOf(before, base), treeOf(after, head)].map((tree) =>
    tree.kind === "function" ? rules.formalsOf(tree, after.owner !== undefined) : undefined,
  );
  if (!olds || !news || before.variant) return [];
  const nameable = olds.filter(({ takes, byName, name }) => takes === "one" && byName && !name.startsWith("_"));
  const refused = nameable
    .filter(({ name }) => !bind([{ keyword: name, spreads: false }], news, rules).formals[0])
    .map(({ name }) => name);
  const [was = [], is = []] = [olds, news].map((formals) =>
    formals.filter(({ takes, byPosition }) => takes === "one" && byPosition).map(({ name }) => name),
  );
  const at = was.findIndex((name, place) => is.indexOf(name) > place);
  const [inserted, pushed] = [is[at], was[at]];
  return [
    ...(refused.length > 0 ? [{ loss: "refuses", names: refused } as const] : []),
    ...(inserted && pushed && was.slice(0, at).every((name, place) => !is.includes(name) || is[place] === name)
      ? [{ loss: "shifts" as const, names: [inserted, pushed] }]
      : []),
  ];
}

function isStillThere({ name, owner, file }: Unit, { pairs, head }: Scene): boolean {
  const home = pairs.find((pair) => pair.before === file)?.after;
  if (owner) {
    // A method that goes with its class is told by the class.
    const holder = home?.units.find((other) => other.form === "class" && other.name === owner);
    const member = name.slice(owner.length + 1);
    const own = home?.units.filter((other) => other === holder || other.owner === owner) ?? [];
    const isSet = own.some(({ syntax }) =>
      nodesOf(syntax).some(
        (node) =>
          node.type === "assign" && (assignedName(node) === member || node.children[0]?.children[1]?.value === member),
      ),
    );
    const inherits = holder?.syntax.children.some(({ type }) => type === "argument");
    return (
      !holder ||
      inherits ||
      isSet ||
      member === "__init__" ||
      own.some((other) => other.name === name || other.name.endsWith(".__getattr__"))
    );
  }
  if (home && mayOffer(home, name, head)) return true;
  const binds = (units: Unit[] = []): boolean => units.some((unit) => namesBoundBy(unit).includes(name));
  if (
    pairs.some(
      ({ before, after }) =>
        after?.language === file.language && !head.isTest(after.path) && binds(after.units) && !binds(before?.units),
    )
  )
    return true;
  const defines = filesMentioning([name], head, (path) => !head.isTest(path)).some(({ units }) =>
    units.some((twin) => twin.name === name && twin.form !== "statements"),
  );
  const origin = namesOf(home ?? file, head).originOf(name, Number.POSITIVE_INFINITY, true);
  const isPassedOn =
    origin?.from === "sibling" ||
    (origin?.from === "library" &&
      origin.isAttached &&
      file.language.program.isOffered(name, home ?? emptied(file), head));
  return defines || isPassedOn || mayHide(name, head);
}

function definitionLosses({ before, after, status }: Match, scene: Scene): Loss[] {
  if (!before || before.form === "statements" || !/^(removed|renamed|modified)$/.test(status)) return [];
  const losses =
    after?.name === before.name
      ? signatureLosses(before, after, scene)
      : [after ? ({ loss: "renamed", names: [after.name] } as Loss) : ({ loss: "removed", names: [] } as Loss)];
  if (losses.length === 0 || !before.file.language.program.isOffered(before.name, before.file, scene.base)) return [];
  return after?.name !== before.name && isStillThere(before, scene) ? [] : losses;
}

/** The names that a block passed on from elsewhere, or listed as offered. */
function lostExports(change: Match, scene: Scene): string[] {
  const { before } = change;
  if (before?.form !== "statements") return [];
  const { isOffered, isInPackage } = before.file.language.program;
  if (!isInPackage(before.file.path, scene.base)) return [];
  const trees = scene.compared.get(change);
  const [olds = [], news = []] = [trees?.before, trees?.after].map((tree) =>
    allOf(tree).flatMap((node) =>
      node.kind === "imports"
        ? node.names.map(({ local }) => local)
        : node.kind === "export"
          ? node.name
          : node.kind === "literal"
            ? node.value
            : [],
    ),
  );
  const home = scene.pairs.find((pair) => pair.before === before.file)?.after;
  // One whose definition goes as well is told there.
  const isTold = (name: string): boolean =>
    scene.changes.some(
      (other) => other.before?.name === name && other.before.form !== "statements" && other.after?.name !== name,
    );
  return without(olds, news).filter(
    (name) =>
      isOffered(name, before.file, scene.base) &&
      !isOffered(name, home ?? emptied(before.file), scene.head) &&
      !isTold(name) &&
      !(home && before.file.language.program.sharesObjects && home.imports.size > 0 && mayOffer(home, "", scene.head)),
  );
}

export function lostInterfaces(scene: Scene): Finding[] {
  return scene.changes.flatMap((change) => {
    const { name: subject = "", form } = change.before ?? {};
    return [
      ...definitionLosses(change, scene).map(
        (loss): Finding => [
          change,
          { type: "interface", subject, form: form === "class" ? form : "function", ...loss },
        ],
      ),
      ...lostExports(change, scene).map(
        (name): Finding => [change, { type: "interface", subject: name, form: "name", loss: "unexported", names: [] }],
      ),
    ];
  });
}
