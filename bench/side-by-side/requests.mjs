import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { groupBy } from "../../dist/src/sets.js";
import { edited } from "../edit.mjs";
import { changesOf } from "../faithfulness/changes.mjs";

const AUTHOR = ["-c", "user.name=b", "-c", "user.email=b@b.invalid"];
const git = (repo, ...args) => execFileSync("git", ["-C", repo, ...AUTHOR, ...args], { stdio: "pipe" }).toString();

/** From each package of the faithfulness set's test part that is cloned, the labelled commit with the shortest diff. */
export function chosenChanges(clones) {
  const changes = changesOf("test")
    .filter(({ id, repository }) => /\.(py|r)::/i.test(id) && existsSync(join(clones, repository.split("/")[1])))
    .map((change) => {
      const clone = join(clones, change.repository.split("/")[1]);
      return { ...change, clone, size: git(clone, "diff", `${change.commit}^`, change.commit).length };
    });
  return [...groupBy(changes, ({ clone }) => clone).values()].map((own) => own.sort((a, b) => a.size - b.size)[0]);
}

/** A checkout of the commit with its parent as the branch `base`. Gives a function that pushes a follow-up. */
export function openRequest({ clone, commit }, repo) {
  git(".", "clone", "--quiet", "--shared", "--no-checkout", clone, repo);
  // Some of these repositories hold gigabytes of data.
  git(repo, "sparse-checkout", "set", "--no-cone", "/*.*", "*.py", "*.R");
  git(repo, "branch", "base", `${commit}^`);
  git(repo, "checkout", "--quiet", "-b", "change", commit);

  return async () => {
    const touched = git(repo, "diff", "--name-only", "--diff-filter=AM", "base").split("\n");
    const paths = [...touched, ...git(repo, "ls-files").split("\n")];
    for (const path of paths.filter((path) => /\.(py|R)$/.test(path) && !/test|setup|^docs?\//.test(path))) {
      const text = await edited({ path, text: readFileSync(join(repo, path), "utf8") }, false);
      if (!text) continue;
      writeFileSync(join(repo, path), text);
      git(repo, "add", path);
      // A partial clone may lack its large files.
      const tree = git(repo, "write-tree", "--missing-ok").trim();
      const pushed = git(repo, "commit-tree", "-p", "HEAD", "-m", "Raise a constant", tree).trim();
      return git(repo, "update-ref", "HEAD", pushed);
    }
    throw new Error(`No function in ${clone} can be edited.`);
  };
}
