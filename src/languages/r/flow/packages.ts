import { posix } from "node:path";
import type { Repository } from "../../flow.js";
import type { ParsedFile, Unit } from "../../language.js";
import { parametersOf } from "../../syntax.js";
import { ownFunctions } from "./names.js";

function folderOf(path: string): string | undefined {
  return path.match(/^((?:.*\/)?R\/)[^/]+$/)?.[1];
}

export function namespaceOf(path: string, repository: Repository): string | undefined {
  const folder = folderOf(path);
  return folder && repository.has(folder.replace(/R\/$/, "DESCRIPTION")) ? folder : undefined;
}

async function isListed(directive: RegExp, name: string, path: string, repository: Repository): Promise<boolean> {
  const folder = folderOf(path);
  const text = (folder && (await repository.read(folder.replace(/R\/$/, "NAMESPACE")))) || "";
  return [...text.matchAll(directive)].some(([, names = ""]) => names.split(/[\s,"'`]+/).includes(name));
}

export async function isOffered(unit: Unit, repository: Repository): Promise<boolean> {
  if (!folderOf(unit.file.path) || unit.owner || unit.variant) return false;
  return (
    /@export\b/.test(unit.documentation) || isListed(/^export\(([^()]*)\)/gm, unit.name, unit.file.path, repository)
  );
}

export async function isPassedOn(name: string, file: ParsedFile, repository: Repository): Promise<boolean> {
  const folder = folderOf(file.path);
  const isData =
    !ownFunctions(file).has(name) &&
    ["sysdata.rda", `../data/${name}.rda`].some((path) => folder && repository.has(posix.join(folder, path)));
  return isData || isListed(/^importFrom\(([^()]*)\)/gm, name, file.path, repository);
}

export function refusedParameters(before: Unit, after: Unit): string[] {
  const names = parametersOf(after.syntax).map(({ name }) => name);
  if (names.includes("...")) return [];
  return parametersOf(before.syntax)
    .map(({ name }) => name)
    .filter((old) => old !== "..." && !names.some((name) => name.startsWith(old)));
}
