import { type RawNode, rawField } from "../parser.js";
import { chain, type Syntax, syntax } from "../syntax.js";
import { stringOf } from "./strings.js";

const PUNCTUATION = new Set(["(", ")", "[", "]", "{", "}", ",", ";"]);
const STARRED = /^(list_splat|list_splat_pattern|splat_type|attribute|call|subscript|(bi|u)nary_operator)$/;

export function normalise(root: RawNode, text: string): Syntax[] {
  const textOf = (raw: RawNode | undefined): string => (raw ? text.slice(raw.start, raw.end) : "");
  const namedIn = (raw: RawNode | undefined): RawNode[] => raw?.children.filter((child) => child.named) ?? [];
  const hasComma = (raw: RawNode): boolean => raw.children.some((child) => child.type === ",");
  const all = (...raws: (RawNode | undefined)[]): Syntax[] => raws.filter((raw) => raw !== undefined).map(convert);
  const annotation = (raw: RawNode | undefined): Syntax[] => (raw ? [syntax("annotation", raw, "", all(raw))] : []);

  function convert(raw: RawNode): Syntax {
    if (raw.type === "identifier") return syntax("name", raw, textOf(raw));
    const field = (name: string): RawNode | undefined => rawField(raw, name);
    if (text[raw.start] === "*" && STARRED.test(raw.type)) {
      const star = syntax("token", { start: raw.start, end: raw.start + 1 }, "*");
      return syntax("list_splat", raw, "", [star, convert(withoutStar(raw))]);
    }
    switch (raw.type) {
      case "integer":
      case "float":
        // It may be the mask of a name.
        if (!/^[\d.]/.test(textOf(raw))) return syntax("name", raw, textOf(raw));
        return syntax("number", raw, numberOf(textOf(raw), raw.type));
      case "true":
      case "false":
      case "none":
      case "ellipsis":
        return syntax("constant", raw, textOf(raw));
      case "string":
      case "concatenated_string":
        return stringOf(raw, text, convert);
      case "parenthesized_expression":
      case "expression_statement":
      case "tuple_pattern":
      case "type": {
        const parts = namedIn(raw);
        return parts[0] && !hasComma(raw) ? convert(parts[0]) : syntax("tuple", raw, "", parts.map(convert));
      }
      case "expression_list":
      case "pattern_list":
        return syntax("tuple", raw, "", namedIn(raw).map(convert));
      case "attribute":
      case "member_type":
        return syntax("member", raw, ".", namedIn(raw).map(convert));
      case "call":
        return syntax("call", raw, "", [...all(field("function")), ...argumentsOf(field("arguments"))]);
      case "subscript":
        return indexOf(raw, namedIn(raw).slice(1), hasComma(raw));
      // An annotation has a grammar of its own, until a formatter puts it in parentheses.
      case "generic_type": {
        const more = namedIn(raw).slice(1);
        return indexOf(raw, namedIn(more[0]), more.some(hasComma));
      }
      case "union_type": {
        const members = namedIn(raw).map(convert);
        const flat = members.flatMap((node) => (node.type === "operator" && node.value === "|" ? node.children : node));
        return syntax("operator", raw, "|", flat);
      }
      case "assignment":
      case "augmented_assignment": {
        const parts = [...all(field("left")), ...annotation(field("type")), ...all(field("right"))];
        return syntax("assign", raw, textOf(field("operator")) || "=", parts);
      }
      case "binary_operator":
      case "boolean_operator": {
        const [left, right] = all(field("left"), field("right"));
        return left && right ? chain(raw, textOf(field("operator")), left, right) : generic(raw);
      }
      case "unary_operator":
      case "not_operator":
        return syntax("operator", raw, textOf(raw.children[0]), all(field("argument")));
      case "block":
        return blockOf(raw);
      case "return_statement":
        return syntax("return", raw, "", all(namedIn(raw)[0]));
      case "raise_statement":
        return syntax("raise", raw, "", namedIn(raw).map(convert));
      case "import_statement":
      case "import_from_statement":
      case "future_import_statement":
        return importOf(raw);
      case "lambda":
        return syntax("lambda", raw, "", [...namedIn(field("parameters")).map(parameterOf), ...all(field("body"))]);
      case "decorated_definition":
        return definitionOf(field("definition") ?? raw, raw);
      case "function_definition":
      case "class_definition":
        return definitionOf(raw, raw);
      default:
        return generic(raw);
    }
  }

  /** `x[1, 2]` and `x[(1, 2)]` both index with a tuple, and so does `x[1,]`. */
  function indexOf(raw: RawNode, written: RawNode[], hasCommas: boolean): Syntax {
    const keys = written.map(convert);
    const [key] = keys;
    const parts = !hasCommas && key?.type === "tuple" ? key.children : keys;
    const indices = parts.map((part) => syntax("argument", part, "", [part]));
    return syntax("index", raw, hasCommas || key?.type === "tuple" ? "," : "", [...all(raw.children[0]), ...indices]);
  }

  function generic(raw: RawNode): Syntax {
    if (raw.children.length === 0) return syntax(raw.named ? raw.type : "token", raw, textOf(raw));
    const kept = raw.children.filter((child) => !PUNCTUATION.has(child.type));
    const children = kept.map((child, index): Syntax => {
      if (!child.named) return syntax("token", child, child.type);
      const tests = child.field === "condition" || /^(if|assert)$/.test(kept[index - 1]?.type ?? "");
      return tests ? { ...convert(child), role: "condition" } : convert(child);
    });
    const end = raw.children.at(-1)?.named ? Math.max(children.at(-1)?.end ?? 0, endOf(raw)) : raw.end;
    return syntax(raw.type, { start: raw.start, end }, "", children);
  }

  function blockOf(raw: RawNode): Syntax {
    const statements = namedIn(raw).map(convert);
    const [first] = statements;
    // A string on its own is documentation wherever it stands, and `pass` does nothing.
    const code = statements.filter((statement) => statement.type !== "string" && statement.type !== "pass_statement");
    const block = syntax("block", { start: raw.start, end: endOf(raw) }, "", code);
    if (first?.type === "string") block.docstring = { start: first.start, end: first.end, text: first.value };
    return block;
  }

  function argumentsOf(raw: RawNode | undefined): Syntax[] {
    return (raw?.type === "generator_expression" ? [raw] : namedIn(raw)).map((item) => {
      if (item.type === "keyword_argument") {
        return syntax("argument", item, textOf(rawField(item, "name")), all(rawField(item, "value")));
      }
      const stars = text.slice(item.start, item.start + 2).match(/^\**/)?.[0];
      return syntax("argument", item, stars, all(stars ? withoutStar(item) : item));
    });
  }

  function parameterOf(raw: RawNode): Syntax {
    const name = rawField(raw, "name") ?? (raw.type === "typed_parameter" ? raw.children[0] : raw);
    const fallback = all(rawField(raw, "value")).map((value): Syntax => ({ ...value, role: "default" }));
    return syntax("parameter", raw, textOf(name).replace(/\s/g, ""), [
      ...annotation(rawField(raw, "type")),
      ...fallback,
    ]);
  }

  function definitionOf(raw: RawNode, outer: RawNode): Syntax {
    const field = (name: string): RawNode | undefined => rawField(raw, name);
    const span = { start: outer.start, end: endOf(raw) };
    const body = blockOf(field("body") ?? raw);
    const decorators = outer.children
      .filter((child) => child.type === "decorator")
      .map((child) => syntax("decorator", { start: child.start, end: endOf(child) }, "", all(namedIn(child)[0])));
    const inner = syntax(
      raw.type === "class_definition" ? "class" : "function",
      span,
      raw.children[0]?.type === "async" ? "async" : "",
      [
        ...decorators,
        ...annotation(field("type_parameters")),
        ...argumentsOf(field("superclasses")),
        ...namedIn(field("parameters")).map(parameterOf),
        ...annotation(field("return_type")),
        body,
      ],
    );
    inner.docstring = body.docstring;
    return syntax("definition", span, textOf(field("name")), [inner]);
  }

  /** Each child's value is the module, the member and the local name, with spaces between. */
  function importOf(raw: RawNode): Syntax {
    const from = raw.type === "future_import_statement" ? "__future__" : textOf(rawField(raw, "module_name"));
    const items = raw.children.filter((child) => child.field === "name" || child.type === "wildcard_import");
    const imported = items.map((item) => {
      const name = textOf(rawField(item, "name") ?? item);
      const alias = textOf(rawField(item, "alias"));
      return syntax("imported", item, from ? `${from} ${name} ${alias || name}` : `${name}  ${alias || name}`);
    });
    return syntax("import", raw, "", imported);
  }

  return blockOf(root).children;
}

/** The grammar may read `*a.b` as `(*a).b`, where the star belongs to the whole. */
function withoutStar(raw: RawNode): RawNode {
  const [first, ...rest] = raw.children;
  if (!first?.named) return { ...(rest[0] ?? raw), field: raw.field };
  const inner = withoutStar(first);
  return { ...raw, start: inner.start, children: [inner, ...rest] };
}

/** The grammar lets a block run on over the comments after it. */
function endOf(raw: RawNode): number {
  const last = raw.children.at(-1);
  return last ? endOf(last) : raw.end;
}

function numberOf(spelling: string, type: string): string {
  const plain = spelling.toLowerCase().replaceAll("_", "");
  if (type === "integer" || Number.isNaN(Number(plain))) return plain;
  return Number.isInteger(Number(plain)) ? Number(plain).toFixed(1) : String(Number(plain));
}
