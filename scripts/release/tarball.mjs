import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Packs a built tree into the folder `out`, and returns the tarball's path. */
export function makeTarball(tree, out) {
  const path = join(tree, "package.json");
  const manifest = readFileSync(path, "utf8");
  // npm 10 runs `prepare` even with --ignore-scripts, and that would keep only this machine's runtime.
  const { scripts, ...rest } = JSON.parse(manifest);
  writeFileSync(path, `${JSON.stringify({ ...rest, scripts: { demo: scripts.demo } }, null, 2)}\n`);
  mkdirSync(out, { recursive: true });
  try {
    const printed = execFileSync("npm", ["pack", "--loglevel", "error", "--pack-destination", out], {
      cwd: tree,
      encoding: "utf8",
    });
    return join(out, printed.trim().split("\n").at(-1));
  } finally {
    writeFileSync(path, manifest);
  }
}
