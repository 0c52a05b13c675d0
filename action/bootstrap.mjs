// A runner installs nothing for an action, so this file and install.mjs import only what Node has.
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { ensureInstalled } from "./install.mjs";

const source = dirname(dirname(fileURLToPath(import.meta.url)));
const toolCache = process.env.RUNNER_TOOL_CACHE || process.env.RUNNER_TEMP || tmpdir();

let installed;
try {
  // A release's tag comes built. A branch does not, and any `dist` in it may be stale.
  const isRelease = existsSync(join(source, "dist", "release.json"));
  installed = isRelease ? source : ensureInstalled(source, toolCache, process.env);
} catch (error) {
  console.log(`::error::codegloss could not be installed in ${toolCache}: ${error.message}`);
  process.exitCode = 1;
}
if (installed) await import(pathToFileURL(join(installed, "dist", "action", "main.js")).href);
