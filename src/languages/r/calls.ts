import { posix } from "node:path";
import { code, count, list } from "../../text.js";
import { oncePerFile } from "../flow.js";
import type { Binding, CallRules, CallSite, ParsedFile, Unit } from "../language.js";
import { assignedName, calleeName, childrenOfType, dottedName, nodesOf, parametersOf } from "../syntax.js";
import { isPipe } from "./normalise.js";

/** With one of these in its body, a function can do without an argument that has no default. */
const INSPECTS_ARGUMENTS =
  /^(missing|is_missing|maybe_missing|hasArg|substitute|match\.call|en(quo|expr|sym)s?|UseMethod|standardGeneric)$/;

function calledAs(unit: Unit): string {
  return unit.owner ? unit.name.slice(unit.owner.length + 1).replace(/^initialize$/, "new") : unit.name;
}

function reaches(site: CallSite, target: Unit): boolean {
  const written = dottedName(site.call.children[0]);
  const name = calledAs(target);
  if (target.owner && name !== "new") {
    return site.unit.owner === target.owner && (written === `self$${name}` || written === `private$${name}`);
  }
  if (written !== (target.owner ? `${target.owner}$new` : name)) return false;
  const shadowed = nodesOf(site.unit.syntax).some(
    (node) => (node.type === "parameter" ? node.value : assignedName(node)) === name,
  );
  return !shadowed && sees(site.file, target);
}

/** A file sees its own functions, its package's, and those of a file that it sources. */
function sees(file: ParsedFile, { file: { path } }: Unit): boolean {
  if (file.path === path) return true;
  const root = path.match(/^(.*\/)?R\/[^/]+$/);
  if (root && ["R/", "tests/"].some((folder) => file.path.startsWith((root[1] ?? "") + folder))) return true;
  return sourcedBy(file).has(posix.basename(path));
}

const sourcedBy = oncePerFile((file) => {
  const calls = file.units.flatMap((unit) => nodesOf(unit.syntax)).filter((node) => calleeName(node) === "source");
  const strings = calls.flatMap((call) => nodesOf(call)).filter((node) => node.type === "string");
  return new Set(strings.map((node) => posix.basename(node.value)));
});

/** R matches exact names, then partial ones before the dots, then positions. */
function bind(site: CallSite, target: Unit): Binding | undefined {
  const given = childrenOfType(site.call, "argument");
  const values = given.map((argument) => argument.children[0]?.value);
  if (values.includes("...") || values.includes("!")) return undefined;
  const piped = isPipe(site.parent) && site.parent?.children[0] !== site.call;
  const extra = piped && !values.includes(".") && !values.includes("_") ? 1 : 0;
  const unnamed = given.filter((argument) => argument.value === "").length + extra;

  const parameters = parametersOf(target.syntax);
  const names = parameters.map((parameter) => parameter.name);
  const hasDots = names.includes("...");
  const keywords = given.map((argument) => argument.value).filter(Boolean);
  let open = names.slice(0, hasDots ? names.indexOf("...") : undefined).filter((name) => !keywords.includes(name));
  const unknown: string[] = [];
  for (const keyword of keywords.filter((name) => !names.includes(name))) {
    const partial = open.find((name) => name.startsWith(keyword));
    if (partial) open = open.filter((name) => name !== partial);
    else unknown.push(keyword);
  }
  if (!hasDots && unknown.length > 0) return { failure: `still passes ${list(unknown.map(code))}` };
  if (!hasDots && unnamed > open.length) {
    return { failure: `passes ${count(given.length + extra, "argument")}, and it takes ${names.length}` };
  }
  const afterDots = hasDots ? names.slice(names.indexOf("...") + 1).filter((name) => !keywords.includes(name)) : [];
  const body = target.syntax.children.filter((child) => child.type === "block").flatMap((block) => nodesOf(block));
  const missing = [...open.slice(unnamed), ...afterDots]
    .filter((name) => !parameters.find((parameter) => parameter.name === name)?.default)
    .filter((name) => body.some((node) => node.type === "name" && node.value === name));
  if (missing.length > 0 && !body.some((node) => INSPECTS_ARGUMENTS.test(calleeName(node) ?? ""))) {
    return { failure: `does not pass ${list(missing.map(code))}` };
  }
  return { positions: open.slice(0, unnamed) };
}

export const callRules: CallRules = { calledAs, sees, reaches, bind };
