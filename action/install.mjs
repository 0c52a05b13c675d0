import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { delimiter, dirname, join, relative, resolve, sep } from "node:path";

/** What the build needs, beside the files that the package ships. */
const SOURCES = ["package.json", "package-lock.json", ".npmrc", "LICENSE", "tsconfig.json", "action", "scripts", "src"];
const BUILT = /^(dist|vendor)(\/|$)/;

/** Most of the download, and no part of the build. */
const TEST_TOOLS =
  /^(@biomejs\/|@jest\/|@microsoft\/sarif|@swc\/|@octokit\/(openapi|graphql-schema)$|graphql$|jest$|ajv|fast-check$|hyparquet-writer$|markdown-it$)/;

/** All that npm and the build see of the job's environment, which holds tokens. */
const PASSED_ON = [
  /^(home|userprofile|appdata|localappdata|systemroot|comspec|pathext|tmpdir|temp|tmp|lang)$/i,
  /^((https?|no)_proxy|node_extra_ca_certs|ssl_cert_(file|dir))$/i,
  /^npm_config_(registry|cache|cafile|proxy|https_proxy|noproxy)$/i,
];

const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

/** Builds the action in a folder named for its source and platform, unless that is done, and returns the folder. */
export function ensureInstalled(source, toolCache, env) {
  const shipped = (manifestIn(source).files ?? []).filter((entry) => !BUILT.test(entry));
  const files = [...SOURCES, ...shipped].flatMap((entry) => filesUnder(source, entry));
  const home = join(toolCache, "codegloss");
  const target = join(home, `${digestOf(source, files)}-${process.platform}-${process.arch}`);
  if (fs.existsSync(target)) return target;

  console.log("codegloss: Installing, once for this version on this runner.");
  fs.mkdirSync(home, { recursive: true });
  removeAbandoned(home);
  const staging = fs.mkdtempSync(join(home, "staging-"));
  try {
    for (const file of files) fs.cpSync(join(source, file), join(staging, file));
    build(staging, env);
    // A rename is atomic, so the folder is whole whenever it exists.
    fs.renameSync(staging, target);
  } catch (error) {
    const anotherJobFinishedFirst = fs.existsSync(target);
    if (!anotherJobFinishedFirst) throw error;
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
  return target;
}

function manifestIn(folder) {
  return JSON.parse(fs.readFileSync(join(folder, "package.json"), "utf8"));
}

function filesUnder(root, path) {
  const entry = fs.statSync(join(root, path), { throwIfNoEntry: false });
  if (!entry?.isDirectory()) return entry ? [path] : [];
  const names = fs.readdirSync(join(root, path)).sort();
  return names.flatMap((name) => filesUnder(root, join(path, name)));
}

function digestOf(root, files) {
  const hash = createHash("sha256");
  for (const file of files) {
    const content = fs.readFileSync(join(root, file));
    hash.update(`${file}\0${content.length}\0`).update(content);
  }
  return hash.digest("hex").slice(0, 20);
}

/** A job that was killed leaves its staging folder behind. */
function removeAbandoned(home) {
  for (const name of fs.readdirSync(home).filter((name) => name.startsWith("staging-"))) {
    const age = Date.now() - fs.statSync(join(home, name), { throwIfNoEntry: false })?.mtimeMs;
    if (age > ABANDONED_AFTER_MS) fs.rmSync(join(home, name), { recursive: true, force: true });
  }
}

function build(folder, env) {
  const manifest = manifestIn(folder);
  const buildTools = Object.entries(manifest.devDependencies ?? {}).filter(([name]) => !TEST_TOOLS.test(name));
  manifest.devDependencies = Object.fromEntries(buildTools);
  fs.writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));

  const options = { cwd: folder, env: environmentFor(folder, env), stdio: ["ignore", "inherit", "inherit"] };
  const flags = ["--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"];
  npm(["ci", "--include=dev", ...flags], options);
  npm(["run", "prepare"], options);
  npm(["prune", "--omit=dev", ...flags], options);
}

function environmentFor(folder, env) {
  const passed = Object.entries(env).filter(([name]) => PASSED_ON.some((pattern) => pattern.test(name)));
  const homeIsInWorkspace = [env.HOME, env.USERPROFILE].some(
    (home) => home && env.GITHUB_WORKSPACE && relative(env.GITHUB_WORKSPACE, resolve(home)).split(sep)[0] !== "..",
  );
  return {
    ...Object.fromEntries(passed),
    ...(homeIsInWorkspace && { npm_config_userconfig: join(folder, "no-npmrc") }),
    PATH: [dirname(process.execPath), env.PATH].join(delimiter),
    npm_config_loglevel: "error",
    npm_config_progress: "false",
    npm_config_update_notifier: "false",
  };
}

/** Prefers the npm that came with the runner's Node, since a self-hosted machine may have no other. */
function npm(args, options) {
  const bundled = ["../lib/node_modules", "node_modules"]
    .map((folder) => join(dirname(process.execPath), folder, "npm/bin/npm-cli.js"))
    .find((path) => fs.existsSync(path));
  const { status, error } = bundled
    ? spawnSync(process.execPath, [bundled, ...args], options)
    : spawnSync("npm", args, { ...options, shell: process.platform === "win32" });
  if (error) throw new Error("npm is not on the PATH. Install it on the runner, or add actions/setup-node.");
  if (status !== 0) throw new Error(`"npm ${args[0]}" failed. The cause is in the log above.`);
}
