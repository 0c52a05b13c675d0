import type { Definition } from "../language.js";
import { oneLine, type Source } from "../source.js";
import { calleeName, childrenOfType, dottedName, nodesOf, type Syntax, syntax, withChildren } from "../syntax.js";

export const CLASS_MAKERS = new Set(["R6Class", "setRefClass", "ggproto"]);

export function definitionsIn(statement: Syntax, source: Source): Definition[] {
  if (statement.type === "if_statement" || statement.type === "block") {
    return statement.children.flatMap((child) => definitionsIn(child, source));
  }
  const targets: Syntax[] = [];
  let value: Syntax | undefined = statement;
  while (value?.type === "assign") {
    targets.push(...value.children.slice(0, 1));
    value = value.children[1];
  }
  if (!value) return [];
  const [target, ...aliases] = targets;
  if (target && value.type === "function") return [assignedFunction(statement, target, aliases, value, source)];
  if (CLASS_MAKERS.has(calleeName(value) ?? "")) {
    const name = dottedName(target) ?? stringsIn(value)[0];
    if (!name) return [];
    return [{ name, form: "class", whole: statement, syntax: value }, ...methodsIn(value, name, "")];
  }
  return value.type === "call" ? registeredFunctions(statement, value) : [];
}

function assignedFunction(whole: Syntax, target: Syntax, aliases: Syntax[], fn: Syntax, source: Source): Definition {
  const [generic, signature] = calleeName(target) === "method" ? childrenOfType(target, "argument") : [];
  return {
    // S7 writes `method(generic, class) <- function(…)`.
    name: dottedName(generic?.children[0] ?? target) ?? spelt(source, target),
    variant: signature && spelt(source, signature),
    aliases: aliases.flatMap((alias) => dottedName(alias) ?? []),
    form: "function",
    whole,
    syntax: decorated(fn, [...aliases, ...(signature?.children ?? [])]),
  };
}

/** One spelling, whatever its spaces and quotes, so that a formatter renames nothing. */
function spelt(source: Source, node: Syntax): string {
  return oneLine(source, node)
    .replaceAll("'", '"')
    .replace(/("[^"]*")|\s/g, "$1");
}

/** What else the defining statement says belongs to the function, so that a change to it is not lost. */
function decorated(fn: Syntax, extras: Syntax[]): Syntax {
  return withChildren(fn, [...extras.map((extra) => syntax("decorator", extra, "", [extra])), ...fn.children]);
}

function methodsIn(call: Syntax, owner: string, section: string): Definition[] {
  return childrenOfType(call, "argument").flatMap((argument): Definition[] => {
    const [value] = argument.children;
    if (value && calleeName(value) === "list") return methodsIn(value, owner, argument.value);
    if (value?.type !== "function" || !argument.value) return [];
    const marks = /^(private|active)$/.test(section)
      ? [syntax("name", { start: value.start, end: value.start }, section)]
      : [];
    const name = `${owner}.${argument.value}`;
    return [{ name, owner, variant: section, form: "function", whole: argument, syntax: decorated(value, marks) }];
  });
}

/** S4's `setMethod` and its kin, `assign`, and methods added to a class after it is made. */
function registeredFunctions(whole: Syntax, call: Syntax): Definition[] {
  const callee = calleeName(call);
  const [receiver] = call.children;
  const owner = receiver?.value === "$" ? dottedName(receiver.children[0]) : undefined;
  if (owner && callee === "methods") return methodsIn(call, owner, "");
  const given = childrenOfType(call, "argument");
  const holder = given.find((argument) => argument.children[0]?.type === "function");
  const fn = holder?.children[0];
  const others = given.filter((argument) => argument !== holder);
  const [first, ...rest] = others.flatMap(stringsIn);
  if (!fn || !first) return [];
  const named = (name: string, variant: string, extras: Syntax[]): Definition[] => [
    { name, variant, owner, form: "function", whole, syntax: decorated(fn, extras) },
  ];
  if (owner) return callee === "set" ? named(`${owner}.${rest[0]}`, first, others.slice(0, 1)) : [];
  if (callee === "setValidity") return named(`${first}.validity`, "", others.slice(1));
  if (callee === "setReplaceMethod") return named(`${first}<-`, rest.join(","), others.slice(1));
  if (callee === "setMethod") return named(first, rest.join(","), others.slice(1));
  const assigns = callee === "assign" && others[0]?.children[0]?.type === "string";
  return callee === "setGeneric" || assigns ? named(first, "", others.slice(1)) : [];
}

function stringsIn(node: Syntax): string[] {
  return nodesOf(node).flatMap((part) => (part.type === "string" ? [part.value] : []));
}
