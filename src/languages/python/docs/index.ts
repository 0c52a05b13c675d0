import { type Doc, type DocProject, type DocRules, type Documented, neighbourOf, Unmendable } from "../../docs.js";
import type { Unit } from "../../language.js";
import type { Span } from "../../parser.js";
import { childrenOfType, nodesOf, type Parameter, parametersOf } from "../../syntax.js";
import { classOf } from "../../units.js";
import { hasPlainSignature } from "../calls.js";
import { decoratorName } from "../definitions.js";
import { audienceOf } from "./audience.js";
import { type Layout, layoutOf, markUp, newDocstring, parameterLines } from "./compose.js";
import { type Docstring, docstringOf, type Style } from "./docstring.js";
import { entryRemoval, linesAfter, linesBefore, partsOn, typeFieldsOf } from "./edit.js";
import { habitsOf } from "./habits.js";
import { raiseFaults } from "./raises.js";
import { returnFaults } from "./returns.js";

/** Decorators that bring a docstring, or mark a method whose contract is set elsewhere. */
const LENDS_DOCS = /doc|wraps|append(er)?$|substitut|inherit|override/i;
/** Decorators that only record or time a function. */
const REGISTERS = /(^|\.)(register\w*|(cached_)?property|deprecated|set_module|fixture)$/;

const KEEPS_DOCS = /deprecat|register|static|classmethod|cache/;

const bare = ({ name }: Parameter): string => name.replace(/^\*+/, "");

function decoratorsOf(unit: Unit): string[] {
  return childrenOfType(unit.syntax, "decorator").map(decoratorName);
}

/** As `@deprecated_alias(old="new")` and `@deprecate_kwarg("old", "new")` do. */
function decoratorsMention(unit: Unit, name: string): boolean {
  return childrenOfType(unit.syntax, "decorator").some((one) => nodesOf(one).some((node) => node.value === name));
}

function givenBy(unit: Unit): Parameter[] {
  const all = parametersOf(unit.syntax).filter(({ name }) => name !== "*" && name !== "/");
  const isBound = unit.owner && !decoratorsOf(unit).includes("staticmethod") && !all[0]?.name.startsWith("*");
  return all.slice(isBound || all[0]?.name === "self" ? 1 : 0);
}

/** A constructor's parameters are described on it or on its class. Where both do, neither is held to all. */
function holderOf(unit: Unit): Docstring | undefined {
  const own = docstringOf(unit);
  const owner = /\.__(init|new)__$/.test(unit.name) ? classOf(unit) : undefined;
  const onClass = owner && docstringOf(owner);
  if (!onClass || partsOn(onClass, "parameters").length === 0) return own;
  const isSole =
    !unit.name.endsWith("__new__") && !unit.file.units.some(({ name }) => name === `${unit.owner}.__new__`);
  return isSole && !(own && partsOn(own, "parameters").length > 0) ? onClass : undefined;
}

/** Under a heading of the team's own, such as `Options`. */
function hasEntryElsewhere(docstring: Docstring, name: string): boolean {
  const { source, start, end } = docstring;
  const known = partsOn(docstring, "parameters", "returns", "yields", "examples");
  return [...source.text.slice(start, end).matchAll(new RegExp(`^[ \\t*-]*${name} ?[:(]`, "gm"))].some(
    ({ index }) => !known.some((part) => part.start <= start + index && start + index < part.end),
  );
}

/** A class's docstring may describe what its other methods take. */
function isTakenByMethod(name: string, { file, owner }: Unit): boolean {
  const methods = file.units.filter((unit) => unit.owner === owner);
  return methods.some(({ syntax }) => parametersOf(syntax).some((one) => one.name === name));
}

function docOf(unit: Unit, docstring: Docstring, project: DocProject): Doc {
  const given = givenBy(unit);
  const order = given.map(bare);
  const parts = partsOn(docstring, "parameters");
  const entries = parts.flatMap((part) => part.entries);
  const style = parts[0]?.style ?? "numpy";
  const layout = async (of: Style): Promise<Layout> =>
    layoutOf(await habitsOf(unit.file, project, of), docstring.margin);

  const isWrapped = !hasPlainSignature(unit.syntax) && !decoratorsOf(unit).every((name) => REGISTERS.test(name));
  const isAltered = isWrapped && decoratorsOf(unit).some((name) => !KEEPS_DOCS.test(name));
  const isUsed = (name: string): boolean =>
    nodesOf(unit.syntax).some((node) => node.type === "name" && node.value === name);
  // What `*args` and `**kwargs` take is often described by name.
  const starred = given.filter((one) => one.name.startsWith("*") && (!!unit.owner || isUsed(bare(one)))).map(bare);
  const listed = entries.flatMap(({ names }) => names.map(({ name }) => name));
  // Unless they have entries of their own, and the name stands alone among the function's own parameters.
  const isAmongOwn = (name: string): boolean =>
    starred.every((one) => listed.includes(one)) &&
    listed.every((other) => other === name || order.includes(other)) &&
    listed.slice(listed.indexOf(name)).some((other) => order.includes(other) && !starred.includes(other));
  // A property's entries are those of the callable that it returns.
  const isProperty = decoratorsOf(unit).some((name) => name.endsWith("property"));
  const isOpenTo = (name: string): boolean =>
    isProperty ||
    (isWrapped && (isAltered || decoratorsMention(unit, name))) ||
    (starred.length > 0 && !isAmongOwn(name));
  const isDescribed = (name: string): boolean => listed.includes(name) || hasEntryElsewhere(docstring, name);
  // In `:param size int:`, the name stands where the type should.
  const isMisread = entries.some(
    ({ text, names }) =>
      order.includes(/^:\w+ +(\w+) /.exec(text)?.[1] ?? "") && !names.some(({ name }) => order.includes(name)),
  );
  const isWhole = entries.length > 0 && !docstring.isTemplate && !isMisread && !parts.some(({ vague }) => vague);
  // A wrapper may supply the first argument itself.
  const expected = given
    .slice(isAltered ? 1 : 0)
    .filter((one) => !/^[*_]/.test(one.name) && !/deprecated/i.test(one.default?.shape ?? ""));
  const all = parametersOf(unit.syntax).map(bare);
  // Once prose has begun, all that follows it may be more of it.
  const firstProse = entries.findIndex(
    (entry) => entry.mayBeProse && !entry.names.some(({ name }) => all.includes(name)),
  );
  const mayBeProse = (name: string): boolean =>
    firstProse >= 0 && entries.slice(firstProse).some(({ names }) => names.some((other) => other.name === name));
  const isOnClass = docstring.start < unit.syntax.start || docstring.start > unit.syntax.end;
  return {
    entries,
    lacking: isWhole ? expected.map(bare).filter((name) => !isDescribed(name)) : [],
    mayBePartial: !unit.file.language.isPublic(unit) || isAltered,
    takes: (name) =>
      all.includes(name)
        ? "yes"
        : isOpenTo(name) || !isWhole || mayBeProse(name) || (isOnClass && isTakenByMethod(name, unit))
          ? "maybe"
          : "no",
    // A decorator may supply a default, as click's do.
    defaultsOf: (name) =>
      given.filter((one) => one.name === name && (one.default || !isAltered)).map((one) => one.default ?? null),
    borrowersOf: async () => [],
    markUp: (words) => markUp(words, style),
    remove: (entry) => entryRemoval(docstring, entry),
    rename(entry, old, text) {
      const twins = typeFieldsOf(docstring, entry).flatMap(({ names }) =>
        names.filter(({ name }) => name === old.name),
      );
      return [old, ...twins].map(({ start, end }) => ({ start, end, text }));
    },
    async add(name, words) {
      const parameter = given[order.indexOf(name)];
      const [first] = entries;
      if (!parameter || !first) throw new Unmendable("its docstring has no section for parameters");
      const lines = parameterLines(parameter, words, unit, await layout(style));
      const neighbour = neighbourOf(name, order, entries);
      if (!neighbour) return [linesBefore(docstring, first, lines)];
      const field = typeFieldsOf(docstring, neighbour).find(({ start }) => start > neighbour.start);
      return [linesAfter(docstring, field ?? neighbour, lines)];
    },
    resultFaults(before) {
      if (isOnClass) return [];
      const subject = { unit, before, docstring, layout, isAltered };
      return [...returnFaults(subject), ...raiseFaults(subject)];
    },
  };
}

export const docs: DocRules = {
  spansFiles: false,
  noResult: /^`?(None|Nothing)\b/,
  isDocComment: () => false,
  async readerOf(file, project) {
    const assigned = new Set([...file.source.text.matchAll(/\.__doc__(?<=(\w+)\.__doc__)/g)].map(([, name]) => name));
    const needsDocs = audienceOf(file);
    return (unit): Documented => {
      const decorators = decoratorsOf(unit);
      const docstring = holderOf(unit);
      if (decorators.some((name) => LENDS_DOCS.test(name))) return { kind: "elsewhere" };
      if (docstring && (docstring.parts.length > 0 || unit.syntax.docstring?.text.trim())) {
        const isContract = !!unit.variant || decorators.some((name) => /abstract/.test(name));
        return isContract ? { kind: "elsewhere" } : { kind: "here", doc: docOf(unit, docstring, project) };
      }
      const isAssigned = assigned.has(unit.name.split(".").at(-1));
      if (unit.syntax.docstring?.text.trim() || isAssigned || !needsDocs(unit)) return { kind: "elsewhere" };
      return {
        kind: "nowhere",
        write: async (author) => [await newDocstring(unit, givenBy(unit), author, await habitsOf(file, project))],
      };
    };
  },
  proseOf(unit) {
    const docstring = docstringOf(unit);
    if (!docstring) return [];
    const { source, start, end } = docstring;
    const examples = partsOn(docstring, "examples");
    return [...source.text.slice(start, end).matchAll(/(?:\S.*\n?[ \t]*)+/g)]
      .filter(([paragraph]) => !paragraph.includes(">>>"))
      .map(({ 0: text, index }): Span => ({ start: start + index, end: start + index + text.length }))
      .filter((span) => !examples.some((part) => span.end > part.start && span.start < part.end));
  },
};
