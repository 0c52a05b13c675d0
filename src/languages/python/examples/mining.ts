import { posix } from "node:path";
import { type Body, dedented, type Line, type MiningRules, textAt } from "../../examples.js";
import type { ParsedFile } from "../../language.js";
import { binding, freeNamesIn, itemsAt, lineOf } from "../../lines.js";
import { argumentsOf, calleeName, childrenOfType, nodesOf, parametersOf, type Syntax } from "../../syntax.js";
import { decoratorName } from "../definitions.js";
import { absolute } from "./modules.js";

const SET_UP = /^(setUp|setUpClass|setup_method|setup_class|setup)$/;
const MOST_ROWS = 150;

function withoutPrompts(block: string): string {
  if (!block.includes(">>>")) return block;
  const examples = block.matchAll(/^[ \t]*>>> .*(\n[ \t]*\.\.\.( .*)?$)*/gm);
  return [...examples].map(([lines]) => lines.replace(/^[ \t]*(>>>|\.\.\.) ?/gm, "")).join("\n");
}

function documented(path: string, text: string): string[] {
  if (!/\.py$/i.test(path)) return text.includes(">>>") ? [withoutPrompts(text)] : [];
  return [...text.matchAll(/(r?)("""|''')(.*?)\2/gis)].flatMap(([, raw, , content = ""]) =>
    content.includes(">>>") ? [withoutPrompts(raw ? content : content.replaceAll("\\\\", "\\"))] : [],
  );
}

/** `self.rows` becomes `self_rows`, where `setUp` or the class's body sets it. */
function plainTests(text: string): string {
  const setUps = text.match(/^( +)def (setUp|setup)\w*\(.*\n(\1 .*\n|\s*\n)*/gm) ?? [];
  const names = [
    ...setUps.flatMap((body) => body.match(/(?<=\b(self|cls)\.)\w+(?= = )/g) ?? []),
    ...(text.match(/^class .*Test.*\n(\s.*\n|\n)*/gm) ?? []).flatMap(
      (body) => body.match(/(?<=^ {4})\w+(?= = )/gm) ?? [],
    ),
  ];
  return names.length > 0
    ? text.replace(new RegExp(`\\b(?:self|cls)\\.(${names.join("|")})\\b`, "g"), "self_$1")
    : text;
}

function helpersOf(path: string, paths: ReadonlySet<string>): string[] {
  const folders = posix.dirname(path).split("/");
  const above = ["", ...folders.map((_, index) => `${folders.slice(0, index + 1).join("/")}/`)];
  return above.map((folder) => `${folder}conftest.py`).filter((helper) => paths.has(helper) && helper !== path);
}

function importsIn(statement: Syntax, file: ParsedFile, paths: ReadonlySet<string>): Line[] {
  return (statement.type === "import" ? statement.children : []).flatMap(({ value }) => {
    const [module = "", member, local = ""] = value.split(" ");
    const alias = local === (member || module) ? "" : ` as ${local}`;
    const text = member
      ? `from ${absolute(module, file.path, paths)} import ${member}${alias}`
      : `import ${module}${alias}`;
    const binds = member === "*" ? [] : local.split(".").slice(0, 1);
    return module === "__future__" ? [] : [{ text, reads: [], binds, updates: [], isImport: true }];
  });
}

function bodyOf(node: Syntax | undefined): Syntax[] {
  return (node && childrenOfType(node, "block")[0]?.children) ?? [];
}

/** The lines that give these names each item of a sequence in turn. */
function rowsOf(names: string[], sequence: Syntax, file: ParsedFile, earlier: Line[]): Line[][] {
  const whole = (value: string, reads: string[]): Line[] => [
    { text: `${names.join(", ")} = ${value}`, reads, binds: names, updates: [] },
  ];
  const written = itemsAt(sequence, file, earlier);
  if (!written) {
    const items = `list(${dedented(file, sequence)})`;
    return ["0", "1", "-1"].map((index) => whole(`${items}[${index}]`, freeNamesIn(sequence)));
  }
  return written.items.slice(0, MOST_ROWS).map((item) => {
    const given = calleeName(item) === "param" ? argumentsOf(item).filter(({ keyword }) => !keyword) : undefined;
    const cells = given?.flatMap(({ value }) => value ?? []) ?? (names.length > 1 ? item.children : [item]);
    const fits = cells.length === names.length && (given || names.length === 1 || /^(tuple|list)$/.test(item.type));
    if (!fits) return whole(dedented(written.file, item), freeNamesIn(item));
    return cells.map((cell, index) => binding(names[index] ?? "_", cell, written.file));
  });
}

function parametrisedRows(fn: Syntax, file: ParsedFile, earlier: Line[]): Line[][] {
  const tables = childrenOfType(fn, "decorator").flatMap((decorator) => {
    const [names, values] = argumentsOf(decorator.children[0] ?? decorator).map(({ value }) => value);
    if (!decoratorName(decorator).endsWith("parametrize") || !names || !values) return [];
    const written = nodesOf(names).flatMap((node) => (node.type === "string" ? node.value.split(/[\s,]+/) : []));
    return [rowsOf(written.filter(Boolean), values, file, earlier)];
  });
  return tables.reduce<Line[][]>(
    (rows, table) => rows.flatMap((row) => table.map((more) => [...row, ...more])).slice(0, MOST_ROWS),
    [[]],
  );
}

/** A fixture's statements, with its `return` as an assignment to its name. */
function fixturesFor(fn: Syntax, earlier: Line[], depth = 0): Line[] {
  return parametersOf(fn).flatMap(({ name }) => {
    const origin = earlier.findLast((line) => line.binds.includes(name))?.origin;
    const fixture = origin?.node.type === "definition" ? origin.node.children[0] : undefined;
    if (!origin || !fixture || depth > 3) return [];
    const body = bodyOf(fixture);
    const end = body.findIndex(({ type }) => type === "return" || type === "yield");
    const value = body[end]?.children.at(-1);
    if (!value) return [];
    const returnsItsName = value.type === "name" && value.value === name;
    return [
      ...fixturesFor(fixture, earlier, depth + 1),
      ...body.slice(0, end).map((statement) => lineOf(statement, origin.file)),
      ...(returnsItsName ? [] : [binding(name, value, origin.file)]),
    ];
  });
}

function isTest(node: Syntax): boolean {
  return node.type === "definition" && node.value.startsWith("test") && node.children[0]?.type === "function";
}

function bodiesOf(statement: Syntax, file: ParsedFile, earlier: Line[]): Body[] | undefined {
  const [inner] = statement.children;
  const statements = bodyOf(inner);
  if (isTest(statement) && inner) {
    const fixtures = fixturesFor(inner, earlier);
    return parametrisedRows(inner, file, earlier).map((row) => ({ given: [...fixtures, ...row], statements }));
  }
  if (statement.type === "definition") {
    if (inner?.type !== "class" || !statements.some(isTest)) return undefined;
    const given = statements.flatMap((member): Line[] => {
      const [target, value] = member.children;
      if (member.type === "assign" && target && value) return [binding(`self_${target.value}`, value, file)];
      if (member.type !== "definition" || isTest(member)) return [];
      return (SET_UP.test(member.value) ? bodyOf(target) : [member]).map((node) => lineOf(node, file));
    });
    return [{ given, statements: statements.filter(isTest) }];
  }
  const [target, sequence] = statement.children.filter(({ type }) => type !== "token");
  if (statement.type === "for_statement" && target && sequence) {
    const parts = target.type === "tuple" ? target.children : [target];
    if (parts.some(({ type }) => type !== "name")) return [];
    const names = parts.map(({ value }) => value);
    return rowsOf(names, sequence, file, earlier).map((given) => ({ given, statements: bodyOf(statement) }));
  }
  const blocks = [statement, ...statement.children.filter(({ type }) => type.endsWith("_clause"))].map(bodyOf);
  return blocks[0]?.length ? blocks.map((block) => ({ given: [], statements: block })) : undefined;
}

function operandsOf(condition: Syntax): Syntax[] {
  const joins = condition.type === "comparison_operator" || /^(not|and|or)$/.test(condition.value);
  if (!joins || condition.children.some(({ type, value }) => type === "token" && /\bin$/.test(value)))
    return [condition];
  return condition.children.filter(({ type }) => type !== "token").flatMap(operandsOf);
}

function assertedIn(statement: Syntax, file: ParsedFile): (Syntax | string)[] | undefined {
  const condition = statement.type === "assert_statement" && statement.children[1];
  if (condition) return operandsOf(condition);
  const name = calleeName(statement) ?? "";
  if (!/^(assert|raises$|warns$)/.test(name)) return undefined;
  const given = childrenOfType(statement, "argument");
  if (!/raises|warns/i.test(name)) return given.flatMap(({ children }) => children);
  const [callable, ...rest] = given.slice(name.endsWith("Regex") ? 2 : 1);
  const [value] = callable?.children ?? [];
  if (value?.type === "lambda") return value.children.slice(-1);
  return value ? [`${textAt(file, value)}(${rest.map((item) => dedented(file, item)).join(", ")})`] : [];
}

function startsOf(node: Syntax): Syntax[] {
  const [first] = node.children;
  const isMethod = first?.type === "member" && (node.type === "call" || /^i?loc$/.test(first.children[1]?.value ?? ""));
  const source = /^(call|index)$/.test(node.type) && isMethod ? first.children[0] : node.type === "index" && first;
  return source ? [...startsOf(source), node] : [node];
}

export const mining: MiningRules = {
  fences: /^(py|python3?|pycon)$/i,
  documented,
  withoutPrompts,
  plainTests,
  helpersOf,
  importsIn,
  bodiesOf,
  assertedIn,
  continues: (parent, node) => /^(call|member|index)$/.test(parent.type) && parent.children[0] === node,
  startsOf,
  isPiped: () => false,
  mutable: /(?!)/,
};
