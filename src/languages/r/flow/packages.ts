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

/** The names in one kind of directive, in the NAMESPACE of this file's package. */
async function listedIn(directive: string, path: string, repository: Repository): Promise<string[]> {
  const folder = folderOf(path);
  const text = (folder && (await repository.read(folder.replace(/R\/$/, "NAMESPACE")))) || "";
  const lists = text.matchAll(new RegExp(`^${directive}\\(([^()]*)\\)`, "gm"));
  return [...lists].flatMap(([, names = ""]) => names.split(/[\s,"'`]+/).filter(Boolean));
}

export async function importedWhole({ path }: ParsedFile, repository: Repository): Promise<string[]> {
  const packages = await listedIn("import", path, repository);
  return packages.filter((name) => !/^(methods|stats|utils|graphics|grDevices)$/.test(name));
}

export async function isOffered(unit: Unit, repository: Repository): Promise<boolean> {
  if (!folderOf(unit.file.path) || unit.owner || unit.variant) return false;
  return (
    /@export\b/.test(unit.documentation) || (await listedIn("export", unit.file.path, repository)).includes(unit.name)
  );
}

export async function isPassedOn(name: string, file: ParsedFile, repository: Repository): Promise<boolean> {
  const folder = folderOf(file.path);
  const isData =
    !ownFunctions(file).has(name) &&
    ["sysdata.rda", `../data/${name}.rda`].some((path) => folder && repository.has(posix.join(folder, path)));
  return isData || (await listedIn("importFrom", file.path, repository)).includes(name);
}

export function refusedParameters(before: Unit, after: Unit): string[] {
  const names = parametersOf(after.syntax).map(({ name }) => name);
  if (names.includes("...")) return [];
  return parametersOf(before.syntax)
    .map(({ name }) => name)
    .filter((old) => old !== "..." && !names.some((name) => name.startsWith(old)));
}
