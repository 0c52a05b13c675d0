import { readText, type Snapshot } from "../git/snapshot.js";
import type { Language } from "../languages/language.js";

/** The files in which the change edits the packages that are needed, or their versions. */
export async function changedDependencies(base: Snapshot, head: Snapshot, language: Language): Promise<string[]> {
  const { manifests, lockFiles, declaredIn } = language.packages;
  const changed: string[] = [];
  for (const path of new Set([...base.entries.keys(), ...head.entries.keys()])) {
    const isLock = lockFiles.test(path);
    if (!(isLock || manifests.test(path)) || base.entries.get(path)?.blob === head.entries.get(path)?.blob) continue;
    const [before, after] = await Promise.all(
      [base, head].map(async (snapshot) => {
        const text = (await readText(snapshot, path)) ?? "";
        try {
          const names = new Set(declaredIn(path, text).map((name) => name.toLowerCase().replace(/[-_.]/g, "")));
          const pins = [...text.matchAll(/([\w.-]+)(\[.*?\])? *\(? *([<>=~!^][<>=~!^\d\w.*, ]*)?/g)];
          const own = pins.filter(([, name = ""]) => names.has(name.toLowerCase().replace(/[-_.]/g, "")));
          return [...new Set(own.map(([pin]) => pin.replace(/[\s,(]/g, "")))].sort().join();
        } catch {
          return text;
        }
      }),
    );
    if (isLock || before !== after) changed.push(path);
  }
  return changed;
}
