import type { Config } from "../config/schema.js";
import { type Entry, readText, readTexts, type Snapshot } from "../git/snapshot.js";
import type { DocProject } from "../languages/docs.js";
import type { Language, ParsedFile } from "../languages/language.js";
import { parseDocument } from "../languages/units.js";
import { LIMITS } from "../limits.js";
import type { Classifier } from "../sources/classify.js";
import { openDocument, openDocuments } from "../sources/read.js";
import { parameterNames } from "./renames.js";

export interface Project extends DocProject {
  /** From now on, `files` gives this version. */
  replace(file: ParsedFile): void;
}

const SAMPLE_FILES = 100;

export function projectOf(snapshot: Snapshot, classifier: Classifier, config: Config): Project {
  const parsed = new Map<string, ParsedFile | undefined>();
  const samples = new Map<Language, Promise<string>>();

  async function sampleOf(language: Language): Promise<string> {
    const isOwn = ({ path }: Entry): boolean =>
      language.extension.test(path) && !classifier.silenced(path) && !classifier.isTest(path);
    const own = [...snapshot.entries.values()].filter(isOwn).sort((a, b) => (a.path < b.path ? -1 : 1));
    const spread = own.filter((_, index) => index % Math.ceil(own.length / SAMPLE_FILES) === 0);
    const texts: string[] = [];
    for await (const opened of openDocuments(snapshot, spread)) {
      if ("document" in opened) texts.push(opened.document.lines.join("\n"));
    }
    return texts.join("\n");
  }

  return {
    paths: new Set(snapshot.entries.keys()),
    style: config.docs.style,
    text: async (path) => (await readText(snapshot, path)) ?? "",
    texts: (paths) => readTexts(snapshot, paths),
    async files(paths) {
      const unread = paths.flatMap((path) => (parsed.has(path) ? [] : (snapshot.entries.get(path) ?? [])));
      for (const { path } of unread) parsed.set(path, undefined);
      // Generated files count here: RcppExports.R holds help pages like any other.
      for await (const opened of openDocuments(snapshot, unread)) {
        const [file] = "document" in opened ? await parseDocument(opened.document).catch(() => []) : [];
        if (file?.chunks.every(({ errorLine }) => !errorLine)) parsed.set(file.path, file);
      }
      return paths.flatMap((path) => parsed.get(path) ?? []);
    },
    sample(language) {
      const sample = samples.get(language) ?? sampleOf(language);
      samples.set(language, sample);
      return sample;
    },
    async formerly({ id, file: { path } }, parameter) {
      for await (const content of snapshot.before?.(path, parameter) ?? []) {
        const opened = content.length <= LIMITS.fileBytes ? openDocument(path, content) : undefined;
        const files = opened && "document" in opened ? await parseDocument(opened.document).catch(() => []) : [];
        const unit = files.flatMap(({ units }) => units).find((other) => other.id === id);
        if (parameterNames(unit).includes(parameter)) return unit;
      }
      return undefined;
    },
    replace(file) {
      if (parsed.has(file.path)) parsed.set(file.path, file);
    },
  };
}
