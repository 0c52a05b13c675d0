import { execFileSync, spawn } from "node:child_process";
import {
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";

export function gitIn(dir, ...args) {
  return execFileSync("git", ["-C", dir, "--literal-pathspecs", ...args], { encoding: "utf8", stdio: "pipe" });
}

/** The commit that a branch is at, or null. A double's refs are never packed. */
export function tipIn(dir, branch) {
  const ref = join(dir, "refs/heads", branch);
  return statSync(ref, { throwIfNoEntry: false })?.isFile() ? readFileSync(ref, "utf8").trim() : null;
}

/** Makes an empty bare repository on branch `main`, as `git init` would. */
export function makeBare(dir) {
  for (const folder of ["objects", "refs/heads"]) mkdirSync(join(dir, folder), { recursive: true });
  writeFileSync(join(dir, "HEAD"), "ref: refs/heads/main\n");
  writeFileSync(join(dir, "config"), "[core]\n\trepositoryformatversion = 0\n\tbare = true\n");
}

/** Points a bare repository's refs at a commit of a clone, as a forced push would with its six processes. */
export function copyCommit(clone, commit, dir, ...refs) {
  const [from, to] = [join(clone, ".git/objects"), join(dir, "objects")];
  for (const folder of readdirSync(from)) {
    mkdirSync(join(to, folder), { recursive: true });
    for (const name of readdirSync(join(from, folder))) {
      if (!existsSync(join(to, folder, name))) linkSync(join(from, folder, name), join(to, folder, name));
    }
  }
  for (const ref of refs.map((name) => join(dir, name))) {
    mkdirSync(dirname(ref), { recursive: true });
    // A server under test may be fetching, and must not see half a ref.
    writeFileSync(`${ref}.lock`, `${commit}\n`);
    renameSync(`${ref}.lock`, ref);
  }
  return commit;
}

const idOf = (dir, name) => tipIn(dir, name) ?? name;

/** Answers a request of git's smart protocol for the repositories under `root`. */
export async function serveGit(root, url, request, body, response, login) {
  const backend = spawn("git", ["http-backend"], {
    stdio: ["pipe", "pipe", "ignore"],
    env: {
      PATH: process.env.PATH,
      GIT_CONFIG_GLOBAL: process.env.GIT_CONFIG_GLOBAL,
      GIT_PROJECT_ROOT: root,
      REMOTE_USER: login,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: request.headers["git-protocol"] ?? "",
      REQUEST_METHOD: request.method,
      PATH_INFO: url.pathname,
      QUERY_STRING: url.search.slice(1),
      CONTENT_TYPE: request.headers["content-type"] ?? "",
      HTTP_CONTENT_ENCODING: request.headers["content-encoding"] ?? "",
    },
  });
  backend.stdin.on("error", () => {}).end(body);
  const output = await buffer(backend.stdout);
  const end = output.indexOf("\r\n\r\n");
  const lines = output.subarray(0, end).toString().split("\r\n");
  const { Status = "200", ...headers } = Object.fromEntries(lines.map((line) => line.split(": ")));
  response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(end + 4));
}

const STATUSES = { A: "added", D: "removed", M: "modified", R: "renamed", T: "changed" };

const diffs = new Map();

/** `git diff` between two commits, given by their ids. Each program that a test starts costs it tens of milliseconds. */
function diffOf(dir, ...args) {
  const key = args.join("\0");
  if (!diffs.has(key)) diffs.set(key, gitIn(dir, "diff", ...args));
  return diffs.get(key);
}

/** A pull request's files, as GitHub lists them: from the merge base, with renames, each patch without its header. */
export function filesOf(dir, base, head) {
  const range = `${idOf(dir, base)}...${idOf(dir, head)}`;
  const fields = diffOf(dir, "--name-status", "-M", "-z", range).split("\0");
  const patches = diffOf(dir, "-M", range).split(/(?<=\n)(?=diff --git )/);
  const files = [];
  while (fields.length > 1) {
    const status = STATUSES[fields.shift()[0]];
    const paths = fields.splice(0, status === "renamed" ? 2 : 1);
    // A change of type is a deletion and an addition.
    const patch = /^@@[\s\S]*/m.exec(patches.splice(0, status === "changed" ? 2 : 1).join(""))?.[0].slice(0, -1);
    files.push({ filename: paths.at(-1), previous_filename: paths.at(-2), status, patch });
  }
  return files;
}

/** Read from the headers alone, so that the double shares no patch parser with the product. */
function hunksOf(patch) {
  return [...(patch ?? "").matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)].map((match) => ({
    LEFT: { start: Number(match[1]), count: Number(match[2] ?? 1) },
    RIGHT: { start: Number(match[3]), count: Number(match[4] ?? 1) },
  }));
}

/** The index of the hunk that holds a line, or -1. */
export function hunkOf(patch, side, line) {
  return hunksOf(patch).findIndex((hunk) => line >= hunk[side].start && line < hunk[side].start + hunk[side].count);
}

export function isInHunk(patch, side, line) {
  return hunkOf(patch, side, line) >= 0;
}

/** Where a line of one commit is in another, or null if it was edited or deleted. */
export function followLine(dir, from, to, path, line) {
  const patch = diffOf(dir, "--unified=0", from, to, "--", path);
  if (isInHunk(patch, "LEFT", line)) return null;
  const above = hunksOf(patch).filter(({ LEFT }) => LEFT.start < line);
  return above.reduce((moved, { LEFT, RIGHT }) => moved + RIGHT.count - LEFT.count, line);
}
