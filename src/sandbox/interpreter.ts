import { execFile } from "node:child_process";
import { constants } from "node:fs";
import { access, readdir, realpath, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import type { Snapshot } from "../git/snapshot.js";
import { pathFrom } from "../git/working-tree.js";
import type { Language } from "../languages/language.js";
import { list } from "../text.js";
import { CannotRun, SANDBOX_LIMITS } from "./limits.js";
import type { SandboxSettings } from "./settings.js";

export interface Interpreter {
  program: string;
  version: string;
  /** All of the host that it needs, beside the system's own programs and libraries. */
  files: string[];
  variables: Record<string, string>;
}

/** Only these, since a prefix may be a home folder. */
const IN_PREFIX = [
  ...["bin", "lib", "lib64", "libexec", "pyvenv.cfg", "fonts", "etc/fonts", "var/cache/fontconfig"],
  ...["zoneinfo", "proj", "gdal", "udunits", "fonts", "fontconfig"].map((folder) => `share/${folder}`),
];

async function isProgram(path: string): Promise<boolean> {
  return access(path, constants.X_OK)
    .then(async () => (await stat(path)).isFile())
    .catch(() => false);
}

/** A relative entry of the PATH would lead into the code under review. */
export async function onPath(names: string[], env: SandboxSettings["env"]): Promise<string | undefined> {
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  for (const path of folders.flatMap((folder) => names.map((name) => join(folder, name)))) {
    if (await isProgram(path)) return path;
  }
  return undefined;
}

async function locate(
  named: string | undefined,
  programs: string[],
  env: SandboxSettings["env"],
): Promise<string | undefined> {
  if (!named || !isAbsolute(named)) return onPath(named ? [named] : programs, env);
  return (await isProgram(named)) ? named : onPath(programs, { PATH: [join(named, "bin"), named].join(delimiter) });
}

/** Whether a commit holds this path, a link on the way to it, or anything under it. */
async function isCommitted(path: string, checkout: string | undefined, commits: Snapshot[]): Promise<boolean> {
  if (!checkout) return false;
  const real = (target: string): Promise<string> => realpath(target).catch(() => target);
  const inside = [pathFrom(checkout, path), pathFrom(await real(checkout), await real(path))].filter(
    (relative) => relative.split("/")[0] !== "..",
  );
  const overlaps = (a: string, b: string): boolean => a === "" || `${b}/`.startsWith(`${a}/`) || a.startsWith(`${b}/`);
  return commits.some(({ entries }) =>
    [...entries.values()].some((entry) => entry.blob && inside.some((relative) => overlaps(relative, entry.path))),
  );
}

/** Finds the operator's interpreter, and asks it where it lives. */
export async function interpreterFor(
  language: Language,
  settings: SandboxSettings,
  commits: Snapshot[],
): Promise<Interpreter> {
  const { flag, programs, probe, systemFiles, packageFolders, variables, chosenIn } = language.examples.runtime;
  const { named, libraries: given } = chosenIn(settings);
  const found = await locate(named, programs, settings.env);
  if (!found) {
    throw new CannotRun(
      named
        ? `What ${flag} names is neither ${programs[0]} nor an environment that holds it.`
        : `There is no ${list(programs).replace(" and ", " or ")} on the PATH. Install ${language.title}, or name it with ${flag}.`,
    );
  }
  for (const path of [dirname(dirname(found)), await realpath(found), ...given]) {
    if (await isCommitted(path, settings.checkout, commits)) {
      throw new CannotRun(
        `The ${language.title} environment is part of the code under review. Name one that is not committed, with ${flag}.`,
      );
    }
  }

  const timeout = SANDBOX_LIMITS.loadSeconds * 1000;
  const { stdout } = await promisify(execFile)(found, probe, { cwd: tmpdir(), env: settings.env, timeout }).catch(
    () => ({
      stdout: "",
    }),
  );
  const told = (key: string): string[] =>
    [...stdout.matchAll(new RegExp(`^${key} (.+)$`, "gm"))].map(([, v]) => v ?? "");
  const [[program], [version = ""], [tooOld]] = [told("program"), told("version"), told("needs")];
  if (!program) throw new CannotRun(`${language.title} does not start. Check the one that ${flag} or the PATH names.`);
  if (tooOld) throw new CannotRun(`${language.title} ${version} is too old. Name ${tooOld} or newer with ${flag}.`);

  const folders = await Promise.all(given.map(packageFolders));
  if (folders.some((found) => found.length === 0)) throw new CannotRun("What --r-library names holds no R packages.");
  const libraries = [...folders.flat(), ...told("library")];
  const prefixes = told("prefix").filter((prefix) => !/^\/(usr(\/local)?)?$/.test(prefix));
  const files = [
    ...prefixes.flatMap((prefix) => IN_PREFIX.map((part) => join(prefix, part))),
    ...told("folder"),
    ...libraries,
    ...(await Promise.all(libraries.map(linkedPackages))).flat(),
    ...systemFiles,
  ];
  return { program, version, files: [...new Set(files)], variables: variables(libraries) };
}

/** renv's library is made of links into its cache. */
async function linkedPackages(library: string): Promise<string[]> {
  const links = (await readdir(library, { withFileTypes: true }).catch(() => [])).filter((item) =>
    item.isSymbolicLink(),
  );
  const targets = links.map(({ name }) =>
    realpath(join(library, name, "DESCRIPTION")).then(
      (path) => [dirname(path)],
      () => [],
    ),
  );
  return (await Promise.all(targets)).flat();
}
