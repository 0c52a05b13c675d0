import type { Unit } from "./language.js";
import { childrenOfType, isLiteral, nodesOf, type Syntax } from "./syntax.js";

export const ENTITY_TYPES = [
  "function",
  "library",
  "class",
  "dataStructure",
  "algorithm",
  "variable",
  "value",
  "dataType",
] as const;

export type EntityType = (typeof ENTITY_TYPES)[number];
export type Entities = Record<EntityType, Set<string>>;

export function entitiesOf(unit: Unit): Entities {
  const { language } = unit.file;
  const { dataStructures, algorithms, dataTypes } = language.vocabulary;
  const entities = Object.fromEntries(ENTITY_TYPES.map((type) => [type, new Set()])) as Entities;
  const add = (type: EntityType, name: string | undefined): void => {
    if (name) entities[type].add(name);
  };
  const nodes = nodesOf(unit.syntax);
  const parameters = new Set(childrenOfType(unit.syntax, "parameter").map((node) => node.value));
  const notVariables = new Set<Syntax | undefined>();
  const annotated = new Set<Syntax>();

  for (const node of nodes) {
    if (annotated.has(node)) continue;
    const [first, second] = node.children;
    add("dataStructure", dataStructures.get(`<${node.type}>`));
    for (const entry of language.importsOf(node)) add("library", language.libraryOf(entry.module));
    if (isLiteral(node)) {
      add("value", node.value);
      add("dataType", dataTypes.get(`<${node.type}>`) ?? dataTypes.get(node.value));
    } else if (node.type === "call" && first) {
      const name = language.resolve(first, unit.file)?.name;
      const made = language.classMadeBy(node);
      if (made !== name) add("function", name);
      add("class", made);
      add("dataStructure", dataStructures.get(name ?? ""));
      add("algorithm", first.value === unit.name ? "recursion" : algorithms.get(name ?? ""));
      add("dataType", dataTypes.get(name ?? ""));
      notVariables.add(first);
    } else if (node.type === "member") {
      notVariables.add(second);
      if (node.value.startsWith("::")) notVariables.add(first);
      if (!parameters.has(first?.value ?? "")) add("library", language.resolve(node, unit.file)?.library);
    } else if (node.type === "annotation") {
      for (const part of nodesOf(node)) {
        if (part.type === "name") add("dataType", part.value);
        annotated.add(part);
      }
    } else if (node.type === "parameter") {
      add("variable", node.value.match(/[\p{L}_][\p{L}\d._]*/u)?.[0]);
    } else if (node.type === "name") {
      const library = parameters.has(node.value) ? undefined : language.resolve(node, unit.file)?.library;
      add("library", library);
      if (!library && !notVariables.has(node)) add("variable", node.value);
    }
  }
  add("class", unit.form === "class" ? unit.name : unit.owner);
  return entities;
}

/** The lower-cased words and numbers in the unit's code, without the language's keywords. */
export function tokensOf(unit: Unit): Set<string> {
  const words = nodesOf(unit.syntax).flatMap((node) => node.value.match(/[\p{L}\d_]+/gu) ?? []);
  const { keywords } = unit.file.language.vocabulary;
  return new Set(words.filter((word) => !keywords.has(word)).map((word) => word.toLowerCase()));
}
