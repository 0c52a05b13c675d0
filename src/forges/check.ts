import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { parse } from "yaml";
import { z } from "zod";
import { messageOf } from "../errors.js";
import { defaultBranchOf } from "../git/push.js";
import { whyUnread } from "../git/remote.js";
import { GitError } from "../git/run.js";
import { packagePath } from "../package-files.js";
import { proxyFor } from "../proxies.js";
import { list } from "../text.js";
import { ForgeDenied, ForgeUnavailable, type Project } from "./forge.js";
import { giteaClient, giteaConnection } from "./gitea/connection.js";
import { giteaHost } from "./gitea/host.js";
import { userSchema as giteaUserSchema } from "./gitea/schema.js";
import { giteaAccessFrom, giteaRepositoryFrom } from "./gitea/settings.js";
import { loginOf } from "./github/account.js";
import { githubClient } from "./github/client.js";
import { githubProject } from "./github/project.js";
import { REPOSITORY } from "./github/pull.js";
import { githubAccessFrom, githubSettingsFrom, hasApp } from "./github/settings.js";
import { gitlabClient, gitlabConnection } from "./gitlab/connection.js";
import { gitlabHost } from "./gitlab/host.js";
import { projectSchema } from "./gitlab/schema.js";
import { gitlabAccessFrom, gitlabPlaceFrom } from "./gitlab/settings.js";
import { assertRecent } from "./gitlab/version.js";
import type { Network } from "./shared/network.js";
import { type Environment, isSet } from "./shared/settings.js";

export interface ForgeCheck {
  ok: boolean;
  /** One line, which may quote a forge's reply and so needs escaping. It holds no token or password. */
  text: string;
}

/** Yields a line for each check that passes, and throws at the first that fails, since the later ones need it. */
type Checker = (env: Environment) => AsyncGenerator<string>;

const quiet = (): void => {};
const noWait = (): Promise<never> =>
  Promise.reject(new ForgeUnavailable("The token's rate limit is reached. Try later."));

/** Checks each forge that the environment has settings for, and writes to none. Empty if it has none. */
export async function checkForges(env: Environment): Promise<ForgeCheck[]> {
  const checkers = [checkGitHub, checkApp, checkGitLab, checkGitea];
  return (await Promise.all(checkers.map((checker) => linesOf(checker, env)))).flat();
}

async function linesOf(checker: Checker, env: Environment): Promise<ForgeCheck[]> {
  const lines: ForgeCheck[] = [];
  try {
    for await (const text of checker(env)) lines.push({ ok: true, text });
  } catch (error) {
    lines.push({ ok: false, text: messageOf(error) });
  }
  return lines;
}

function hasAny(env: Environment, ...names: string[]): boolean {
  return names.some((name) => isSet(env, name));
}

function at(url: string, network: Network): string {
  const proxy = proxyFor(network, url);
  return proxy ? `${url}, through the proxy at ${new URL(proxy.url).host},` : url;
}

/** For `catch`: a forge answers alike for what is not there and for what the token may not see. */
function ifDenied(message: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof ForgeDenied ? new Error(message) : error;
  };
}

function unseen(repository: string, token: string): (error: unknown) => never {
  return ifDenied(`${repository} does not exist, or ${token} may not read it. Check the name and the token's access.`);
}

/** Git has its own way to the forge, and on GitHub its own host and permission. */
async function readWithGit({ remote }: Project, token: string): Promise<string> {
  await defaultBranchOf(tmpdir(), remote).catch((error: unknown) => {
    throw error instanceof GitError ? new Error(`Git cannot read ${remote.url}: ${whyUnread(remote, error)}`) : error;
  });
  return `${token} can read ${remote.url}, by the API and with git.`;
}

/** A runner sets the other variables for every job, so only the token shows that GitHub is meant. */
async function* checkGitHub(env: Environment): AsyncGenerator<string> {
  if (!isSet(env, "GITHUB_TOKEN")) return;
  const access = githubAccessFrom(env);
  const login = await loginOf(githubClient(access, quiet, { mostWaits: 0 }));
  if (!login) throw new Error(`${access.apiUrl} does not say whose GITHUB_TOKEN is. Check ${access.variable}.`);
  yield `GitHub at ${at(access.apiUrl, access.network)} accepts GITHUB_TOKEN, as ${login}.`;
  if (!isSet(env, "GITHUB_REPOSITORY")) return;

  const settings = githubSettingsFrom(env);
  await githubClient(settings, quiet, { mostWaits: 0 })
    .send(`GET ${REPOSITORY}/pulls`, { per_page: 1 })
    .catch(unseen(`${settings.owner}/${settings.repo}`, "GITHUB_TOKEN"));
  yield readWithGit(githubProject(settings), "GITHUB_TOKEN");
}

const manifestSchema = z.object({
  default_permissions: z.record(z.string(), z.string()),
  default_events: z.array(z.string()),
});

async function* checkApp(env: Environment): AsyncGenerator<string> {
  if (!hasApp(env)) return;
  // Probot is slow to load, and nothing else here needs it.
  const { appFrom } = await import("./github/app.js");
  const { name, permissions, events } = await (await appFrom(env)).describe();
  yield `GitHub accepts APP_ID and the private key, as the app ${name}.`;

  const manifest = manifestSchema.parse(parse(readFileSync(packagePath("app.yml"), "utf8")));
  const lacking = [
    // With leave only to read the contents, offered tests come as a patch.
    ...Object.entries({ ...manifest.default_permissions, contents: "read" })
      .filter(([area, level]) => permissions[area] !== level && permissions[area] !== "write")
      .map(([area, level]) => `the permission "${area}: ${level}"`),
    // An app that may write checks gets their events without subscribing.
    ...manifest.default_events
      .filter((event) => !event.startsWith("check_") && !events.includes(event))
      .map((event) => `the event ${event}`),
  ];
  if (lacking.length > 0) {
    throw new Error(
      `The app lacks ${list(lacking, lacking.length)}. Add that in its settings, under Permissions & events.`,
    );
  }
  yield "The app has the permissions and events that a review needs.";
}

async function* checkGitLab(env: Environment): AsyncGenerator<string> {
  if (!hasAny(env, "GITLAB_TOKEN", "GITLAB_URL", "GITLAB_PROJECT", "GITLAB_WEBHOOK_SECRET")) return;
  const access = gitlabAccessFrom(env);
  const client = gitlabClient(access, quiet, noWait);
  const { username } = await client
    .ask(z.object({ username: z.string() }), "GET /user")
    .catch(ifDenied(`${access.url} does not say whose GITLAB_TOKEN is. Check GITLAB_URL, and the token's api scope.`));
  const version = await assertRecent(client);
  // This route knows no OAuth token, whose scopes then stay unchecked.
  const token = await client
    .ask(z.object({ scopes: z.array(z.string()) }), "GET /personal_access_tokens/self")
    .catch(quiet);
  if (token && !token.scopes.includes("api")) {
    throw new Error("GITLAB_TOKEN lacks the api scope, so it cannot comment. Make a token that has it.");
  }
  yield `GitLab ${version} at ${at(access.url, access.network)} accepts GITLAB_TOKEN, as ${username}.`;

  if (hasAny(env, "GITLAB_PROJECT", "CI_MERGE_REQUEST_PROJECT_ID", "CI_PROJECT_ID")) {
    const named = gitlabPlaceFrom(env).project;
    const project = await client
      .ask(projectSchema, `GET /projects/${encodeURIComponent(named)}`)
      .catch(unseen(`Project ${named}`, "GITLAB_TOKEN"));
    yield readWithGit(gitlabConnection(access, project, quiet).project, "GITLAB_TOKEN");
  }
  if (isSet(env, "GITLAB_WEBHOOK_SECRET") && gitlabHost(env)) yield "GITLAB_WEBHOOK_SECRET is set, for serve.";
}

const giteaRepositorySchema = z.object({ permissions: z.object({ admin: z.boolean() }) });

async function* checkGitea(env: Environment): AsyncGenerator<string> {
  if (!hasAny(env, "GITEA_TOKEN", "GITEA_URL", "GITEA_REPOSITORY", "GITEA_WEBHOOK_SECRET")) return;
  const access = giteaAccessFrom(env);
  const client = giteaClient(access, quiet, noWait);
  const { login } = await client
    .ask(giteaUserSchema, "GET /user")
    .catch(
      ifDenied(`${access.url} does not say whose GITEA_TOKEN is. Check GITEA_URL, and the token's read:user scope.`),
    );
  yield `Gitea at ${at(access.url, access.network)} accepts GITEA_TOKEN, as ${login}.`;

  if (isSet(env, "GITEA_REPOSITORY")) {
    const name = giteaRepositoryFrom(env);
    const { permissions } = await client
      .ask(giteaRepositorySchema, `GET /repos/${name}`)
      .catch(unseen(name, "GITEA_TOKEN"));
    const read = await readWithGit(giteaConnection(access, name, quiet).project, "GITEA_TOKEN");
    yield permissions.admin ? read : `${read} To take commands, ${login} must also be its administrator.`;
  }
  if (isSet(env, "GITEA_WEBHOOK_SECRET") && giteaHost(env)) yield "GITEA_WEBHOOK_SECRET is set, for serve.";
}
