import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { edited } from "../edit.mjs";
import { commit } from "./cpu.mjs";

const LINES = 200_000;

/** R files go into one package: the tests into its `tests/testthat`, and all others into its `R/`. */
function placeOf(path, number) {
  if (path.endsWith(".py")) return path;
  return `${/(^|\/)tests\//.test(path) ? "tests/testthat" : "R"}/${number}-${basename(path)}`;
}

/** The first 200,000 lines' worth of files in the folders. */
function sourcesIn(folders) {
  const files = [];
  let lines = 0;
  for (const folder of folders) {
    for (const path of readdirSync(folder, { recursive: true }).sort()) {
      if (lines >= LINES || !/\.(py|r)$/i.test(path)) continue;
      const text = readFileSync(join(folder, path), "utf8").replaceAll("\r", "");
      lines += text.split("\n").length;
      files.push({ path: placeOf(path, files.length), text });
    }
  }
  if (lines < LINES) throw new Error(`The folders hold only ${lines} lines.`);
  return files;
}

/**
 * Commits `copies` of the sources, then two changes to so many `functions`, each in a file of its own. `HEAD~2..HEAD~1`
 * warms the cache, and `HEAD~1..HEAD`, which touches other files, is measured.
 */
export async function makeRepository(repo, folders, copies, functions) {
  const files = sourcesIn(folders);
  const all = Array.from({ length: copies }, (_, copy) => [
    // Each copy's blobs differ, so that none is read from another's cache entry.
    ...files.map(({ path, text }) => [`copy${copy}/${path}`, copy ? `${text}\n# ${copy}\n` : text]),
    [`copy${copy}/DESCRIPTION`, `Package: copy${copy}\n`],
  ]);
  commit(repo, all.flat());
  const unused = new Set(files.filter(({ path }) => !/test/.test(path)));
  for (let change = 0; change < 2; change++) {
    const edits = [];
    for (let done = 0; done < functions; done++) {
      for (const file of [...unused].slice(Math.floor((unused.size * done) / functions))) {
        const text = await edited(file, done % 4 === 0);
        if (!text) continue;
        unused.delete(file);
        edits.push([`copy0/${file.path}`, text]);
        break;
      }
    }
    commit(repo, edits);
  }
}
