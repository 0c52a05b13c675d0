import { readFileSync } from "node:fs";
import { join } from "node:path";
import { configSchema } from "../../src/config/schema.js";
import { workingTreeSnapshot } from "../../src/git/working-tree.js";
import { writeGuide } from "../../src/guide/index.js";
import { temporaryRepository } from "../support/repository.js";

const NO_CACHE = { get: async () => undefined, set: async () => {} };

/** A repository whose guide is in `guide/`. `update` applies the rewrites, and never has a cache. */
export function guided(files) {
  const repository = temporaryRepository();
  repository.commit(files);
  async function update({ model = null, config = {}, ...options }: any = {}) {
    const { rewrites, warnings } = await writeGuide({
      snapshot: await workingTreeSnapshot(repository.dir),
      folder: "guide",
      config: configSchema.parse({ prose: "free", ...config }),
      cache: NO_CACHE,
      openModel: model && (async () => model),
      ...options,
    });
    repository.write(Object.fromEntries(rewrites.map(({ path, after }) => [path, after])));
    return { rewrites, warnings, paths: rewrites.map(({ path }) => path) };
  }
  const text = (path) => readFileSync(join(repository.dir, path), "utf8");
  /** What a reader sees of the page on this file, or of the index. */
  const page = (path = "README") =>
    text(`guide/${path}.md`).replace(/<!-- codegloss:notes\n(?!.*<!-- codegloss:notes\n).*/s, "");
  return { ...repository, update, text, page };
}

/** Gives every line this stage, but the first, which loads. */
export function segmenter(stage) {
  return async () => ({
    digest: stage,
    close: async () => {},
    label: async ({ pieces }) =>
      new Map(pieces.flatMap(({ lines }, index) => lines.map((line) => [line, index === 0 ? "load" : stage]))),
  });
}
