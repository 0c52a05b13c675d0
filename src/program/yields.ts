import type { Deeds } from "./deeds.js";
import { modulePath, type Project, submoduleName } from "./project.js";
import type { Summary } from "./summary.js";

// Whether following a file could find anything, told from summaries. Most files of a library only define things.

interface Reference {
  path: string;
  name: string;
}

/** Where a name that a file uses, such as `clean` or `helpers.io.save`, may be defined. */
function referencesOf(used: string, home: Summary, project: Project): Reference[] {
  const { path, language, imports } = home;
  const sibling = language.program.siblingsWith(used, path, project).at(-1);
  const [head, ...rest] = used.split(".");
  const imported = imports.flatMap(({ local, module, member }) => {
    if (member !== "*" && local !== head) return [];
    const names = member === "*" ? used.split(".") : [...(member ? [member] : []), ...rest];
    // Any of the dots may be where the module's name ends.
    return names.flatMap((name, at): Reference[] => {
      const other = modulePath(names.slice(0, at).reduce(submoduleName, module), home, project);
      return other ? [{ path: other, name: names.slice(at).join(".") || name }] : [];
    });
  });
  return [{ path, name: used }, ...(sibling ? [{ path: sibling, name: used }] : []), ...imported];
}

/**
 * Gives a test of whether running a file may give a result or write a file, by itself or through the functions that it
 * calls. With `orRead`, reading one counts too. What a module does as it is imported counts for that module alone.
 */
export function yieldTester(project: Project, orRead: boolean): (entry: Summary) => boolean {
  const yields = ({ makes, reads }: Deeds): boolean => makes || (orRead && reads);
  /** The references from which nothing that yields can be reached. */
  const barren = new Set<string>();
  const definitions = new Map<Summary, Map<string, Deeds[]>>();
  function definitionsIn(summary: Summary): Map<string, Deeds[]> {
    const known = definitions.get(summary);
    if (known) return known;
    const byName = new Map<string, Deeds[]>();
    for (const [name, deeds] of summary.definitions) if (!byName.get(name)?.push(deeds)) byName.set(name, [deeds]);
    definitions.set(summary, byName);
    return byName;
  }

  return (entry) => {
    if (yields(entry.top)) return true;
    const seen = new Set<string>();
    const queue = entry.top.uses.map((used) => ({ used, home: entry }));
    for (const { used, home } of queue) {
      for (const { path, name } of referencesOf(used, home, project)) {
        const key = `${entry.language.name} ${name} ${path}`;
        if (barren.has(key) || seen.size === seen.add(key).size) continue;
        const other =
          path === entry.path ? entry : project.summariesAt(path).find((one) => one.language === entry.language);
        // A flow in the same project could not enter it either.
        if (!other) continue;
        const found = definitionsIn(other).get(name) ?? [];
        if (found.some(yields)) return true;
        // The other file may only pass the name on.
        if (other !== home) queue.push({ used: name, home: other });
        for (const { uses } of found) for (const next of uses) queue.push({ used: next, home: other });
      }
    }
    for (const key of seen) barren.add(key);
    return false;
  };
}
