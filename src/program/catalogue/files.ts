// The bundle holds what this module returns, as JSON, in its place: see scripts/build/plugins.mjs.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "smol-toml";
import { packagePath } from "../../package-files.js";
import { type LibraryFile, libraryFileSchema } from "./traits.js";

/** Each `NAME.toml` in a language's catalogue, by its name. */
export function libraryFilesOf(language: string): Map<string, LibraryFile> {
  const folder = packagePath("src", "languages", language, "catalogue");
  const read = (file: string): LibraryFile => libraryFileSchema.parse(parse(readFileSync(join(folder, file), "utf8")));
  const files = readdirSync(folder).filter((file) => file.endsWith(".toml"));
  return new Map(files.map((file) => [basename(file, ".toml"), read(file)]));
}
