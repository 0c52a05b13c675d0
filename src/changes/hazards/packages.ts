import { posix } from "node:path";
import { readText, type Snapshot } from "../../git/snapshot.js";
import { holdsCode } from "../../languages/document.js";
import type { Language, ParsedFile, Unit } from "../../languages/language.js";
import type { Manifest } from "../../languages/packages.js";
import { LIMITS } from "../../limits.js";
import { groupBy } from "../../sets.js";
import { readSources } from "../../sources/read.js";
import type { Match } from "../match.js";
import type { Finding } from "../scene.js";

function needsOf({ syntax, file }: Unit): string[] {
  return file.language.packages.neededBy(syntax, file);
}

/** None at all if one is unreadable, since that one may declare anything. */
async function manifestsOf(language: Language, head: Snapshot): Promise<Manifest[]> {
  const { manifests: pattern, declaredIn } = language.packages;
  const manifests: Manifest[] = [];
  for (const { path, size } of [...head.entries.values()].filter((entry) => pattern.test(entry.path))) {
    const text = size > LIMITS.notebookBytes ? undefined : await readText(head, path);
    if (text === undefined || text.includes("\0")) return [];
    try {
      manifests.push({ path, packages: declaredIn(path, text) });
    } catch {
      return [];
    }
  }
  return manifests.filter(({ packages }) => packages.length > 0);
}

/** Those of the packages that code outside the change needs too. */
async function neededAlready(
  names: string[],
  changed: Set<string>,
  language: Language,
  head: Snapshot,
): Promise<Set<string>> {
  const entries = [...head.entries.values()].filter(({ path }) => holdsCode(path));
  const needed = new Set<string>();
  for await (const reading of readSources(head, entries, names)) {
    const file = "files" in reading ? reading.files.find((other) => other.language === language) : undefined;
    for (const name of file?.units.filter(({ id }) => !changed.has(id)).flatMap(needsOf) ?? []) needed.add(name);
    if (names.every((name) => needed.has(name))) break;
  }
  return needed;
}

/** Each package is told once, where the change first needs it. */
export async function undeclaredPackages(matches: Match[], head: Snapshot): Promise<Finding[]> {
  const hazards: Finding[] = [];
  const paths = [...head.entries.keys()];
  for (const [language, group] of groupBy(matches, ({ unit }) => unit.file.language)) {
    const { governs, isMissing } = language.packages;
    const old = new Set(group.flatMap(({ before }) => (before ? needsOf(before) : [])));
    const uses = group
      .flatMap((match) => [...new Set(match.after ? needsOf(match.after) : [])].map((name) => ({ match, name })))
      .filter(({ name }) => !old.has(name));
    const manifests = uses.length > 0 ? await manifestsOf(language, head) : [];
    const declared = manifests.flatMap(({ packages }) => packages);
    const over = (file: ParsedFile): Manifest[] =>
      manifests.filter(
        ({ path }) => !posix.relative(posix.dirname(path), file.path).startsWith("../") && governs(path, file, paths),
      );
    const missing = [...groupBy(uses, ({ name }) => name)].flatMap(([name, places]) => {
      const use = places.find(({ match }) => over(match.unit.file).length > 0);
      return use && isMissing(name, declared, use.match.unit.file, paths) ? [use] : [];
    });
    if (missing.length === 0) continue;
    const changed = new Set(group.flatMap(({ after }) => after?.id ?? []));
    const known = await neededAlready(
      missing.map(({ name }) => name),
      changed,
      language,
      head,
    );
    for (const [match, own] of groupBy(
      missing.filter(({ name }) => !known.has(name)),
      (use) => use.match,
    )) {
      const files = over(match.unit.file).map(({ path }) => path);
      hazards.push([
        match,
        { type: "hazard", hazard: "package", names: own.map(({ name }) => name), manifests: files },
      ]);
    }
  }
  return hazards;
}
