// Writes each commit's diff, or with --build its review without a model, to a file of its own in OUT.
// Usage: node bench/reading/run.mjs --repos CLONES --out DIR [--build CHECKOUT] COMMITS.json
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { diffsOf, textOf } from "./diffs.mjs";

const text = { type: "string" };
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { repos: text, out: text, build: text },
});
const built = (path) => import(resolve(flags.build, "dist/src", path));

async function reviewOf(repo, commit) {
  const [{ review }, { renderMarkdown }] = await Promise.all([built("api/index.js"), built("render/markdown.js")]);
  const cacheDir = join(flags.out, "cache");
  return renderMarkdown(await review({ repo, base: `${commit}^`, head: commit, model: "none", cacheDir }));
}

mkdirSync(flags.out, { recursive: true });
for (const { repository, commit } of JSON.parse(readFileSync(positionals[0], "utf8"))) {
  const repo = resolve(flags.repos, repository.split("/")[1]);
  const page = flags.build ? await reviewOf(repo, commit) : textOf(diffsOf(repo, commit));
  writeFileSync(join(flags.out, `${commit}.txt`), `${page}\n`);
}
