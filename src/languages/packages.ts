import type { ParsedFile } from "./language.js";
import type { Syntax } from "./syntax.js";

/** A file in which a project declares the packages that it needs. */
export interface Manifest {
  path: string;
  packages: string[];
}

export interface PackageRules {
  manifests: RegExp;
  /** Files that pin versions, in which any edit may change what runs. */
  lockFiles: RegExp;
  /** Empty if the file declares none. May throw if it is malformed. */
  declaredIn(path: string, text: string): string[];
  /** The packages without which this code of the file fails. */
  neededBy(root: Syntax, file: ParsedFile): string[];
  /** Whether the manifest is meant to list what the file needs. `paths` is the whole project. */
  governs(manifest: string, file: ParsedFile, paths: string[]): boolean;
  /** True only if neither the language, the project nor a declared package can supply it. */
  isMissing(name: string, declared: string[], file: ParsedFile, paths: string[]): boolean;
}
