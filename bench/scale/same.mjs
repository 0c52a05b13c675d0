// Shows where this build's reports differ from another's, on the last commits of some clones that touch code.
// Usage: node bench/scale/same.mjs OTHER_BUILD COMMITS CLONE...
import { execFile, execFileSync } from "node:child_process";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { here, workFolder } from "./cpu.mjs";

const [other, count, ...clones] = process.argv.slice(2);
const LOG = ["log", "--no-merges", "--min-parents=1", `-${count}`, "--format=%h", "--", "*.R", "*.Rmd", "*.py"];
const commits = clones.flatMap((repo) => {
  const heads = execFileSync("git", ["-C", repo, ...LOG], { encoding: "utf8" }).match(/\w+/g) ?? [];
  return heads.map((head) => ({ repo, base: `${head}~1`, head }));
});

/** In a process for each build, since ONNX Runtime loads only once in one. A review that fails gives its message. */
async function reportsBy(build) {
  const script = `import { review } from "${pathToFileURL(resolve(build, "dist/src/api/review.js"))}";
    for (const commit of JSON.parse(process.argv[1])) {
      const report = await review({ ...commit, model: "none", cacheDir: process.argv[2] }).catch(String);
      console.log(JSON.stringify(report));
    }`;
  const args = ["--input-type=module", "--eval", script, JSON.stringify(commits), workFolder()];
  const { stdout } = await promisify(execFile)(process.execPath, args, { maxBuffer: 2 ** 30 });
  return stdout.match(/^.+$/gm).map((line) => JSON.parse(line));
}

function differences(a, b, at) {
  if (JSON.stringify(a) === JSON.stringify(b)) return [];
  const isAlike = a && b && typeof a === "object" && (!Array.isArray(a) || a.length === b.length);
  if (!isAlike) return [`${at}: ${[a, b].map((value) => JSON.stringify(value)?.slice(0, 160)).join(" became ")}`];
  return [...new Set([...Object.keys(a), ...Object.keys(b)])].flatMap((key) =>
    differences(a[key], b[key], `${at}.${a[key]?.placement ?? key}`),
  );
}

const [theirs, ours] = await Promise.all([other, here("../..")].map(reportsBy));
for (const [index, { repo, head }] of commits.entries()) {
  const found = differences(theirs[index], ours[index], "");
  const { changes } = theirs[index];
  const told = changes
    ? `${changes.length} changes affect ${changes.flatMap(({ affects }) => affects).length}`
    : theirs[index];
  console.log(`${repo} ${head}: ${told}, ${found.length} differences`);
  for (const line of new Set(found)) console.log(`  ${line}`);
}
