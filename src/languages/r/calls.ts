import { posix } from "node:path";
import { oncePerFile } from "../files.js";
import type { CallRules, ParsedFile, Unit } from "../language.js";
import { calleeName, nodesOf } from "../syntax.js";
import { lendsNames } from "./program/packages.js";

function calledAs(unit: Unit): string {
  return unit.owner ? unit.name.slice(unit.owner.length + 1).replace(/^initialize$/, "new") : unit.name;
}

/** A file sees its own functions, its package's, and those of a file that it sources. */
function sees(file: ParsedFile, { file: { path } }: Unit): boolean {
  return file.path === path || lendsNames(path, file.path) || sourcedBy(file).has(posix.basename(path));
}

const sourcedBy = oncePerFile((file) => {
  const calls = file.units.flatMap((unit) => nodesOf(unit.syntax)).filter((node) => calleeName(node) === "source");
  const strings = calls.flatMap((call) => nodesOf(call)).filter((node) => node.type === "string");
  return new Set(strings.map((node) => posix.basename(node.value)));
});

export const callRules: CallRules = { calledAs, sees };
