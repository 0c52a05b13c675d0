// Shows where this build's reports differ from another's, on the last commits of some clones that touch code.
// Usage: node bench/scale/same.mjs OTHER_BUILD COMMITS CLONE...
import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { here, workFolder } from "./cpu.mjs";

const [other, count, ...clones] = process.argv.slice(2);
const work = workFolder();
const builds = await Promise.all(
  [other, here("../..")].map((build) => import(pathToFileURL(resolve(build, "dist/src/api/review.js")))),
);

function differences(a, b, at) {
  if (JSON.stringify(a) === JSON.stringify(b)) return [];
  const isAlike = a && b && typeof a === "object" && (!Array.isArray(a) || a.length === b.length);
  if (!isAlike) return [`${at}: ${[a, b].map((value) => JSON.stringify(value)?.slice(0, 160)).join(" became ")}`];
  return [...new Set([...Object.keys(a), ...Object.keys(b)])].flatMap((key) =>
    differences(a[key], b[key], `${at}.${a[key]?.placement ?? key}`),
  );
}

for (const repo of clones) {
  const log = ["log", "--no-merges", "--min-parents=1", `-${count}`, "--format=%h", "--", "*.R", "*.Rmd", "*.py"];
  for (const head of execFileSync("git", ["-C", repo, ...log], { encoding: "utf8" })
    .split("\n")
    .filter(Boolean)) {
    const reports = [];
    for (const [index, { review }] of builds.entries())
      reports.push(await review({ repo, base: `${head}~1`, head, model: "none", cacheDir: join(work, `${index}`) }));
    const found = differences(...reports, "");
    const affected = reports[0].changes.flatMap(({ affects }) => affects).length;
    console.log(
      `${repo} ${head}: ${reports[0].changes.length} changes affect ${affected}, ${found.length} differences`,
    );
    for (const line of new Set(found)) console.log(`  ${line}`);
  }
}
