import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { configSchema } from "../../src/config/schema.js";
import { packagePath } from "../../src/package-files.js";
import { completeReview } from "../../src/review/pipeline.js";
import { temporaryRepository } from "../support/repository.js";

// As in `support/changes.ts`, for long tables of cases: one repository and one git process serve for the commits, and
// no shots or documentation are looked for.

const { dir } = temporaryRepository();
const config = configSchema.parse({ shots: { k: 0 }, docs: { suggest: false } });
const cache = { get: async () => undefined, set: async () => {} };

function commit(mark, files) {
  const edits = Object.entries<string | null>(files).map(([path, text]) =>
    text === null ? `D ${path}\n` : `M 644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`,
  );
  const header = `commit refs/heads/case\nmark :${mark}\ncommitter Test <test@example.org> 0 +0000\ndata 0\n`;
  return `${header}${edits.join("")}\nget-mark :${mark}\n`;
}

export function reviewOf(before, after, { model = null, ...options }: any = {}) {
  const input = commit(1, before) + commit(2, after);
  const output = execFileSync("git", ["fast-import", "--quiet", "--force"], { cwd: dir, input, stdio: "pipe" });
  const [base, head] = String(output).split("\n");
  return completeReview({ repo: dir, base, head, config, cache, openModel: model && (async () => model), ...options });
}

export async function changesOf(path, before, after) {
  return (await reviewOf({ [path]: before }, { [path]: after })).changes;
}

/** Reviews files in which `«old¦new»` marks what changes. */
export function reviewOfMarked(files, options = {}) {
  const sideOf = (at) =>
    Object.fromEntries(
      Object.entries<string>(files).map(([path, text]) => [
        path,
        `${text.replace(/«(.*?)¦(.*?)»/gs, (_, ...sides) => sides[at])}\n`,
      ]),
    );
  return reviewOf(sideOf(0), sideOf(1), options);
}

function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
}

/** Reviews the change from `base/` to `head/` in a folder under fixtures. */
export function reviewOfFixture(name) {
  const [base, head] = ["base", "head"].map((side) => filesIn(packagePath("fixtures", name, side)));
  return reviewOf(base, { ...Object.fromEntries(Object.keys(base).map((path) => [path, null])), ...head });
}
