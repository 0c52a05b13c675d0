import type { Unit } from "../../languages/language.js";
import { shaper } from "../../program/shapes.js";
import type { Annotation, Lambda, Node, Parameter } from "../../program/tree.js";
import { allOfKind, isLiteralOf, partsOf, stringsOf } from "../../program/walk.js";
import { shorten } from "../../text.js";
import type { Pair } from "../diff/edit.js";
import type { Fact } from "./fact.js";
import { contrast, quote, textOf, type Versions } from "./quote.js";

const MARKERS = new Map<string, "keyword-only" | "positional-only">([
  ["*", "keyword-only"],
  ["/", "positional-only"],
]);

export function defaultOf(unit: Unit, parameter: Parameter): string | undefined {
  return parameter.default && shorten(textOf(unit, parameter.default), 50);
}

export function signatureFacts(versions: Versions, trees: Pair<Lambda>, renames: Map<string, string>): Fact[] {
  const [{ parameters: olds, isAsync: wasAsync }, { parameters: news, isAsync }] = trees;
  const find = (among: Parameter[], name: string): Parameter | undefined => among.find((other) => other.name === name);
  const facts: Fact[] = [];
  for (const old of olds) {
    const renamed = renames.get(old.name);
    const [current, role] = [find(news, renamed ?? old.name), MARKERS.get(old.name)];
    if (renamed)
      facts.push({
        type: "parameterRenamed",
        before: old.name,
        after: renamed,
        ...(find(news, "...") && { hasDots: true }),
      });
    if (current) facts.push(...defaultFacts(versions, trees, old, current));
    else
      facts.push(role ? { type: "marker", role, names: [] } : { type: "parameter", subject: old.name, isAdded: false });
  }
  for (const [index, current] of news.entries()) {
    const { name } = current;
    if (find(olds, name) || [...renames.values()].includes(name)) continue;
    const role = MARKERS.get(name);
    const isRequired = !current.default && !/^(\*|\.\.\.)/.test(name);
    if (role)
      facts.push({
        type: "marker",
        role,
        names: (name === "*" ? news.slice(index + 1) : news.slice(0, index)).map((one) => one.name),
      });
    else
      facts.push({
        type: "parameter",
        subject: name,
        isAdded: true,
        default: defaultOf(versions.after, current),
        ...(isRequired && { isRequired }),
        ...(isRequired && versions.after.file.language.program.needs(trees[1], name) && { isNeeded: true }),
      });
  }
  const order = (of: Parameter[], other: Parameter[]): string[] =>
    of.flatMap(({ name }) => (find(other, name) ? [name] : []));
  if (String(order(olds, news)) !== String(order(news, olds)))
    facts.push({ type: "parameterOrder", before: order(olds, news), after: order(news, olds) });
  if (wasAsync !== isAsync) facts.push({ type: "async", isAdded: isAsync });
  return facts;
}

/** The one string that differs in two lists of choices. */
function changedChoice(old: Parameter, current: Parameter): Pair<string> | undefined {
  const [olds = [], news = []] = [old, current].map((parameter) => stringsOf(parameter.default));
  const [at, ...more] = olds.flatMap((choice, index) => (choice === news[index] ? [] : index));
  const isOne = olds.length > 1 && olds.length === news.length && at !== undefined && more.length === 0;
  return isOne ? [JSON.stringify(olds[at]), JSON.stringify(news[at])] : undefined;
}

/** A new name in an old one's place, with nearly the same default, and read as often. */
export function renamedParameters([before, after]: Pair<Lambda>): Map<string, string> {
  const { shapeOf } = shaper();
  const [olds, news] = [before.parameters, after.parameters];
  const uses = ({ body }: Lambda, name: string): number =>
    allOfKind(body, "variable").filter((variable) => variable.name === name).length;
  return new Map(
    olds.flatMap((old, index) => {
      const current = news[index];
      const isSwapped =
        current && !olds.some(({ name }) => name === current.name) && !news.some(({ name }) => name === old.name);
      if (!isSwapped || (shapeOf(old.default) !== shapeOf(current.default) && !changedChoice(old, current))) return [];
      const read = uses(before, old.name);
      return read > 0 && read === uses(after, current.name) ? [[old.name, current.name] as const] : [];
    }),
  );
}

function defaultFacts(versions: Versions, trees: Pair<Lambda>, old: Parameter, current: Parameter): Fact[] {
  const { shapeOf } = shaper();
  const common = { type: "default", subject: current.name } as const;
  if (shapeOf(old.default) === shapeOf(current.default)) return [];
  if (!old.default || !current.default) {
    return [
      {
        ...common,
        before: old.default ? quote(versions.before, old.default) : null,
        after: current.default ? quote(versions.after, current.default) : null,
      },
    ];
  }
  const [before, after] = contrast([textOf(versions.before, old.default), textOf(versions.after, current.default)]);
  const fallsBack = isLiteralOf(current.default, "nothing") && fallsBackTo(trees, current.name, old.default);
  const isMatched = allOfKind(trees[1], "call").some(({ name }) => /^(match\.arg|arg_match)$/.test(name));
  const choices = isMatched && changedChoice(old, current);
  return [{ ...common, before, after, ...(fallsBack && { fallsBack }), ...(choices && { choices }) }];
}

/** Their last argument is what they give when they find nothing else. */
const LOOKUPS = /^(getOption|get|getenv|Sys\.getenv|coalesce)$/;

/** The first statement that mentions the parameter is new, and gives it the old default if it was left out. */
function fallsBackTo([before, after]: Pair<Lambda>, name: string, old: Node): boolean {
  const { shapeOf } = shaper();
  const isIt = (node: Node | undefined): boolean => node?.kind === "variable" && node.name === name;
  /** Whether a test holds for a parameter that is left out. Undefined if it does not settle that. */
  const holds = (test: Node | undefined): boolean | undefined => {
    if (test?.kind === "call")
      return /^(is[._]null|missing)$/.test(test.name) && isIt(test.arguments[0]?.value) ? true : undefined;
    if (test?.kind !== "operation") return isIt(test) ? false : undefined;
    const [left, right] = test.operands;
    if (/^(!|not)$/.test(test.operator)) return holds(left) === undefined ? undefined : !holds(left);
    return isIt(left) && isLiteralOf(right, "nothing") ? /^(is|==)$/.test(test.operator) : undefined;
  };
  const taken = (node: Node | undefined): Node | undefined => {
    if (node?.kind === "block")
      return taken(node.statements.findLast((one) => one.kind !== "call" || node.statements.length === 1));
    if (node?.kind !== "branch") return node;
    return holds(node.condition) === undefined ? undefined : taken(holds(node.condition) ? node.body : node.otherwise);
  };
  const endsInIt = (value: Node | undefined): boolean => {
    const node = taken(value);
    if (!node || shapeOf(node) === shapeOf(old)) return node !== undefined;
    const passesOn =
      node.kind === "argument" ||
      (node.kind === "call" && LOOKUPS.test(node.name)) ||
      (node.kind === "operation" && /^(%\|\|%|or)$/.test(node.operator));
    return passesOn && endsInIt(partsOf(node).at(-1));
  };
  const first = after.body.statements.find((statement) => allOfKind(statement, "variable").some(isIt));
  const own = taken(first);
  const isNew = before.body.statements.every((statement) => shapeOf(statement) !== shapeOf(first));
  return isNew && own?.kind === "assignment" && isIt(own.target) && endsInIt(own.value);
}

/** Takes the annotations out of a tree, by what they annotate. */
export function takeAnnotations(tree: Node): Map<string, Annotation> {
  const found = new Map<string, Annotation>();
  for (const node of [
    ...allOfKind(tree, "function"),
    ...allOfKind(tree, "parameter"),
    ...allOfKind(tree, "assignment"),
  ]) {
    const name =
      node.kind === "parameter"
        ? node.name
        : node.kind === "assignment" && node.target.kind === "variable"
          ? node.target.name
          : "";
    if (node.annotation)
      found.set(found.has(name) || !name ? `${name} ${node.kind} ${found.size}` : name, node.annotation);
    node.annotation = undefined;
  }
  return found;
}

/** Where something reads the annotations as it runs, as a dataclass does, each is a fact. */
export function annotationFacts(
  { before, after }: Versions,
  [olds, news]: Pair<Map<string, Annotation>>,
  tree: Node,
): Fact[] {
  const shapesIn = (all: Map<string, Annotation>): string =>
    [...all].map(([name, { shape }]) => name.replace(/ \d+$/, "") + shape).join();
  if (shapesIn(olds) === shapesIn(news)) return [];
  const changed = [...new Set([...olds.keys(), ...news.keys()])].filter(
    (name) => olds.get(name)?.shape !== news.get(name)?.shape && !name.includes(" "),
  );
  const textIn = (unit: Unit, annotation: Annotation | undefined): string | null =>
    annotation ? shorten(textOf(unit, annotation), 60) : null;
  const fields = changed.map((subject): Fact & { type: "field" } => ({
    type: "field",
    subject,
    before: textIn(before, olds.get(subject)),
    after: textIn(after, news.get(subject)),
  }));
  const names = new Set(allOfKind(tree, "variable").map(({ name }) => name));
  const matter = fields.filter(
    (field) =>
      after.file.language.readsAnnotation(after, field.before, field.after) &&
      (after.form !== "class" || names.has(field.subject)),
  );
  return matter.length > 0 ? matter : [{ type: "annotations" }];
}
