import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { edited } from "../edit.mjs";

const LINES = 200_000;
const FUNCTIONS = 20;

/** The first 200,000 lines' worth of files in the folders. R files go into the `R/` of one package. */
function sourcesIn(folders) {
  const files = [];
  let lines = 0;
  for (const folder of folders) {
    for (const path of readdirSync(folder, { recursive: true }).sort()) {
      if (lines >= LINES || !/\.(py|r)$/i.test(path)) continue;
      const text = readFileSync(join(folder, path), "utf8").replaceAll("\r", "");
      lines += text.split("\n").length;
      files.push({ path: path.endsWith(".py") ? path : `R/${files.length}-${basename(path)}`, text });
    }
  }
  if (lines < LINES) throw new Error(`The folders hold only ${lines} lines.`);
  return files;
}

/**
 * Commits `copies` of the sources, then two changes to twenty functions, each in a file of its own. `HEAD~2..HEAD~1`
 * warms the cache, and `HEAD~1..HEAD`, which touches other files, is measured.
 */
export async function makeRepository(repo, folders, copies) {
  const git = (...args) =>
    execFileSync("git", ["-C", repo, "-c", "user.name=b", "-c", "user.email=b@b.invalid", ...args]);
  const save = (path, text) => {
    mkdirSync(dirname(join(repo, path)), { recursive: true });
    writeFileSync(join(repo, path), text);
  };
  const commit = () => git("add", "--all") && git("commit", "--quiet", "--message", "Change");
  const files = sourcesIn(folders);
  for (let copy = 0; copy < copies; copy++) {
    // Each copy's blobs differ, so that none is read from another's cache entry.
    for (const { path, text } of files) save(`copy${copy}/${path}`, copy ? `${text}\n# ${copy}\n` : text);
    save(`copy${copy}/DESCRIPTION`, `Package: copy${copy}\n`);
  }
  git("init", "--quiet");
  commit();
  const unused = new Set(files.filter(({ path }) => !/test/.test(path)));
  for (let change = 0; change < 2; change++) {
    for (let done = 0; done < FUNCTIONS; done++) {
      for (const file of [...unused].slice(Math.floor((unused.size * done) / FUNCTIONS))) {
        const text = await edited(file, done % 4 === 0);
        if (!text) continue;
        unused.delete(file);
        save(`copy0/${file.path}`, text);
        break;
      }
    }
    commit();
  }
}
