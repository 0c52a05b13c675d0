import { calleeName, childrenOfType, nodesOf, parametersOf, type Syntax } from "../languages/syntax.js";
import { atMost, isCredential, SCHEME, type Suspicion, suspicionOf } from "./names.js";
import { type Slot, slotsByPosition, slotsInAddress, slotsInCommand } from "./positions.js";

// Credentials by their place in the syntax tree.

export interface Held {
  name: string;
  /** A string, a piece of a formatted one, or a number. */
  literal: Syntax;
}

/** Calls whose first argument names a setting, and whose next gives its value or its default. */
const BY_NAME = /^(get|set|put|add|assign|Sys\.[gs]etenv|option|config|env|header)/i;
const FALLBACK = /^(default|unset|value|fallback)$/;
/** Calls that hand on their argument, and those that make one value of several. */
const CONVERTS = /^(str|bytes|bytearray|as\.character|charToRaw|I|trimws|SecretStr|invisible)$/;
const JOINS = /^(c|list|paste0?|str_c|glue|sprintf|join|format|b64(en|de)code|base64_?(en|de)c(ode)?|Fernet)$/;
const CHOOSES = /^(or|\|\||%\|\|%)$/;

/** The last name of a variable, a member, an element or a key. */
function nameOf(node: Syntax | undefined): string | undefined {
  if (node?.type === "name" || node?.type === "string") return node.value;
  return node && /^(member|index|argument)$/.test(node.type) ? nameOf(node.children.at(-1)) : undefined;
}

function positionalIn(call: Syntax): Syntax[] {
  return childrenOfType(call, "argument").flatMap(({ value, children }) => (value ? [] : children));
}

/** What follows the name in `os.getenv("KEY", "…")` or `add_argument("--token", default="…")`. */
function fallbacksOf(call: Syntax): Syntax[] {
  if (!BY_NAME.test(calleeName(call) ?? "")) return [];
  const named = childrenOfType(call, "argument").flatMap(({ value, children }) =>
    FALLBACK.test(value) ? children : [],
  );
  const [, next] = positionalIn(call).filter(
    (node, index, all) => index > 0 || node.type === "string" || all.length < 3,
  );
  return [...(next && !next.value.startsWith("-") ? [next] : []), ...named];
}

function slotsOfCall(call: Syntax, functions: ReadonlyMap<string, Syntax>): Slot[] {
  // Most calls are given nothing but variables.
  if (call.children.every(({ type, children }) => type !== "argument" || children[0]?.type === "name")) return [];
  const callee = calleeName(call) ?? "";
  const given = positionalIn(call);
  const settings = given.filter(
    (node, index) => node.type === "string" && (index === 0 || index < given.length - 1 || node.value.startsWith("-")),
  );
  const own = functions.get(callee);
  const parameters = own ? parametersOf(own).filter(({ name }) => name !== "self" && name !== "cls") : [];
  return [
    ...fallbacksOf(call).flatMap((value) => settings.map(({ value: name }): Slot => [name, value])),
    ...slotsByPosition(call, given),
    ...slotsInAddress(call),
    ...(callee === "c" ? slotsInCommand(given) : []),
    ...given.flatMap((value, index): Slot[] => [
      [callee, value, "random"],
      [parameters[index]?.name, value],
    ]),
  ];
}

function resultsOf(fn: Syntax): Syntax[] {
  return nodesOf(fn).flatMap((node) => (node.type === "return" ? node.children : node.role === "result" ? [node] : []));
}

function slotsOf(node: Syntax, functions: ReadonlyMap<string, Syntax>): Slot[] {
  const { type, value, children } = node;
  const [first, last] = [children[0], children.at(-1)];
  switch (type) {
    case "assign":
      if (first?.type !== "tuple" || last?.type !== "tuple") return [[nameOf(first), last]];
      return first.children.map((target, index) => [nameOf(target), last.children[index]]);
    case "argument":
    case "definition":
      return [[value, first]];
    case "parameter":
      return [[value, children.find(({ role }) => role === "default")]];
    case "pair":
    case "named_expression":
      return [[nameOf(first), last]];
    case "list":
      return slotsInCommand(children);
    case "tuple":
      return children.length === 2 && first?.type === "string" ? [[first.value, last, "odd"]] : [];
    case "operator":
    case "comparison_operator": {
      const operator = type === "operator" ? value : children[1]?.value;
      if (operator !== "==" && operator !== "!=") return slotsInAddress(node);
      return last?.type === "string" ? [[nameOf(first), last]] : [[nameOf(last), first]];
    }
    case "call":
      return slotsOfCall(node, functions);
    default:
      return [];
  }
}

/** The literals that a value is, or is made of. A mere part must look more like a secret than a whole need. */
function literalsIn(node: Syntax, suspicion: Suspicion | undefined): Syntax[] {
  const within = (nodes: Syntax[], most: Suspicion = "any"): Syntax[] =>
    nodes.flatMap((child) => literalsIn(child, atMost(suspicion, most)));
  const { type, value, children } = node;
  if (type === "string" || type === "bytes" || type === "text")
    return isCredential(suspicion, value.replace(SCHEME, "")) ? [node] : [];
  if (type === "number") return suspicion === "any" && /^\d{6,}L?$/.test(value) ? [node] : [];
  if (type === "function") return within(resultsOf(node), "odd");
  if (type === "operator") return within(children, CHOOSES.test(value) ? "any" : "odd");
  if (/^(conditional_expression|if_statement|block|assign)$/.test(type)) {
    return within(children.filter(({ role }) => role !== "condition"));
  }
  if (/^(formatted_string|list|tuple|set)$/.test(type)) return within(children, "odd");
  if (type !== "call") return [];
  const callee = calleeName(node) ?? "";
  const receiver =
    children[0]?.type === "member" && /^(encode|strip)$/.test(callee) ? children[0].children.slice(0, 1) : [];
  if (callee === "ifelse" || callee === "if_else") return within(positionalIn(node).slice(1));
  if (JOINS.test(callee)) return within(positionalIn(node), "odd");
  return [
    ...within(CONVERTS.test(callee) ? positionalIn(node).slice(0, 1) : receiver),
    ...within(fallbacksOf(node), /env|option/i.test(callee) ? "any" : "odd"),
  ];
}

/** `auth=("lab", "…")` */
function passwordOfPair(name: string, value: Syntax): Syntax[] {
  const [user, password] = value.type === "tuple" && value.children.length === 2 ? value.children : [];
  return user && password && /(auth|credentials|creds|login)$/i.test(name) ? literalsIn(password, "any") : [];
}

/** As `isCredential` and `literalsIn` ask. Text in a format may be a literal too. */
function mayBeSecret({ type, value }: Syntax): boolean {
  return type === "number"
    ? value.length >= 6
    : value.length >= 4 && (type === "string" || type === "bytes" || type === "text");
}

/** Adds the functions by name, and the nodes that have such a literal under them. Most of any code has none. */
function survey(node: Syntax, functions: Map<string, Syntax>, holders: Syntax[]): boolean {
  const { type, value, children } = node;
  const last = children[children.length - 1];
  if (!last) return mayBeSecret(node);
  if (last.type === "function") functions.set(type === "definition" ? value : (nameOf(children[0]) ?? ""), last);
  const place = holders.push(node) - 1;
  let holds = mayBeSecret(node);
  for (let at = 0; at < children.length; at++) holds = survey(children[at] as Syntax, functions, holders) || holds;
  if (!holds) holders.length = place;
  return holds;
}

export function credentialsByPlace(statements: Syntax[]): Held[] {
  const functions = new Map<string, Syntax>();
  const holders: Syntax[] = [];
  for (const statement of statements) survey(statement, functions, holders);
  const held: Held[] = [];
  for (const node of holders) {
    for (const [name, value, most = "any"] of slotsOf(node, functions)) {
      if (!name || !value || value.type === "name") continue;
      const suspicion = atMost(suspicionOf(name), most);
      const literals = [...(suspicion ? literalsIn(value, suspicion) : []), ...passwordOfPair(name, value)];
      for (const literal of literals) held.push({ name, literal });
    }
  }
  return held;
}
