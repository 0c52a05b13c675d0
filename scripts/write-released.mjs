// Has a release write what it stores, so that test/released can show that this build opens it. Run it once for each
// release, and never edit what it wrote.
// Usage: node scripts/write-released.mjs FOLDER    FOLDER is a checkout of the release, after npm ci
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { brotliCompressSync, constants } from "node:zlib";

const release = resolve(process.argv[2]);
const load = (path) => import(pathToFileURL(join(release, "dist/src", path)));
const { version } = JSON.parse(readFileSync(join(release, "package.json"), "utf8"));
const out = fileURLToPath(new URL(`../fixtures/released/${version}`, import.meta.url));
const save = (name, value) => writeFileSync(join(out, name), `${JSON.stringify(value, null, 2)}\n`);
const work = mkdtempSync(join(tmpdir(), "codegloss-released-"));
const repo = join(work, "repo");
const git = (...args) =>
  execFileSync("git", ["-C", repo, "-c", "user.name=a", "-c", "user.email=a@example.org", ...args], {
    encoding: "utf8",
  }).trim();
const codegloss = (...args) =>
  execFileSync(process.execPath, [join(release, "dist/src/cli/main.js"), ...args], {
    cwd: repo,
    encoding: "utf8",
    env: { ...process.env, CODEGLOSS_CACHE_DIR: join(work, "cache"), CODEGLOSS_MODEL: "none" },
  });

rmSync(out, { recursive: true, force: true });
cpSync(join(release, "fixtures/sample"), join(out, "code"), { recursive: true });
mkdirSync(repo);
git("init", "--quiet");
const [base, head] = ["before", "after"].map((side) => {
  git("rm", "-r", "--quiet", "--ignore-unmatch", ".");
  cpSync(join(out, "code", side), repo, { recursive: true });
  git("add", "--all");
  git("commit", "--quiet", "--message", side);
  return git("rev-parse", "HEAD");
});
const { defaultConfig: config } = await load("config/schema.js");

/** The comments of a review, posted by the release's reconciler to a forge that only keeps them. */
async function writeComments() {
  const { completeReview } = await load("review/pipeline.js");
  const { openCache } = await load("cache/store.js");
  const { reconcile } = await load("forges/reconcile.js");
  const model = {
    name: "ollama:scripted",
    digest: "scripted",
    contextTokens: 8192,
    countTokens: (text) => Math.ceil(text.length / 3),
    answer: async () => ({ text: "It now works in another way.", cutOff: false }),
    close: async () => {},
  };
  const cache = openCache({ root: join(work, "cache"), repository: "sample" });
  const report = await completeReview({ repo, base, head, config, cache, openModel: async () => model });
  const [threads, comments] = [[], []];
  const lines = Array.from({ length: 500 }, (_, index) => index + 1);
  const paths = [...new Set(report.changes.map(({ path }) => path))];
  const forge = {
    number: 1,
    maxBodyLength: 65_536,
    request: async () => ({ head, targetBranch: "main", open: true }),
    diff: async () => paths.map((path) => ({ path, basePath: path, deleted: lines, added: lines, spans: [[1, 500]] })),
    threads: async () => [...threads],
    comments: async () => [...comments],
    async openThreads(_, drafts) {
      const state = { url: null, outdated: false, resolved: false, answered: false };
      for (const { anchor, body } of drafts)
        threads.push({ id: `${threads.length + 1}`, body, line: anchor.line, ...state });
      return [];
    },
    addComment: async (body) => comments[comments.push({ id: "100", body, url: null }) - 1],
  };
  const links = (side, path, line) => `https://forge.example/${side}/${path}#L${line}`;
  await reconcile(forge, report, { links, targetBranch: "main", maxComments: 5, dryRun: false, note: console.error });
  const { writeMarker } = await load("forges/marker.js");
  const { writeRefreshMarker } = await load("forges/refresh-marker.js");
  const ignored = report.changes.at(-1).id;
  comments.push({ id: "101", body: `${writeMarker("reply", { to: "99", ignore: [ignored] })}\nIgnored.`, url: null });
  const words = { "0123456789ab": "The rows to keep.", ba9876543210: null };
  const refresh = writeRefreshMarker({ base, parent: head, mends: ["a1"], models: [model.name], words }, 10_000);
  const explained = report.changes.flatMap(({ id, explanation }) => (explanation ? [[id, explanation.text]] : []));
  save("comments.json", { threads, comments, refresh, ignored, explained: Object.fromEntries(explained) });
}

/** As `tune` puts it together, which takes a trainer to run. */
async function writeOrigin() {
  const { commitSnapshot } = await load("git/snapshot.js");
  const { classifierFor } = await load("sources/classify.js");
  const { readCode } = await load("tune/code.js");
  const { fingerprintOf, ORIGIN_KEY } = await load("tune/origin.js");
  const snapshot = await commitSnapshot(repo, head);
  const { functions } = await readCode(snapshot, await classifierFor(snapshot, config));
  const origin = { version: 1, commit: head, base: "owner/model", functions: functions.map(fingerprintOf) };
  save("tuned-model.json", { metadata: { [ORIGIN_KEY]: JSON.stringify(origin) } });
}

/** The embedded database itself, with one job of each kind waiting in it. */
async function writeQueue() {
  const { openDatabase } = await load("server/queue/database.js");
  const { openIntake } = await load("server/queue/intake.js");
  const log = createRequire(join(release, "package.json"))("pino")({ level: "silent" });
  const database = await openDatabase(undefined, join(work, "queue"), log);
  const intake = openIntake(database.pool, log);
  const push = { branch: "main", before: base, after: head, defaultBranch: "main" };
  const orders = [
    { kind: "request", number: 1, head },
    { kind: "remark", number: 2, remark: { id: "7", author: "ana", body: "/gloss explain", thread: null } },
    { kind: "push", push },
    { kind: "refresh", push },
  ].map((task) => ({
    delivery: task.kind,
    forge: "github",
    repository: { id: 1, path: "lab/a" },
    installation: 5,
    task,
  }));
  for (const order of orders) await intake.add(order);
  await intake.close();
  await database.close();
  const archive = execFileSync("tar", ["-C", join(work, "queue"), "-cf", "-", "v1"], { maxBuffer: 2 ** 28 });
  const params = { [constants.BROTLI_PARAM_QUALITY]: 6, [constants.BROTLI_PARAM_LGWIN]: 24 };
  writeFileSync(join(out, "queue.tar.br"), brotliCompressSync(archive, { params }));
  save("orders.json", orders);
}

await writeComments();
await writeOrigin();
await writeQueue();
// A label file's paths are relative to it.
writeFileSync(join(out, "code/after/labels.json"), codegloss("segment", ".", "--format", "json"));
codegloss("docs", "--write", "--no-missing", "--guide", "guide");
cpSync(join(repo, "guide"), join(out, "guide"), { recursive: true });
codegloss("init");
// As `init` wrote it, and with the default of every key that the release knew.
cpSync(join(repo, ".codegloss.yml"), join(out, "init.yml"));
save("defaults.yml", config);
rmSync(work, { recursive: true });
