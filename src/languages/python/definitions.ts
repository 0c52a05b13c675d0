import type { Definition, Unit } from "../language.js";
import { oneLine, type Source } from "../source.js";
import { childrenOfType, dottedName, type Syntax } from "../syntax.js";

/** Decorators that let several definitions share one name. */
const DISPATCH = /(^|\.)(register|setter|deleter|getter|overload|dispatch)$/;

export function decoratorName(decorator: Syntax): string {
  const [expression] = decorator.children;
  return dottedName(expression?.type === "call" ? expression.children[0] : expression) ?? "";
}

export function definitionsIn(node: Syntax, source: Source, owner?: string): Definition[] {
  const [inner] = node.children;
  if (node.type !== "definition" || !inner)
    return node.children.flatMap((child) => definitionsIn(child, source, owner));
  const name = owner ? `${owner}.${node.value}` : node.value;
  if (inner.type === "function") {
    return [{ name, owner, variant: variantOf(inner, source), form: "function", whole: node, syntax: inner }];
  }
  return [{ name, owner, form: "class", whole: node, syntax: inner }, ...definitionsIn(inner, source, name)];
}

function variantOf(fn: Syntax, source: Source): string {
  const dispatchers = childrenOfType(fn, "decorator").filter((decorator) => DISPATCH.test(decoratorName(decorator)));
  const parts = dispatchers.map((decorator) => oneLine(source, decorator));
  // A bare `@overload` or `@f.register` dispatches on the annotations.
  if (/(overload|register)$/.test(parts.at(-1) ?? "")) {
    const types = childrenOfType(fn, "parameter").flatMap((parameter) => childrenOfType(parameter, "annotation"));
    parts.push(`(${types.map((type) => oneLine(source, type)).join(",")})`);
  }
  return parts.join("").replace(/\s/g, "").replaceAll("'", '"');
}

/** They convert, check or dispatch by the annotations, and not only list what has one. */
const READS_TYPES =
  /(^|\.)(register|dispatch|validate_\w+|beartype|typechecked|command|callback|get|post|put|delete|BaseModel|BaseSettings|SQLModel|\w*Schema\w*)$/;
const LISTS_FIELDS = /(^|\.)(dataclass|define|frozen|mutable|attrs|s|NamedTuple|TypedDict|Struct)$/;

export function readsAnnotation({ syntax, form, file }: Unit, before: string | null, after: string | null): boolean {
  const heads = syntax.children.filter(({ type }) => type === "decorator" || type === "argument").map(decoratorName);
  // A model of pydantic's may derive from another.
  const isModel =
    form === "class" &&
    heads.length > 0 &&
    [...file.imports.values()].some(({ module }) => module.startsWith("pydantic"));
  if (isModel || heads.some((name) => READS_TYPES.test(name))) return true;
  const isField = (text: string | null): string | undefined =>
    text === null ? "ClassVar" : /ClassVar|InitVar|KW_ONLY/.exec(text)?.[0];
  return form === "class" && heads.some((name) => LISTS_FIELDS.test(name)) && isField(before) !== isField(after);
}
