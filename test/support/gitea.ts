import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { afterAll } from "@jest/globals";
import { testWith } from "./needs.js";
import { runProgram } from "./process.js";
import { temporaryFolder, temporaryRepository } from "./repository.js";

export const testWithGitea = testWith("gitea");
export const hasGitea = () => !spawnSync("gitea", ["--version"]).error;

export const PASSWORD = "a-password-for-tests";
/** What docs/forges.md asks of the bot's token. */
const BOT_SCOPES = ["write:repository", "write:issue", "read:user"];

const stops = [];
afterAll(() => Promise.all(stops.map((stop) => stop())));

/** Resolves with the first truthy value of `check`. Gitea does much of its work after it has answered. */
export async function eventually(check, what, seconds = 90) {
  for (const end = Date.now() + seconds * 1000; Date.now() < end; await setTimeout(50)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as any;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

const configFor = (port) => `RUN_USER = ${userInfo().username}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$1000$50
[webhook]
ALLOWED_HOST_LIST = loopback
[api]
; Small, so that every list of a test has several pages.
MAX_RESPONSE_ITEMS = 3
[queue]
TYPE = channel
[indexer]
ISSUE_INDEXER_TYPE = db
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = error
`;

async function launch() {
  const [home, port] = [temporaryFolder(), await freePort()];
  const url = `http://127.0.0.1:${port}`;
  writeFileSync(join(home, "app.ini"), configFor(port));
  const flags = ["--work-path", home, "--config", join(home, "app.ini")];
  const env = { PATH: process.env.PATH, HOME: home, USER: userInfo().username };
  const server = spawn("gitea", [...flags, "web"], { env, stdio: ["ignore", "pipe", "pipe"] });
  let log = "";
  for (const stream of [server.stdout, server.stderr]) stream.on("data", (chunk) => (log += chunk));
  const exited = once(server, "exit");
  const stop = async () => void (server.kill("SIGKILL") && (await exited));
  stops.push(stop);
  await eventually(async () => {
    if (server.exitCode !== null) throw new Error(`Gitea stopped:\n${log}`);
    return (await fetch(`${url}/api/healthz`).catch(() => null))?.ok;
  }, "Gitea to start");

  const admin = ["--admin", "--username", "keeper", "--password", PASSWORD, "--email", "keeper@example.org"];
  const made = await runProgram("gitea", [...flags, "admin", "user", "create", ...admin], { env });
  if (made.code !== 0) throw new Error(made.stdout + made.stderr);
  return { url, stop };
}

/** Calls the API as one user, and throws on any status but success. */
function apiOf(url, login, secret) {
  return async (method, path, body?): Promise<any> => {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `Basic ${btoa(`${login}:${secret}`)}`, "content-type": "application/json" },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`Gitea answered ${response.status} to ${method} ${path}: ${text}`);
    return text ? JSON.parse(text) : null;
  };
}

/**
 * A real Gitea on loopback until the test file ends. It takes seconds to start, so share it among a file's tests.
 * `owner` owns each repository, and `bot` may write to it. Every user's password is `PASSWORD`.
 */
export async function startGitea() {
  const { url, stop } = await launch();
  const admin = apiOf(url, "keeper", PASSWORD);
  let made = 0;

  async function user(login, scopes = ["all"]) {
    const account = { username: login, email: `${login}@example.org`, password: PASSWORD, must_change_password: false };
    const { id } = await admin("POST", "/admin/users", account);
    const { sha1 } = await apiOf(url, login, PASSWORD)("POST", `/users/${login}/tokens`, { name: "test", scopes });
    return { id, login, token: sha1, api: apiOf(url, login, sha1) };
  }
  const [owner, bot] = [await user("lab"), await user("codegloss", BOT_SCOPES)];

  /** A repository whose `main` holds `files`. `author` is a clone of it. */
  async function repository(files, { name = `survey-${++made}`, isPrivate = true } = {}) {
    const { id, full_name: path } = await owner.api("POST", "/user/repos", { name, private: isPrivate });
    const api = (method, below, body?, as = owner) => as.api(method, `/repos/${path}${below}`, body);
    const author = temporaryRepository();

    /** Not with `author.git`, which would block a webhook's receiver in this process. */
    async function send(refspec, as = owner) {
      const remote = `${url.replace("://", `://${as.login}:${as.token}@`)}/${as.login}/${name}.git`;
      const { code, stderr } = await runProgram("git", ["push", "--force", remote, refspec], { cwd: author.dir });
      if (code !== 0) throw new Error(stderr);
    }
    const grant = (someone, permission) => api("PUT", `/collaborators/${someone.login}`, { permission });

    /** Opens a pull request that commits `changes` on `main`. With `from`, it comes from that user's fork. */
    async function pullRequest(changes, { branch = `feature-${++made}`, title = "A change", from = owner } = {}) {
      if (from !== owner) await api("POST", "/forks", {}, from);
      author.git("checkout", "--quiet", "-b", branch, "main");
      const head = author.commit(changes);
      await send(branch, from);
      const fields = { title, base: "main", head: from === owner ? branch : `${from.login}:${branch}` };
      const opening = () => api("POST", "/pulls", fields, from).catch(unlessMissing);
      const { number, html_url } = await eventually(opening, "the branch to be seen");
      const pull = {
        number,
        branch,
        head,
        url: html_url,
        /** Resolves once Gitea has moved the pull request to the new commit. */
        async push(more) {
          author.git("checkout", "--quiet", branch);
          pull.head = author.commit(more);
          await send(branch, from);
          const refs = () => api("GET", `/git/refs/pull/${number}/head`);
          await eventually(async () => (await refs())[0].object.sha === pull.head, "the pull request to move");
          return pull.head;
        },
        comment: (body, as = owner) => api("POST", `/issues/${number}/comments`, { body }, as),
        comments: () => api("GET", `/issues/${number}/comments`),
        async reviews() {
          const reviews = [];
          for (let page = 1; ; page++) {
            const items = await api("GET", `/pulls/${number}/reviews?page=${page}`);
            if (items.length === 0) return reviews;
            reviews.push(...items);
          }
        },
        /** Replies under an inline comment as the page does, and returns the reply. */
        async reply({ path: file, position, original_position, pull_request_review_id: reply }, content) {
          const place = { path: file, side: position ? "proposed" : "previous", line: position || original_position };
          const form = { ...place, reply, content, origin: "timeline", single_review: true };
          await submitForm(owner, `/${path}/pulls/${number}/files/reviews/comments`, form);
          return (await pull.inline()).at(-1);
        },
        resolve: ({ id: comment_id }) =>
          submitForm(owner, `/${path}/issues/resolve_conversation`, {
            origin: "timeline",
            action: "Resolve",
            comment_id,
          }),
        /** Everyone's inline comments, oldest first. */
        async inline() {
          const lists = (await pull.reviews()).map(({ id }) => api("GET", `/pulls/${number}/reviews/${id}/comments`));
          return (await Promise.all(lists)).flat().sort((a, b) => a.id - b.id);
        },
      };
      return pull;
    }

    const webhook = (target, secret, events = ["push", "pull_request"]) =>
      api("POST", "/hooks", {
        type: "gitea",
        active: true,
        events,
        config: { url: target, content_type: "json", secret },
      });

    /** The commit that a branch is at, or null. */
    const tip = async (branch) =>
      (await api("GET", `/git/refs/heads/${branch}`).catch(unlessMissing))?.[0].object.sha ?? null;

    const base = author.commit(files);
    await send("main");
    await grant(bot, "write");
    return { id, path, url: `${url}/${path}`, base, author, api, send, tip, grant, pullRequest, webhook };
  }

  /** Submits a form as a signed-in browser does, for what the API cannot: replying in a thread, and resolving it. */
  async function submitForm(someone, path, fields) {
    const cookies = new Map();
    const visit = async (target, form?) => {
      const response = await fetch(url + target, {
        method: form ? "POST" : "GET",
        redirect: "manual",
        headers: { cookie: [...cookies].map((pair) => pair.join("=")).join("; ") },
        body: form && new URLSearchParams({ _csrf: decodeURIComponent(cookies.get("_csrf") ?? ""), ...form }),
      });
      for (const cookie of response.headers.getSetCookie()) cookies.set(...(cookie.split(/[=;]/, 2) as [any, any]));
      const text = await response.text();
      if (response.status >= 400) throw new Error(`Gitea answered ${response.status} to ${target}: ${text}`);
    };
    await visit("/user/login", { user_name: someone.login, password: PASSWORD });
    await visit("/user/settings");
    await visit(path, fields);
  }

  return {
    url,
    owner,
    bot,
    admin,
    user,
    repository,
    submitForm,
    stop,
    env: { GITEA_URL: url, GITEA_TOKEN: bot.token },
  };
}

function unlessMissing(error) {
  if (!/answered 404/.test(error.message)) throw error;
}
