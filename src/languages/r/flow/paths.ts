import { argument, argumentsOf, UNKNOWN } from "../../flow.js";
import { calleeName, type Syntax } from "../../syntax.js";

export function textOf(node: Syntax, variable: (name: string) => string): string {
  if (node.type === "string" || node.type === "number") return node.value;
  if (node.type === "name") return variable(node.value);
  const name = calleeName(node) ?? "";
  if (!/^(file\.path|here|path|paste0?|str_c|sprintf|glue|str_glue|file|gzfile|normalizePath)$/.test(name)) {
    return UNKNOWN;
  }
  const given = argumentsOf(node);
  const parts = given.flatMap(({ keyword, value }) => (value && !keyword ? [textOf(value, variable)] : []));
  const [first = UNKNOWN, ...rest] = parts;
  if (/^(file\.path|here|path)$/.test(name)) return parts.join("/") || ".";
  if (name === "sprintf")
    return first.replace(
      /%[\d.]*[a-z]/g,
      (slot) => rest.shift()?.replace(/^[\d.]+$/, slot.length > 2 ? UNKNOWN : "$&") ?? UNKNOWN,
    );
  if (name.endsWith("glue")) return parts.join("").replace(/\{([^{}]*)\}/g, (_, inner) => variable(inner.trim()));
  if (!/^(paste0?|str_c)$/.test(name)) return first;
  const separator = argument(given, "sep");
  return parts.join(separator ? textOf(separator, variable) : name === "paste" ? " " : "");
}
