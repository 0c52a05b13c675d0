import { summariseComments } from "../../comments.js";
import { type Doc, type DocProject, type DocRules, type Documented, neighbourOf, Unmendable } from "../../docs.js";
import type { Unit } from "../../language.js";
import { lineAt, linesOf } from "../../source.js";
import { calleeName, nodesOf, parametersOf, type Syntax } from "../../syntax.js";
import { commented, markUp, newBlock, parameterLines } from "./compose.js";
import { packageOf, type RPackage } from "./package.js";
import { blockAbove, entriesOf, ownPartOf, ROXYGEN, valuesOf } from "./roxygen.js";
import { type Member, membersOf, pagesOf, sourcesOf, type Topic, topicsOf } from "./topics.js";

/** Tags that write nothing on a help page. */
const UNSEEN = /^(export\w*|import\w*|method|useDynLib|include|md|keywords|autoglobal)$/;
const COMMON_GENERICS = /^(print|format|summary|plot|predict|as\.\w+|toString|length|c|\[+(<-)?|\$(<-)?|Ops)\./;

/** With `match.arg()`, the default is the first of the choices. */
function effectiveDefault(name: string, value: Syntax, unit: Unit): Syntax {
  const matches = nodesOf(unit.syntax).some((node) => {
    const words = /^(match\.arg|arg_match0?)$/.test(calleeName(node) ?? "")
      ? nodesOf(node).map((one) => one.value)
      : [];
    return words.includes(name) && !words.includes("several.ok") && !words.includes("multiple");
  });
  return (matches && calleeName(value) === "c" && value.children[1]?.children[0]) || value;
}

/** A block that makes no page often speaks for the bare functions after it, too. */
function isTakenBelow(name: string, member: Member): boolean {
  const below = membersOf(member.file).filter(({ block }) => block.start > member.block.start);
  const next = below.find(({ block }) => block.tags.length > 0)?.block.start ?? Number.POSITIVE_INFINITY;
  return below.some(
    ({ unit, block }) => unit && block.start < next && parametersOf(unit.syntax).some((one) => one.name === name),
  );
}

/** The functions on other pages that take a parameter, have no entry for it, and inherit from this page. */
async function borrowersOf(
  name: string,
  { members }: Topic,
  inPackage: RPackage | undefined,
  project: DocProject,
): Promise<Unit[]> {
  const names = members.flatMap(({ topic, object }) => [topic, object ?? topic]);
  const others = (await project.files([...new Set(inPackage?.heirsOf(names))])).flatMap(membersOf);
  const pages = others.filter((other) => sourcesOf(other).some((source) => names.includes(source)));
  const describes = ({ block }: Member): boolean =>
    entriesOf(block, new Set([name])).some((entry) => entry.names.some((one) => one.name === name));
  return pages
    .map(({ topic }) => others.filter((other) => other.topic === topic))
    .flatMap((page) => (page.some(describes) ? [] : page.flatMap(({ unit }) => unit ?? [])))
    .filter(({ syntax }) => parametersOf(syntax).some((one) => one.name === name));
}

/** Code was put between the block and its function, or that function is commented out inside the block. */
function mayBeAnothers(name: string, member: Member, { start }: Syntax): boolean {
  const text = member.file.source.text.slice(member.block.start, start);
  return isTakenBelow(name, member) || /^[ \t]*#(?!#*').*\bfunction ?\(/m.test(text);
}

function docOf(unit: Unit, member: Member, topic: Topic, inPackage: RPackage | undefined, project: DocProject): Doc {
  const { file, block } = member;
  const { source } = file;
  const order = parametersOf(unit.syntax).map(({ name }) => name);
  const functions = topic.members.flatMap((other) => other.unit ?? []);
  const firstToTake = (name: string): Unit | undefined =>
    functions.find(({ syntax }) => parametersOf(syntax).some((one) => one.name === name));
  const own = entriesOf(block, topic.formals);
  // Entries above `NULL` belong to no function, so the page's first one in the file answers for them.
  const isFirst = functions.find((other) => other.file === file) === unit;
  const loose = topic.members.filter((other) => isFirst && !other.unit && other.file === file);
  const has = (tags: RegExp, value = /(?:)/): boolean =>
    topic.members.some((other) => valuesOf(other.block, tags).some((text) => value.test(text)));
  const { described } = topic;
  const isWhole = !!described?.size && !unit.owner && !inPackage?.isPartial && !has(/^usage$/, /^(?!NULL$)/);
  const isOpen = topic.isOpen || !!inPackage?.isPartial;
  const lineStart = (offset: number, below = 0): number => source.lineStarts[lineAt(source, offset) - 1 + below] ?? 0;
  const usesMarkdown = (inPackage?.usesMarkdown ?? true) || has(/^md$/);

  return {
    entries: [...own, ...loose.flatMap((other) => entriesOf(other.block, topic.formals))],
    lacking: isWhole ? order.filter((name) => !described.has(name) && firstToTake(name) === unit) : [],
    mayBePartial: has(/^noRd$/) || has(/^keywords$/, /internal/),
    takes: (name) =>
      topic.formals.has(name) ? "yes" : isOpen || (has(/^noRd$/) && isTakenBelow(name, member)) ? "maybe" : "no",
    defaultsOf: (name) =>
      functions.flatMap((other) =>
        // `missing()` can stand in for a default, so a parameter with none says nothing.
        parametersOf(other.syntax).flatMap((one) =>
          one.name === name && one.default ? effectiveDefault(name, one.default, other) : [],
        ),
      ),
    markUp: (words) => markUp(words, usesMarkdown),
    rename: (_entry, { start, end }, text) => [{ start, end, text }],
    borrowersOf: (name) => borrowersOf(name, topic, inPackage, project),
    remove(entry) {
      if (entry.names.some(({ name }) => mayBeAnothers(name, member, unit.syntax))) {
        throw new Unmendable("the entry may be another function's");
      }
      return linesOf(source, ownPartOf(entry, source))
        .filter((line) => ROXYGEN.test(source.lines[line - 1] ?? ""))
        .map((line) => ({ start: source.lineStarts[line - 1] ?? 0, end: source.lineStarts[line] ?? 0, text: "" }));
    },
    async add(name, words) {
      const neighbour = neighbourOf(name, order, own);
      const next = own[0] ?? block.tags.find((tag) => tag.name && !/^(title|description|details)$/.test(tag.name));
      const start =
        neighbour || !next ? lineStart((neighbour ?? block.tags.at(-1))?.end ?? 0, 1) : lineStart(next.start);
      const text = commented(parameterLines(name, markUp(words, usesMarkdown)), block.margin ?? "#'");
      return [{ start, end: start, text }];
    },
    resultFaults: () => [],
  };
}

function needsDocs(unit: Unit, { block }: Member, inPackage: RPackage | undefined): boolean {
  const { name, owner, variant, file } = unit;
  const has = (tags: RegExp): boolean => valuesOf(block, tags).length > 0;
  // Its generic or its class documents a method.
  if (owner || variant || has(/^(exportS3Method|method)$/) || /[$@[(]/.test(name.slice(1))) return false;
  if (inPackage) {
    return (has(/^export$/) || inPackage.exports(name)) && !inPackage.isMethod(name) && !inPackage.hasOwnPage(name);
  }
  const isOwnGeneric =
    name.includes(".") &&
    file.units.some((other) => name.startsWith(`${other.name}.`) && other.syntax.shape.includes("UseMethod"));
  const isMethod = COMMON_GENERICS.test(name) || isOwnGeneric || (has(/^export$/) && name.includes("."));
  return !name.startsWith(".") && !isMethod && (has(/^export$/) || !summariseComments(unit.documentation));
}

export const docs: DocRules = {
  spansFiles: true,
  pagesOf,
  isDocComment: (comment) => ROXYGEN.test(comment),
  async readerOf(file, project) {
    const inPackage = await packageOf(file, project);
    const files = inPackage?.files ?? [file];
    const topicOf = topicsOf(files);
    const aliases = new Set(
      files.flatMap(membersOf).flatMap(({ block }) =>
        valuesOf(block, /^aliases$/)
          .join(" ")
          .split(" "),
      ),
    );
    const members = new Map(membersOf(file).map((member) => [member.unit, member]));
    return (unit): Documented => {
      const member = members.get(unit);
      if (!member) return { kind: "elsewhere" };
      const topic = topicOf(member);
      const hasText = ({ block }: Member): boolean => block.tags.some(({ name }) => !UNSEEN.test(name));
      if (hasText(member)) return { kind: "here", doc: docOf(unit, member, topic, inPackage, project) };
      if (topic.members.some(hasText) || aliases.has(unit.name) || !needsDocs(unit, member, inPackage))
        return { kind: "elsewhere" };
      return {
        kind: "nowhere",
        async write(author) {
          const habits = { usesMarkdown: inPackage?.usesMarkdown ?? true, sample: await project.sample(file.language) };
          return [await newBlock(unit, member.block, author, habits)];
        },
      };
    };
  },
  proseOf: ({ file, startLine, chunk }) =>
    blockAbove(file.source, startLine, chunk.startLine).tags.filter(
      ({ name }) => !/^(examples?\w*|references)$/.test(name),
    ),
};
