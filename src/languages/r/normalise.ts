import { type RawNode, rawField } from "../parser.js";
import { calleeName, chain, type Syntax, syntax, unescapeString, withChildren } from "../syntax.js";

const RAISES = new Set(["stop", "abort", "cli_abort"]);
const MAGRITTR = new Set(["%>%", "%T>%", "%<>%"]);

export function isPipe(node: Syntax | undefined): boolean {
  return node?.type === "operator" && (node.value === "|>" || MAGRITTR.has(node.value));
}

export function normalise(root: RawNode, text: string): Syntax[] {
  const textOf = (raw: RawNode | undefined): string => (raw ? text.slice(raw.start, raw.end) : "");
  const all = (...raws: (RawNode | undefined)[]): Syntax[] => raws.filter((raw) => raw !== undefined).map(convert);
  const bodyOf = (raw: RawNode): RawNode[] => raw.children.filter((child) => child.field === "body");
  let formulaDepth = 0;

  function convert(raw: RawNode): Syntax {
    if (raw.type === "identifier" && text[raw.start] !== "`") return syntax("name", raw, textOf(raw));
    const field = (name: string): RawNode | undefined => rawField(raw, name);
    const condition = (): Syntax[] => all(field("condition")).map((node) => ({ ...node, role: "condition" }));
    switch (raw.type) {
      case "identifier":
      case "dots":
      case "dot_dot_i":
        return syntax("name", raw, textOf(raw).replace(/^`(.*)`$/s, "$1"));
      case "float":
      case "integer":
      case "complex": {
        const [, digits = "", suffix = ""] = textOf(raw).match(/^(.*?)([Li]?)$/) ?? [];
        return syntax("number", raw, (Number.isFinite(Number(digits)) ? Number(digits) : digits) + suffix);
      }
      case "true":
      case "false":
      case "null":
      case "na":
      case "nan":
      case "inf":
        return syntax("constant", raw, textOf(raw));
      case "string": {
        const content = textOf(field("content"));
        return syntax("string", raw, /^r/i.test(textOf(raw)) ? content : unescapeString(content));
      }
      case "parenthesized_expression":
        // In a formula, `(1 | g)` is a random effect.
        return formulaDepth > 0 ? keepingParentheses(raw) : (all(field("body"))[0] ?? syntax(raw.type, raw));
      case "braced_expression":
        return syntax("block", raw, "", bodyOf(raw).map(statementOf));
      case "extract_operator":
      case "namespace_operator":
        return syntax("member", raw, textOf(field("operator")), [...all(field("lhs")), ...nameOf(field("rhs"))]);
      case "call":
        return callOf(raw);
      case "subset":
      case "subset2":
        return syntax("index", raw, raw.type === "subset" ? "[" : "[[", [
          ...all(field("function")),
          ...argumentsOf(field("arguments"), true),
        ]);
      case "binary_operator":
      case "unary_operator":
        return operatorOf(regrouped(raw));
      case "function_definition": {
        const parameters = field("parameters")?.children.filter((child) => child.type === "parameter") ?? [];
        return syntax("function", raw, "", [...parameters.map(parameterOf), ...blocks(field("body")).map(markResult)]);
      }
      case "if_statement":
        return syntax(raw.type, raw, "", [...condition(), ...blocks(field("consequence"), field("alternative"))]);
      case "for_statement":
      case "while_statement":
      case "repeat_statement":
        return syntax(raw.type, raw, "", [
          ...condition(),
          ...all(field("variable"), field("sequence")),
          ...blocks(field("body")),
        ]);
      default:
        return syntax(raw.type, raw, textOf(raw));
    }
  }

  function keepingParentheses(raw: RawNode): Syntax {
    return raw.type === "parenthesized_expression" ? syntax(raw.type, raw, "", bodyOf(raw).map(convert)) : convert(raw);
  }

  /** `(x <- 1)` prints, where `x <- 1` does not. */
  function statementOf(raw: RawNode): Syntax {
    const node = convert(raw);
    return raw.type === "parenthesized_expression" && node.type === "assign" ? syntax(raw.type, raw, "", [node]) : node;
  }

  /** A body is a block whether or not it has braces. */
  function blocks(...raws: (RawNode | undefined)[]): Syntax[] {
    return raws.flatMap((raw) => {
      if (!raw) return [];
      return [raw.type === "braced_expression" ? convert(raw) : syntax("block", raw, "", [statementOf(raw)])];
    });
  }

  /** Where R wants a name, it takes a string too. */
  function nameOf(raw: RawNode | undefined): Syntax[] {
    return all(raw).map((node) => (node.type === "string" ? syntax("name", node, node.value) : node));
  }

  function parameterOf(raw: RawNode): Syntax {
    const fallback = all(rawField(raw, "default")).map((value): Syntax => ({ ...value, role: "default" }));
    return syntax("parameter", raw, nameOf(rawField(raw, "name"))[0]?.value, fallback);
  }

  function callOf(raw: RawNode): Syntax {
    const given = argumentsOf(rawField(raw, "arguments"), false);
    const call = syntax("call", raw, "", [...nameOf(rawField(raw, "function")), ...given]);
    if (call.children[0]?.value === "return") {
      const values = given.flatMap((argument) => argument.children);
      return syntax("return", raw, "", values);
    }
    return RAISES.has(calleeName(call) ?? "") ? syntax("raise", raw, "", [call]) : call;
  }

  /** An empty slot is an argument too: `d[1, ]` is not `d[1]`. Only a call's trailing comma is layout. */
  function argumentsOf(raw: RawNode | undefined, indexing: boolean): Syntax[] {
    const found: Syntax[] = [];
    for (const [index, child] of raw?.children.entries() ?? []) {
      const previous = raw?.children[index - 1];
      if (child.type === "argument") {
        const value = rawField(child, "value");
        // data.table reads `dt[(flag)]` otherwise than `dt[flag]`.
        const guarded = indexing && value && rawField(value, "body")?.type === "identifier";
        const name = nameOf(rawField(child, "name"))[0]?.value;
        found.push(syntax("argument", child, name, guarded ? [keepingParentheses(value)] : all(value)));
      } else if (child.type === "comma" ? previous?.type !== "argument" : indexing && previous?.type === "comma") {
        found.push(syntax("argument", { start: child.start, end: child.start }));
      }
    }
    return found;
  }

  function operatorOf(raw: RawNode): Syntax {
    const operator = textOf(rawField(raw, "operator")).replace("**", "^");
    const [lhs, rhs] = [rawField(raw, "lhs"), rawField(raw, "rhs")];
    if (/^(=|<<?-)$/.test(operator)) {
      return syntax("assign", raw, operator === "<<-" ? operator : "<-", [...nameOf(lhs), ...all(rhs)]);
    }
    if (/^->>?$/.test(operator)) {
      return syntax("assign", raw, operator === "->" ? "<-" : "<<-", [...nameOf(rhs), ...all(lhs)]);
    }
    if (operator === "~") formulaDepth++;
    // `(cols) := …` and `x %>% (f())` evaluate what is in the parentheses first.
    const left = lhs && (operator === ":=" ? keepingParentheses(lhs) : convert(lhs));
    let right = rhs && (MAGRITTR.has(operator) ? keepingParentheses(rhs) : convert(rhs));
    if (operator === "~") formulaDepth--;
    if (right?.type === "name" && MAGRITTR.has(operator)) right = syntax("call", right, "", [right]);
    return left && right ? chain(raw, operator, left, right) : syntax("operator", raw, operator, right ? [right] : []);
  }

  return root.children.filter((child) => child.named).map(statementOf);
}

/** The grammar reads `a = b <- c` as `(a = b) <- c`. In R, `=` binds less tightly. */
function regrouped(raw: RawNode): RawNode {
  const [inner, arrow, value] = raw.children;
  const [target, equals, middle] = inner?.type === "binary_operator" ? inner.children : [];
  if (!target || equals?.type !== "=" || !middle || !arrow || !value || !/^(<<?-|:=)$/.test(arrow.type)) return raw;
  const rest = { ...raw, field: "rhs", start: middle.start, children: [{ ...middle, field: "lhs" }, arrow, value] };
  return { ...raw, children: [target, equals, rest] };
}

/** A function returns its last expression, in whichever branch that is. */
function markResult(node: Syntax): Syntax {
  if (node.type === "if_statement") {
    return withChildren(
      node,
      node.children.map((child) => (child.type === "block" ? markResult(child) : child)),
    );
  }
  if (node.type !== "block")
    return /^(assign|raise|\w+_statement)$/.test(node.type) ? node : { ...node, role: "result" };
  return withChildren(node, [...node.children.slice(0, -1), ...node.children.slice(-1).map(markResult)]);
}
